"""Checks a blueprint again with the other values that its varying constants allow."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal

from envgen.blueprint.problems import Problem
from envgen.blueprint.varying import with_values
from envgen.check.check import Checked, check_blueprint
from envgen.engine.program import Program
from envgen.engine.state import World

Values = dict[str, int | Decimal]


def other_values(
    checked: Checked, fill: Callable[[Program], World] | None = None
) -> Iterator[Problem]:
    """What other values add to the problems of a sound blueprint, each with the values to blame.

    All second values are tried together, then all third ones, and so on.
    """
    if checked.errors or checked.context is None:
        return
    blueprint, seed = checked.context.program.blueprint, checked.context.environment.world.seed
    if blueprint.service.edition.number:  # its values are settled
        return
    known = set(map(_place, checked.problems))

    def added(values: Values) -> list[Problem]:
        source = with_values(blueprint, values)
        found = check_blueprint(source, blueprint.filename, seed, 1, fill, fuzz=False).problems
        return [problem for problem in found if _place(problem) not in known]

    def blamed(values: Values) -> Iterator[Problem]:
        """Halves the values until each problem has as few as show it."""
        if not (problems := added(values)):
            return
        items, half = list(values.items()), len(values) // 2
        if half:
            yield from blamed(dict(items[:half]))
            yield from blamed(dict(items[half:]))
        setting = ", ".join(f"{name} = {value}" for name, value in items)
        for problem in problems:
            if _place(problem) not in known:
                known.add(_place(problem))
                yield replace(problem, message=f"With {setting}: {problem.message}")

    for at in range(1, max(map(len, blueprint.varying.values()), default=0)):
        varying = blueprint.varying.items()
        yield from blamed({name: values[at] for name, values in varying if at < len(values)})


def _place(problem: Problem) -> tuple[int, str]:
    """Messages hold counts and ids, which differ from one world to the next."""
    return problem.line, problem.severity
