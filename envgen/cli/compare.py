"""`envgen compare`."""

import json
from pathlib import Path

import click

from envgen.cli._options import json_option


@click.command()
@click.argument("folders", metavar="PACK...", nargs=-1, required=True, type=Path)
@click.option(
    "--before",
    metavar="RUN",
    help="An agent's name, or a run's number.  [default: the last run but one]",
)
@click.option("--after", metavar="RUN", help="The run to set against it.  [default: the latest]")
@click.option("--split", type=click.Choice(["train", "test"]), help="Only this split's tasks.")
@json_option
def command(
    folders: tuple[Path, ...],
    before: str | None,
    after: str | None,
    split: str | None,
    as_json: bool,
) -> None:
    """Compare two stored runs task by task, and say what got better or worse.

    A PACK may also be a folder of packs. No model is called.
    """
    from envgen.rollout.comparison import compare, lines
    from envgen.rollout.results import open_packs

    result = compare(open_packs(folders), before, after, split)
    click.echo(json.dumps(result, indent=1) if as_json else "\n".join(lines(result)))
