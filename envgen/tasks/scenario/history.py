"""Bringing a quantity to a value, in a way in which the service could have got there."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any

from envgen.engine.calls import perform
from envgen.engine.draws import Dice
from envgen.engine.state import State
from envgen.runtime.run import Fact, Run
from envgen.runtime.stops import Stop
from envgen.runtime.values import Row
from envgen.tasks.context import Context
from envgen.tasks.requests.handling import HandlingStep, draw, handle
from envgen.tasks.scenario.boundaries import shifted, sound
from envgen.tasks.scenario.field_stats import Scale

_CALLS = 3
_DRAWS = 6
_CLOSED = timedelta(days=3)  # a weekend


def moved(
    context: Context, state: State, user: Row, fact: Fact, scale: Scale, by: Any, seed: int
) -> State | None:
    """A number that tools keep is moved by earlier calls of the user's. Any other is just set."""
    (row, position), totals = fact, context.totals
    if not by:
        return state
    if (row.table.name, row.table.fields[position].name) in totals.kept:
        return _by_calls(context, state, user, fact, state.get(*fact) + by, Random(seed))
    other = shifted(state, fact, scale, by)
    if row.table.name in totals.ledgers:  # its amount is in some total, and today's may be one
        days = {_day(each.get(*fact)) for each in (state, other)}
        if None in days or (len(days) > 1 and context.program.now.date() in days):
            return None
    return other if sound(context, state, other, row) else None


def nearest_usual(context: Context, state: State, fact: Fact, by: Any, later: bool) -> Any:
    """A shift of a time, carried on until it is on a day and at an hour that such rows have."""
    (row, position), value = fact, state.get(*fact)
    if not isinstance(by, timedelta):
        return by
    step = timedelta(hours=1) if isinstance(value, datetime) else timedelta(days=1)
    steps = (by + step * n * (1 if later else -1) for n in range(_CLOSED // step))
    return next(
        (s for s in steps if context.regularities.open_at(row.table, position, value + s)), by
    )


def _day(value: Any) -> date | None:
    return value.date() if isinstance(value, datetime) else value if type(value) is date else None


def _by_calls(
    context: Context, state: State, user: Row, fact: Fact, goal: Any, random: Random
) -> State | None:
    made = 0
    for _ in range(_DRAWS):
        for step in _steps(context, state, user, fact, random):
            old, new = step.before.get(*fact), step.outcome.run.state.get(*fact)
            if old is None or new is None or old == new or (new > old) != (goal > old):
                continue
            if new == goal:
                return step.outcome.run.state
            for arguments in _aimed(step, abs(new - old), abs(goal - old)):
                run = Run(step.before.fork(), user)
                failed = perform(run, step.tool, arguments, show=False).stop or run.broken
                if not failed and run.state.get(*fact) == goal:
                    return run.state
            if abs(new - old) < abs(goal - old) and made < _CALLS - 1:
                state, made = step.outcome.run.state, made + 1
            break
    return None


def _steps(
    context: Context, state: State, user: Row, fact: Fact, random: Random
) -> Iterator[HandlingStep]:
    """The calls of one request that may write the fact, as far as they go through."""
    names = context.writing(fact[0].table.name, fact[0].table.fields[fact[1]].name)
    dice = Dice(random)
    dice.favoured = {fact[0]}
    with suppress(Stop):
        for name in random.sample(names, min(len(names), 1)):
            handling = handle(draw(context.program.scripts[name], state, user, dice, False), state)
            if len(handling.steps) == 1 and not (handling.declined or handling.ends):
                yield from handling.steps


def _aimed(step: HandlingStep, did: Any, should: Any) -> Iterator[dict[str, Any]]:
    """The arguments with one number scaled, so that the call may move a total just so far."""
    for name, value in step.arguments.items():
        if type(value) in (int, Decimal):
            wanted = Decimal(value) * should / did
            if wanted == round(wanted, 0 if type(value) is int else 2):
                field = step.tool.parameters[name]
                stored = step.before.world.program.codec(field).store(type(value)(round(wanted, 2)))
                yield step.arguments | {name: stored}
