"""From a blueprint's text to a pack on disk."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from json import loads
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from envgen.blueprint.problems import BlueprintError, Problem
from envgen.check.check import Checked, check_blueprint
from envgen.editions.making import make_edition, read_original
from envgen.emit.service import emit_service
from envgen.engine.program import Program
from envgen.engine.state import World
from envgen.episode.environment import Environment
from envgen.errors import EnvgenError
from envgen.grading.task import Task
from envgen.pack.manifest import DEFAULT_FOLDER
from envgen.pack.writing import check_target, open_tasks, write_json, write_tasks, writing
from envgen.parallel.pool import Workers
from envgen.tasks.mix.generation import Generation
from envgen.tasks.mix.quality import quality
from envgen.tasks.mix.recipe import Recipe

# Takes the pack's folder, its environment, its tasks, their number, and where to put each new one.
Revise = Callable[[Path, Environment, Iterable[Task], int, Callable[[Task], object]], None]


@dataclass(frozen=True)
class Order:
    """How a pack is to be made. `fill` makes its world, and `revise` rewrites its tasks.

    With `proved`, edition 0 has passed the whole check, so another edition skips the random calls
    and the audit of sample tasks. Each task of its pack is still audited.
    """

    recipe: Recipe
    tasks: int
    seed: int = 0
    scale: int = 1
    workers: Workers = 1
    force: bool = False
    fill: Callable[[Program], World] | None = None
    revise: Revise | None = None
    edition: int = 0
    proved: bool = False


@dataclass(frozen=True)
class Built:
    folder: Path
    quality: dict[str, Any]
    problems: list[Problem]


def build_pack(
    source: str,
    filename: str,
    folder: Path | None,
    order: Order,
    made_by: dict[str, Any] | None = None,
) -> Built:
    """`made_by` goes into the manifest, to say what a model wrote."""
    if folder is not None:
        check_target(folder, order.force)
    checked = _checked(source, filename, order)
    if checked.errors or checked.context is None or checked.stats is None:
        raise BlueprintError(checked.problems)
    environment = checked.context.environment
    folder = folder or DEFAULT_FOLDER / environment.program.service.pack_name
    generation = Generation(checked.context, checked.stats, order.recipe, order.tasks)
    settings = {
        "scale": order.scale,
        "recipe": order.recipe.model_dump(mode="json"),
        **(made_by or {}),
    }
    with writing(folder, environment, settings, order.force) as draft:
        lines = generation.lines(order.workers)
        if order.revise:
            _write_revised(draft, lines, order.revise, folder, environment)
        else:
            write_tasks(draft, lines)
        report = quality(generation, checked.problems)
        write_json(draft / "quality.json", report)
        emit_service(environment.world, draft)
    return Built(folder, report, checked.problems)


def _checked(source: str, filename: str, order: Order) -> Checked:
    """The edition that was ordered, with its faults at the lines of `source`."""
    check = partial(
        check_blueprint,
        seed=order.seed,
        scale=order.scale,
        fill=order.fill,
        articles=order.recipe.articles,
    )
    if not order.edition:
        return check(source, filename)
    original = read_original(source, filename)
    whole = make_edition(original, order.edition, own_data=order.fill is not None)
    try:
        checked = check(whole.source, filename, fuzz=not order.proved, audit=not order.proved)
    except EnvgenError as error:  # a row of the user's data breaks an invariant
        error.args = (whole.located_in(str(error)),)
        raise
    problems = [
        replace(problem, message=f"In edition {order.edition}: {problem.message}")
        for problem in map(whole.located, checked.problems)
    ]
    checked.problems = sorted([*original.warnings, *problems])
    return checked


def _write_revised(
    draft: Path, lines: Iterable[str], revise: Revise, folder: Path, environment: Environment
) -> None:
    """Generation ends first, on disk: it forks, which is unsafe once `revise` has threads."""
    with TemporaryFile("w+", encoding="utf-8", dir=draft) as spool, open_tasks(draft) as file:
        count = 0
        for line in lines:
            spool.write(line)
            count += 1
        spool.seek(0)
        tasks = (Task.from_json(loads(line)) for line in spool)
        revise(folder, environment, tasks, count, lambda task: file.write(task.line()))
