"""`envgen verify`."""

import json
import sys
from pathlib import Path

import click

from envgen.cli._workers import chosen_workers, ray_option, workers_option


@click.command()
@click.argument("pack", type=click.Path(path_type=Path))
@workers_option
@ray_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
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
        count, played = report["tasks"], sum(report["variants"].values())
        click.echo(
            f"{pack}: {count - report['failed']} of {count} task{'s' * (count != 1)} verified, by "
            f"{played:,} episode{'s' * (played != 1)}"
        )
    sys.exit(0 if report["ok"] else 1)
