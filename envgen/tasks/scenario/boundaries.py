"""Close calls: moving one quantity of a task's starting state to either side of a rule's limit."""

import ast
from collections.abc import Callable, Container, Iterator
from datetime import datetime, timedelta
from functools import partial
from random import Random
from typing import Any

from envgen.blueprint.effects import checked_rule
from envgen.engine.state import State
from envgen.runtime.integrity import check_changes
from envgen.runtime.run import Fact, Query
from envgen.runtime.stops import Stop
from envgen.runtime.syntax import walk
from envgen.runtime.values import Row
from envgen.tasks.context import Context
from envgen.tasks.requests.handling import Draw, Handling, handle
from envgen.tasks.scenario.field_stats import Scale


def edited(state: State, row: Row, values: dict[int, Any]) -> State:
    other = state.fork()
    other.put(row, tuple(values.get(p, value) for p, value in enumerate(state.values(row) or ())))
    return other


def shifted(state: State, fact: Fact, scale: Scale, by: Any) -> State:
    row, position = fact
    moved = [p for p in (position, *scale.companions) if state.get(row, p) is not None]
    return edited(state, row, {p: state.get(row, p) + by for p in moved})


def sound(context: Context, before: State, after: State, row: Row) -> bool:
    """Whether a changed row keeps the invariants and the world's regularities."""
    try:
        check_changes(after, {row: before.values(row)})
    except Stop:
        return False
    return context.regularities.hold(before, after, row)


def checked_facts(handling: Handling, rule: str) -> list[Fact]:
    """The facts that reach a rule's checks, its conditions' own first."""
    inside, before = [], []
    for step in handling.steps:
        run = step.outcome.run
        for check in run.checks:
            if check.rule == rule:
                inside += run.reads[check.start : check.end]
                others = {at for other in run.checks for at in range(other.start, other.end)}
                before += [
                    read for at, read in enumerate(run.reads[: check.start]) if at not in others
                ]
    return list(dict.fromkeys(read for read in inside + before if not isinstance(read, Query)))


def breaks(drawn: Draw, rule: str, state: State) -> bool | None:
    """None if there is no outcome in this state."""
    try:
        return rule in handle(drawn, state).broken
    except Stop:
        return None


def edge(
    state: State,
    fact: Fact,
    scale: Scale,
    test: Callable[[State], bool | None],
    now: bool,
    random: Random,
) -> tuple[Any, Any] | None:
    """Two shifts of a fact, a step apart: with the first `test` gives `now`, and then not."""
    if (value := state.get(*fact)) is None:
        return None
    ends = [int((scale.low - value) / scale.unit), int((scale.high - value) / scale.unit)]
    random.shuffle(ends)
    for far in ends:
        near, found = 0, None
        while abs(far - near) > 1 or (found is None and far != near):
            step = far if found is None else (near + far) // 2
            result = test(shifted(state, fact, scale, step * scale.unit))
            if result == now and found is None:
                break
            near, far, found = (step, far, found) if result == now else (near, step, [result])
        if found and found[0] is not None:
            if isinstance(value, datetime):  # the very minute of a limit is a matter of taste
                way = far - near
                on_it = (
                    test(shifted(state, fact, scale, near * scale.unit + timedelta(minutes=way)))
                    != now
                )
                near, far = (near - way, far) if on_it else (near, far + way)
            return near * scale.unit, far * scale.unit
    return None


def _across_now(context: Context, state: State, fact: Fact, by: Any) -> bool:
    """Whether a shift carries a time well over the present, which its row's status may not fit."""
    if not isinstance(by, timedelta):
        return False
    old = state.get(*fact)
    now = context.program.now if isinstance(old, datetime) else context.program.now.date()
    return bool((old < now) != (old + by < now) and abs(old + by - now) > timedelta(days=1))


def both_sides(
    context: Context,
    drawn: Draw,
    handling: Handling,
    state: State,
    rule: str,
    random: Random,
    among: Container[Fact] | None = None,
) -> Iterator[tuple[Fact, Scale, tuple[Any, Any]]]:
    """Shifts that leave a rule only just kept, and only just broken, in that order."""
    for fact in [f for f in checked_facts(handling, rule) if among is None or f in among][:6]:
        scale = context.field_stats.scale(fact[0].table, fact[1])
        if scale is None or context.untouched.values(fact[0]) is None:
            continue
        shifts = edge(
            state, fact, scale, partial(breaks, drawn, rule), rule in handling.broken, random
        )
        if shifts and scale.listed and abs(shifts[0]) * 4 > abs(state.get(*fact)):
            continue
        if shifts and not any(_across_now(context, state, fact, by) for by in shifts):
            yield fact, scale, (shifts[1], shifts[0]) if rule in handling.broken else shifts


def has_exemption(context: Context, rule: str) -> bool:
    """Whether a rule's condition has alternatives."""
    blueprint, analysis = context.program.blueprint, context.program.analysis
    for function in blueprint.functions.values():
        for node in walk(function):
            if (checked_rule(blueprint, node) or "").lower() == rule:
                feeding = [node, *analysis.feeding(function)]
                helpers = [
                    blueprint.functions[n]
                    for n in analysis.reached(analysis.own([node], function).names)
                ]
                if any(
                    isinstance(n, ast.Or | ast.IfExp | ast.If) for n in walk(*feeding, *helpers)
                ):
                    return True
    return False


def unexempted(context: Context, handling: Handling, state: State, rule: str) -> Iterator[State]:
    """States in which one category that the rule reads, such as a plan or a role, is another."""
    for row, position in checked_facts(handling, rule):
        field = row.table.fields[position]
        if field.type.kind in ("bool", "Literal") and state.values(row):
            for value in context.field_stats.values(row.table, position)[:4]:
                if value != state.get(row, position):
                    yield edited(state, row, {position: value})


def exempted(context: Context, drawn: Draw, handling: Handling, state: State, rule: str) -> bool:
    """Whether the rule is kept only thanks to a category."""
    for other in unexempted(context, handling, state, rule) if rule not in handling.broken else ():
        try:
            changed = handle(drawn, other)
        except Stop:
            continue
        # A category that is one more requirement cuts the check short, and an exemption does not.
        if changed.broken - handling.broken == {rule} and len(checked_facts(changed, rule)) >= len(
            checked_facts(handling, rule)
        ):
            return True
    return False
