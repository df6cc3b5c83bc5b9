"""`envgen report`."""

import json
from pathlib import Path

import click

from envgen.cli._options import json_option
from envgen.plural import counted


@click.command()
@click.argument("folders", metavar="PACK...", nargs=-1, required=True, type=Path)
@click.option(
    "-o", "--out", type=Path, metavar="FILE", help="The file to write.  [default: PACK/report.html]"
)
@click.option(
    "--run", metavar="RUN", help="An agent's name, or a run's number.  [default: the latest]"
)
@click.option(
    "--before", metavar="RUN", help="The run to set beside it.  [default: the latest other]"
)
@json_option
def command(
    folders: tuple[Path, ...], out: Path | None, run: str | None, before: str | None, as_json: bool
) -> None:
    """Write one HTML file that shows packs, and why their rollouts failed.

    It has the tasks, two runs side by side, the ontology, the tools, the policy, the task mix and
    the audit. It works offline. A PACK may also be a folder of packs.
    """
    from envgen.report.page import write_report

    shown = write_report(folders, out, run, before)
    if as_json:
        click.echo(json.dumps(shown, indent=1))
        return
    line = f"{shown['path']}: {shown['tasks_shown']:,} of {counted(shown['tasks'], 'task')}"
    if shown["rollouts"]:
        line += f", {shown['rollouts_shown']:,} of {counted(shown['rollouts'], 'rollout')}"
    if shown["packs"] > 1:
        line += f", in {shown['packs']} packs"
    elif shown["rollouts"]:
        line += f" of run {shown['run']}"
    click.echo(line)
