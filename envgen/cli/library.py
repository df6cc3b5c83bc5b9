"""`envgen library`."""

import json
from collections import Counter
from pathlib import Path

import click

from envgen.cli._options import force_option, json_option
from envgen.cli._order import (
    MAX_EDITION,
    depth_option,
    recipe_option,
    scale_option,
    seed_option,
    tasks_option,
)
from envgen.cli._workers import workers_option
from envgen.errors import EnvgenError
from envgen.pack.manifest import DEFAULT_FOLDER
from envgen.plural import counted


@click.command()
@click.argument("wanted", nargs=-1, metavar="[SECTOR_OR_NAME]...")
@click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path),
    default=DEFAULT_FOLDER / "library",
    help="The folder to put the packs in.  [default: generated/library]",
)
@click.option(
    "--editions",
    type=click.IntRange(1, MAX_EDITION),
    default=1,
    show_default=True,
    metavar="N",
    help="Make editions 0 to N-1 of each domain, each a pack.",
)
@tasks_option
@seed_option
@scale_option
@recipe_option
@depth_option
@workers_option
@force_option
@json_option
def command(
    wanted: tuple[str, ...],
    out: Path,
    editions: int,
    tasks: int,
    seed: int,
    scale: int,
    recipe: str,
    depth: int | None,
    workers: int | None,
    force: bool,
    as_json: bool,
) -> None:
    """Make a pack of every domain, or of some sectors or domains.

    A pack that is already there with the same settings is kept, so the same command resumes a
    run. Held-out domains go to the subfolder held_out, and all their tasks to the test split.
    """
    from envgen.domains import domains

    chosen = domains(wanted)

    from envgen.pack.building import Order
    from envgen.pack.library import HELD_OUT, build_library, jobs_for
    from envgen.parallel.pool import cores
    from envgen.progress import bar, notice
    from envgen.tasks.mix.recipe import load_recipe

    order = Order(load_recipe(recipe, depth), tasks, seed, scale, force=force)
    jobs = jobs_for(chosen, out, order, editions)
    results = []
    with bar("Generating", len(jobs), "pack") as advance:
        for made in build_library(jobs, workers or cores()):
            if made.status != "kept":
                news, folder = made.error or counted(made.tasks, "task"), str(made.job.folder)
                notice(news if news.startswith(folder) else f"{folder}: {news}")
            results.append(made)
            advance(1)
    results.sort(key=lambda made: made.job.folder)
    counts = Counter(made.status for made in results)
    if as_json:
        rows = [
            {"name": job.domain.name, "edition": job.order.edition, "pack": str(job.folder)}
            | {"held_out": job.domain.held_out, "status": status, "tasks": count, "error": error}
            for job, status, count, error in results
        ]
        click.echo(json.dumps(rows, indent=1))
    else:
        total = counted(sum(made.tasks for made in results), "task")
        click.echo(
            f"Made {counted(counts['made'], 'pack')} and kept {counts['kept']:,}: {total} in {out}"
        )
        if editions > 1:
            click.echo(f"  {counted(len(chosen), 'domain')}, in {editions:,} editions each")
        if held := sum(made.job.domain.held_out and not made.error for made in results):
            click.echo(f"  Held out of training: {counted(held, 'pack')} in {out / HELD_OUT}")
    if failed := [made.job.folder.name for made in results if made.error]:
        names = ", ".join(failed[:10]) + (", ..." if failed[10:] else "")
        raise EnvgenError(
            f"{len(failed):,} of {counted(len(jobs), 'pack')} failed: {names}. Once the cause is "
            "put right, the same command makes only those."
        )
