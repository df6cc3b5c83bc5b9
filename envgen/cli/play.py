"""`envgen play`."""

import json
from pathlib import Path

import click

from envgen.errors import EnvgenError


@click.command()
@click.argument("folder", metavar="PACK", type=Path)
@click.option("--task", "task_id", metavar="ID", help="The task to try. By default, the first.")
@click.option("--dialogue", is_flag=True, help="The user gives the task over several turns.")
@click.option("--spoken", is_flag=True, help="The user listens: tell them the outcome with /say.")
@click.option(
    "--handbook", is_flag=True, help="The policy is in articles that must be searched for."
)
@click.option("--json", "as_json", is_flag=True, help="Print only the grade, as JSON, to stdout.")
def command(
    folder: Path, task_id: str | None, dialogue: bool, spoken: bool, handbook: bool, as_json: bool
) -> None:
    """Try a task by hand, as its agent, then see the grade and its reasons."""
    import envgen
    from envgen.host.console import Console

    pack = envgen.load(folder)
    if task_id is None and not pack.tasks:
        raise EnvgenError(f"{folder} has no tasks. Generate it again with --tasks 20.")
    task = pack.tasks[0] if task_id is None else pack.task(task_id)
    episode = pack.start(task, dialogue=dialogue, spoken=spoken, handbook=handbook)
    Console(episode, task, lambda text: click.echo(text, err=as_json)).run()
    grade = episode.grade()
    if as_json:
        fields = {"reward": grade.reward, "progress": grade.progress, "reasons": grade.reasons}
        click.echo(json.dumps({"task": task.id} | fields))
        return
    click.echo(f"\nReward {grade.reward:g}, progress {grade.progress:.0%}")
    for reason in grade.reasons:
        click.echo(f"- {reason}")
