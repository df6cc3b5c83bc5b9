"""The flags that fill a world from the user's files."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from envgen.engine.program import Program
    from envgen.engine.state import World

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    help="Fill the world from a SQLite file, or a folder with a file for each entity.",
)
read_as_option = click.option(
    "--read-as",
    type=click.Choice(["day-first", "month-first", "decimal-point", "decimal-comma"]),
    multiple=True,
    help="How to read the dates or numbers of --data that could be either.",
)


def filling(
    data: Path | None, read_as: tuple[str, ...], seed: int = 0
) -> "Callable[[Program], World] | None":
    """What loads the files, if there are any. Each note is printed once."""
    if data is None:
        return None

    from envgen.data.loading import load_world

    note = cache(partial(click.echo, err=True))
    return partial(load_world, path=data, seed=seed, read_as=read_as, note=note)
