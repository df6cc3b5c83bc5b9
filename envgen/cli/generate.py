"""`envgen generate`."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from envgen.cli._data import data_option, filling, read_as_option
from envgen.cli._describe import (
    ModelFlags,
    describe_options,
    design_packs,
    designed_bridge,
    more_worded,
    read_brief,
    reword_tasks,
)
from envgen.cli._options import force_option, json_option
from envgen.cli._order import (
    MAX_EDITION,
    depth_option,
    recipe_option,
    scale_option,
    seed_option,
    tasks_option,
)
from envgen.cli._workers import chosen_workers, ray_option, workers_option
from envgen.errors import EnvgenError, UsageError
from envgen.plural import counted
from envgen.resources import built_ins


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path),
    help="The pack's own folder.  [default: generated/NAME, or generated/NAME-eN for edition N]",
)
@tasks_option
@seed_option
@scale_option
@click.option(
    "--edition",
    type=click.IntRange(0, MAX_EDITION),
    default=0,
    show_default=True,
    help="Make another environment from the blueprint, with other numbers, names and ids.",
)
@data_option
@read_as_option
@recipe_option
@depth_option
@click.option(
    "--focus",
    type=click.Path(path_type=Path),
    metavar="PACK",
    help="Make more tasks like those that fail in this pack's latest run.",
)
@workers_option
@ray_option
@force_option
@json_option
@describe_options
def command(
    sources: tuple[str, ...],
    out: Path | None,
    tasks: int,
    seed: int,
    scale: int,
    edition: int,
    data: Path | None,
    read_as: tuple[str, ...],
    recipe: str,
    depth: int | None,
    focus: Path | None,
    workers: int | None,
    ray: str | None,
    force: bool,
    as_json: bool,
    flags: ModelFlags,
) -> None:
    """Make an audited pack from a blueprint, a description, an API or a database.

    SOURCE is a name from `envgen list` or a blueprint's path. Several are fused into one world,
    along with any bridge among them; with --model, the model designs the bridge.
    """
    if focus is not None and flags.designs:
        raise UsageError(
            "--focus needs the blueprint that the pack has. Drop --describe and --from."
        )
    if focus is not None and not sources:
        sources = (str(focus / "blueprint.py"),)
    if bool(sources) == flags.designs:
        raise UsageError(
            "Give either a blueprint or --describe, or --from with an API or a database. "
            f"The built-in blueprints are: {', '.join(built_ins())}. `envgen list` shows "
            "every domain."
        )
    if edition and flags.designs:
        raise UsageError(
            "--edition needs a blueprint. Design the service first, then give its pack's "
            "blueprint.py."
        )
    data = data or flags.tables(data)
    if read_as and data is None:
        raise UsageError("--read-as goes with --data, or with tables in --from.")
    if data is not None and scale != 1:
        raise UsageError(f"The world is the rows of {data}, so it has no other size. Drop --scale.")

    from envgen.blueprint.problems import BlueprintError
    from envgen.domains import domains_among
    from envgen.fusion.merging import Fused
    from envgen.fusion.sources import read_sources
    from envgen.pack.building import Order, build_pack
    from envgen.pack.writing import check_target
    from envgen.tasks.mix.quality import summary
    from envgen.tasks.mix.recipe import load_recipe

    order = Order(
        load_recipe(recipe, depth), tasks, seed, scale, chosen_workers(workers, ray), force
    )
    order = replace(order, edition=edition, fill=filling(data, read_as, seed))
    if focus is not None:
        from envgen.pack.pack import Pack
        from envgen.rollout.focus import focused

        leaning, why = focused(order.recipe, Pack(focus))
        order = replace(order, recipe=leaning)
        click.echo(why, err=True)
    if flags.reword:
        order = replace(order, revise=partial(reword_tasks, flags))

    named = domains_among(sources)
    for domain in named:
        if domain.held_out:
            click.echo(f"Note: {domain.name} is one of the library's held-out domains.", err=True)

    def build(whole: Fused, folder: Path | None) -> None:
        written = {
            "blueprint": flags.designs or flags.bridges or any(d.model_written for d in named),
            "prompts": flags.reword or flags.wordings,
        }
        made_by = {"model_written": [k for k, v in written.items() if v]}
        try:
            source = whole.source
            if flags.wordings:
                source = more_worded(flags, source, whole.filename, folder)
            built = build_pack(source, whole.filename, folder, order, made_by)
        except BlueprintError as error:
            raise BlueprintError(map(whole.located, error.problems)) from None
        except EnvgenError as error:  # --data names the invariant that a row breaks
            error.args = (whole.located_in(str(error)),)
            raise
        for problem in map(whole.located, built.problems):
            if problem.severity == "warning":
                click.echo(str(problem), err=True)
        if as_json:
            click.echo(json.dumps({"pack": str(built.folder), **built.quality}))
        else:
            count = counted(built.quality["tasks"], "task", commas=False)
            click.echo(f"Wrote {count} to {built.folder}")
            click.echo("\n".join(f"  {line}" for line in summary(built.quality)))

    if out is not None and not flags.domains:
        check_target(out, force)  # before any token is spent
    if flags.designs:
        brief = read_brief(flags, order.recipe.design.model_dump(), data, read_as)
        design_packs(flags, brief, out, lambda text, name, to: build(Fused(text, name, {}), to))
        return
    given = read_sources(sources)
    if flags.bridges:
        given.bridges.append(designed_bridge(flags, given, out))
    build(given.merged(), out)
