"""Finding the request that a task is built around: a decline, a close call or an exemption."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from envgen.engine.draws import Dice
from envgen.engine.state import State
from envgen.grading.task import Spec
from envgen.runtime.stops import Stop
from envgen.runtime.values import Row
from envgen.tasks.context import Context
from envgen.tasks.draft import intend
from envgen.tasks.requests.coherence import Intent
from envgen.tasks.requests.handling import handle
from envgen.tasks.requests.stats import RequestStats
from envgen.tasks.scenario.boundaries import both_sides, exempted, unexempted
from envgen.tasks.scenario.history import moved, nearest_usual

_TRIES = 30


@dataclass
class Target:
    """A request with the state in which the task starts. Its `twin` has the opposite outcome."""

    user: Row
    spec: Spec
    state: State
    broken: set[str]
    tag: str | None = None
    twin: "Target | None" = None


class TargetFinder:
    def __init__(
        self,
        context: Context,
        stats: RequestStats,
        weights: dict[str, float],
        users: list[Row],
        random: Random,
    ) -> None:
        self.context, self.stats, self.weights, self.random = context, stats, weights, random
        self.state, self.users = context.untouched, users

    def intents(self, rule: str, tries: int = _TRIES) -> Iterator[Intent]:
        """Draws in which no other rule is broken."""
        names = [name for name in self.stats.deciders[rule] if self.weights.get(name)]
        for attempt in range(tries if names else 0):
            name = self.random.choices(names, [self.weights[n] for n in names])[0]
            user = self.random.choice(self.users)
            known = self.stats.requests[name].users.get(rule)
            if known and attempt > _TRIES * 2 // 3:
                user = self.state.world.rows[user.table][self.random.choice(known)]
            with suppress(Stop):
                intent = intend(self.context, self.state, user, name, Dice(self.random))
                if intent.handling.broken <= {rule}:
                    yield intent

    def target(
        self, intent: Intent, state: State, broken: set[str], tag: str | None = None
    ) -> Target:
        spec = Spec(request=intent.name, draws=intent.drawn.dice.tape)
        return Target(intent.drawn.user, spec, state, broken, tag)

    def decline(self, rule: str) -> Target | None:
        kept = None
        for intent in self.intents(rule):
            if intent.handling.broken:
                return self.target(intent, self.state, {rule})
            kept = intent
        return self.nudged(kept, rule, broken=True) if kept else None

    def close_call(self, rule: str, broken: bool) -> Target | None:
        exempt = rule in self.stats.exemptions and self.random.random() < 0.4
        if exempt and (found := self.exemption(rule)):
            return found
        for intent in self.intents(rule, 8):
            if found := self.nudged(intent, rule, broken) or self.redrawn(intent, rule):
                return found
        return None

    def nudged(self, intent: Intent, rule: str, broken: bool) -> Target | None:
        if rule not in self.stats.requests[intent.name].limits:
            return None
        for fact, scale, shifts in both_sides(
            self.context, intent.drawn, intent.handling, self.state, rule, self.random
        ):
            sides: list[Target | None] = []
            user, seed = intent.drawn.user, self.random.getrandbits(32)
            for by, other, rules in zip(shifts, shifts[::-1], (set(), {rule}), strict=True):
                by = nearest_usual(self.context, self.state, fact, by, by > other)
                state = moved(self.context, self.state, user, fact, scale, by, seed)
                if state and self.outcome(intent, state) == rules:
                    sides.append(self.target(intent, state, rules, "close_call"))
                else:
                    sides.append(None)
            if found := sides[broken]:
                found.twin = sides[not broken]
                return found
        return None

    def outcome(self, intent: Intent, state: State) -> set[str] | None:
        with suppress(Stop):
            return handle(intent.drawn, state).broken
        return None

    def redrawn(self, intent: Intent, rule: str) -> Target | None:
        """A twin that differs in one draw, by the smallest step that will do."""
        tape, drawn = intent.drawn.dice.tape, intent.drawn
        changes: list[tuple[int, Any]] = [
            (at, e + way) for at, e in enumerate(tape) if type(e) is int for way in (1, -1)
        ]
        changes += [(at, None) for at in reversed(range(len(tape))) for _ in range(2)]
        for at, entry in changes[:12]:
            with suppress(Stop):
                dice = Dice(self.random, [*tape[:at], entry, *tape[at + 1 :]])
                other = intend(self.context, self.state, drawn.user, intent.name, dice)
                if other.handling.broken ^ intent.handling.broken == {rule}:
                    pairs = [
                        (a.value, b.value)
                        for a, b in zip(drawn.dice.choices, dice.choices, strict=False)
                        if type(a.value) is type(b.value) is int and a.value != b.value
                    ]
                    near = any(abs(a - b) <= max(1, abs(a) // 20) for a, b in pairs)
                    tag = "close_call" if near else None
                    found = self.target(intent, self.state, intent.handling.broken, tag)
                    found.twin = self.target(other, self.state, other.handling.broken, tag)
                    return found
        return None

    def exemption(self, rule: str) -> Target | None:
        """A request that passes only thanks to an exemption."""
        context = self.context
        for intent in self.intents(rule, 12):
            drawn, handling = intent.drawn, intent.handling
            if exempted(context, drawn, handling, self.state, rule):
                return self.target(intent, self.state, set(), "exemption")
            for plain in () if handling.broken else unexempted(context, handling, self.state, rule):
                with suppress(Stop):
                    for fact, scale, (_, over) in both_sides(
                        context, drawn, handle(drawn, plain), plain, rule, self.random
                    ):
                        seed = self.random.getrandbits(32)
                        state = moved(context, self.state, drawn.user, fact, scale, over, seed)
                        if state is None:
                            continue
                        there = handle(drawn, state)
                        if not there.broken and exempted(context, drawn, there, state, rule):
                            return self.target(intent, state, set(), "exemption")
        return None
