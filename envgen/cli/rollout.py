"""`envgen rollout`."""

import json
from pathlib import Path

import click

from envgen.cli._agent import Players, player_options
from envgen.cli._options import json_option
from envgen.cli._workers import ray_option
from envgen.errors import EnvgenError, UsageError
from envgen.plural import counted


@click.command()
@click.argument("folders", metavar="PACK...", nargs=-1, required=True, type=Path)
@click.option(
    "--samples",
    type=click.IntRange(1, 1024),
    default=1,
    show_default=True,
    help="Rollouts for each task.",
)
@click.option("--split", type=click.Choice(["train", "test"]), help="Only this split's tasks.")
@click.option("--limit", type=click.IntRange(min=1), help="Only so many tasks of each pack.")
@player_options(noise="From 0 to 1, or auto to raise it as the agent copes.  [default: 0]")
@click.option("--recipe", help="The recipe whose curriculum --noise auto follows.")
@ray_option
@click.option("--regrade", is_flag=True, help="Replay the stored rollouts; call no model.")
@json_option
def command(
    folders: tuple[Path, ...],
    samples: int,
    split: str | None,
    limit: int | None,
    players: Players,
    recipe: str | None,
    ray: str | None,
    regrade: bool,
    as_json: bool,
) -> None:
    """Have an agent play the tasks of packs, and report its pass rates.

    Each rollout is stored in PACK/runs.sqlite as it ends. The same command goes on from there.
    A PACK may also be a folder of packs.
    """
    rising = players.noise == "auto"
    if recipe and not rising:
        raise UsageError("--recipe goes with --noise auto.")
    if ray and regrade:
        raise UsageError("--regrade runs on this machine. Drop --ray.")
    if split and regrade:
        raise UsageError("--regrade replays every stored rollout. Drop --split.")
    setup = None if regrade else players.setup(rising)

    import asyncio

    from envgen.rollout import evaluation
    from envgen.rollout.results import open_packs
    from envgen.rollout.summary import lines
    from envgen.tasks.mix.recipe import load_recipe

    packs = open_packs(folders)
    if len(packs) > 1 and (regrade or rising):
        raise UsageError(f"{'--regrade' if regrade else '--noise auto'} takes one pack at a time.")
    if setup is None:
        summary = evaluation.regrade(packs[0], players.name)
    else:
        plan = load_recipe(recipe or "default").curriculum if rising else None
        summary = asyncio.run(
            evaluation.evaluate(
                packs, setup, players.models, players.function(), samples, limit, plan, ray, split
            )
        )
    if as_json:
        click.echo(json.dumps(summary, indent=1))
    else:
        where = packs[0].path if len(packs) == 1 else counted(len(packs), "pack")
        click.echo(f"{summary['agent']} on {where}: " + "\n".join(lines(summary)))
        if not regrade and (stored := summary["rollouts"] - summary["played"]) > 0:
            click.echo(
                f"{stored:,} of these {'was' if stored == 1 else 'were'} stored earlier under this "
                "agent's name, and not played again. If the agent has changed, give it another "
                "name, or use another --seed."
            )
        if regrade:
            differ = f"{summary['changed']:,} differ{'s' * (summary['changed'] == 1)}"
            click.echo(f"Regraded {counted(summary['regraded'], 'rollout')}; {differ}.")
    if summary["shortfall"] and not regrade:
        raise EnvgenError(summary["shortfall"])
    if not summary["scored"]:
        raise EnvgenError("No rollout could be scored.")
    if summary.get("changed"):
        first = summary["differences"][0]
        raise EnvgenError(
            f"Replay disagrees with {counted(summary['changed'], 'stored grade')}, first on task "
            f"{first['task']}. --json has the list."
        )
