"""`envgen verify`."""

import json
import sys
from pathlib import Path

import click

from envgen.cli._options import json_option
from envgen.cli._workers import chosen_workers, ray_option, workers_option
from envgen.plural import counted


@click.command()
@click.argument("pack", type=click.Path(path_type=Path))
@workers_option
@ray_option
@json_option
def command(pack: Path, workers: int | None, ray: str | None, as_json: bool) -> None:
    """Check a pack's files, and audit every task again.

    Each task must be solvable, grounded, unambiguous and coherent, and must grade right and wrong
    variants of its solution correctly.
    """
    from envgen.pack.verifying import verify_pack

    report = verify_pack(pack, chosen_workers(workers, ray))
    if as_json:
        click.echo(json.dumps(report, indent=1))
    else:
        for failure in report["failures"][:20]:
            click.echo(f"task {failure['task']}: {failure['fault']}")
        tasks = counted(report["tasks"], "task", commas=False)
        played = counted(sum(report["variants"].values()), "episode")
        click.echo(f"{pack}: {report['tasks'] - report['failed']} of {tasks} verified, by {played}")
        if not report["derived"]:
            click.echo(
                "Another version of the generator made this pack, so its tasks were replayed and "
                "audited, but not derived again: their wording and look-ups are taken as stored."
            )
    sys.exit(0 if report["ok"] else 1)
