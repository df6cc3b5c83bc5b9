"""`envgen report`."""

import json
from pathlib import Path

import click

from envgen.cli._options import json_option
from envgen.plural import counted


@click.command()
@click.argument("folder", metavar="PACK", type=Path)
@click.option(
    "-o", "--out", type=Path, metavar="FILE", help="The file to write.  [default: PACK/report.html]"
)
@click.option("--run", type=int, metavar="N", help="The run to show.  [default: the latest]")
@json_option
def command(folder: Path, out: Path | None, run: int | None, as_json: bool) -> None:
    """Write one HTML file that shows a pack, and why its rollouts failed.

    It has the ontology, the tool graph, the policy, the task mix, the audit and the tasks. It works
    offline.
    """
    import envgen
    from envgen.report.page import write_report

    shown = write_report(envgen.load(folder), out or folder / "report.html", run)
    if as_json:
        click.echo(json.dumps(shown, indent=1))
        return
    line = f"{shown['path']}: {shown['tasks_shown']:,} of {counted(shown['tasks'], 'task')}"
    if shown["rollouts"]:
        line += f", {shown['rollouts_shown']:,} of {counted(shown['rollouts'], 'rollout')}"
        line += f" of run {shown['run']}"
    click.echo(line)
