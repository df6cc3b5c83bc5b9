"""The options under which each task of an export is played."""

import hashlib
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import accumulate
from typing import Any, NamedTuple

from envgen.episode.options import PLAIN, Options
from envgen.errors import EnvgenError, UsageError, suggest
from envgen.grading.task import Task
from envgen.tasks.mix.recipe import load_recipe

_KINDS = {field.name: type(field.default) for field in fields(Options)}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}


class Portion(NamedTuple):
    share: float
    options: Options


def portions(flags: Mapping[str, Any], recipe: str | None) -> list[Portion]:
    """Those of the recipe, with shares that sum to 1. `flags` give what a portion leaves unsaid."""
    if recipe is None:
        return [Portion(1.0, _options(flags))]
    given = load_recipe(recipe).export
    if not given:
        raise UsageError(f"The recipe {recipe} has no `export` list, so --recipe would do nothing.")
    total, found = sum(portion.share for portion in given), []
    for number, portion in enumerate(given):
        try:
            options = _options({**flags, **(portion.model_extra or {})})
        except UsageError as error:
            raise EnvgenError(f"{recipe}: export.{number}: {error}") from None
        found.append(Portion(portion.share / total, options))
    return found


def _options(given: Mapping[str, Any]) -> Options:
    for name, value in given.items():
        if name not in _KINDS:
            raise UsageError(f"{name} is not an option. {suggest(name, _KINDS)}")
        if type(value) is not _KINDS[name] and (type(value), _KINDS[name]) != (int, float):
            raise UsageError(f"{name} takes {_WANTED[_KINDS[name]]}, not {ascii(value)[:80]}.")
    options = replace(PLAIN, **given)
    if not 0 <= options.seed < 2**53:
        raise UsageError(f"seed is from 0 to {2**53 - 1:,}, which every reader of rows can hold.")
    return replace(options, noise=float(options.noise))


def dealt(tasks: Sequence[Task], mix: Sequence[Portion]) -> Iterator[tuple[Task, Options]]:
    """Each task with its options. Each split has the shares, whatever the order of its tasks."""
    splits: dict[str, list[str]] = {}
    for task in tasks if len(mix) > 1 else ():
        splits.setdefault(task.split, []).append(task.id)
    bounds, found = list(accumulate(portion.share for portion in mix))[:-1], {}
    for ids in splits.values():
        ids.sort(key=lambda id: hashlib.sha256(f"{mix[0].options.seed}/{id}".encode()).digest())
        for place, id in enumerate(ids):
            found[id] = mix[bisect(bounds, (place + 0.5) / len(ids))].options
    return ((task, found.get(task.id, mix[0].options)) for task in tasks)
