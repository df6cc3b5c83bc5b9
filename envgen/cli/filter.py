"""`envgen filter`."""

import json
from pathlib import Path
from typing import Any

import click

from envgen.cli._agent import Players, player_options
from envgen.cli._options import force_option, json_option
from envgen.errors import UsageError


@click.command()
@click.argument("folder", metavar="PACK", type=click.Path(path_type=Path))
@click.option(
    "-o", "--out", type=click.Path(path_type=Path), required=True, help="The new pack's folder."
)
@click.option(
    "--band",
    type=(float, float),
    metavar="LOW HIGH",
    help="The pass rates to keep.  [default: 0.1 0.9]",
)
@click.option("--samples", type=int, help="The most rollouts for a task.  [default: 16]")
@click.option("--judges", type=int, help="Votes on clarity; 0 for no judge at all.  [default: 3]")
@click.option(
    "--top", type=float, metavar="SHARE", help="Keep only this share, the best by topology."
)
@click.option(
    "--hints", is_flag=True, default=None, help="Try hints on the tasks that are never solved."
)
@click.option("--recipe", default="default", help="A recipe that gives those five settings.")
@click.option(
    "--run", type=int, metavar="N", help="With no agent, the run to use.  [default: the latest]"
)
@player_options("judge", noise="From 0 to 1.  [default: 0]")
@force_option
@json_option
def command(
    folder: Path,
    out: Path,
    recipe: str,
    run: int | None,
    players: Players,
    force: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Write a new pack with the tasks that an agent can learn from.

    Rollouts are played only where a task's pass rate is in doubt. With no agent, those of a
    stored run are used as they stand. DIR/dropped.jsonl says why each other task went.
    """
    import asyncio

    from pydantic import ValidationError

    from envgen.pack.pack import Pack
    from envgen.rollout.filtering import filter_pack, lines
    from envgen.tasks.mix.recipe import Filter, load_recipe

    plain = (players.noise, players.conditions["user"]) == ("0", "none")
    plain &= not (players.conditions["spoken"] or players.conditions["handbook"])
    if run is not None and (players.name or not plain):
        raise UsageError(
            "--run uses stored rollouts as they stand, so it takes no agent, --user, --spoken, "
            "--handbook or --noise. Name a judge with --role judge=NAME."
        )
    setup, models = players.setup() if players.name or not plain else None, players.models
    if given["judges"] is None and not (models.model or "judge" in models.roles):
        given["judges"] = 0
    given = {name: value for name, value in given.items() if value is not None}
    try:
        plan = Filter.model_validate(load_recipe(recipe).filter.model_dump() | given)
    except ValidationError as error:
        fault = error.errors()[0]
        message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
        raise UsageError(f"--{fault['loc'][0]} {message}.") from None
    report = asyncio.run(
        filter_pack(Pack(folder), out, plan, setup, models, players.function(), force, run)
    )
    click.echo(json.dumps(report, indent=1) if as_json else "\n".join(lines(report)))
