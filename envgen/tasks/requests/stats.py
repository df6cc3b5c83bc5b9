"""Trying each request on its own, to learn what it yields and which rules it can break."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from envgen.engine.draws import Dice
from envgen.grading.canonical import key
from envgen.grading.changes import diff
from envgen.grading.task import Task
from envgen.runtime.stops import Crash, Discarded, Skipped
from envgen.tasks.assembly import assemble
from envgen.tasks.audit.misreading import guessing, outdated
from envgen.tasks.audit.variants import audit
from envgen.tasks.context import Context
from envgen.tasks.draft import Draft, intend
from envgen.tasks.problems.routes import find_routes
from envgen.tasks.problems.setups import set_up
from envgen.tasks.problems.skills import KINDS, skill_tags
from envgen.tasks.requests.coherence import Intent
from envgen.tasks.requests.handling import NOTHING_TO_DO, handle
from envgen.tasks.scenario.boundaries import both_sides, has_exemption
from envgen.tasks.scenario.history import moved

DRAWS = 100
MAX_DRAWS = 600  # for a request that rarely applies
TASKS = 6
_NUDGES = 6
_SIZES = range(4, 13)
_SETUPS = 40  # draws of a request that plants rows, which cost far more than the others


@dataclass
class DrawStats:
    """What came of one request's draws."""

    draws: int = 0
    handled: int = 0
    tasks: int = 0
    examples: list[Task] = field(default_factory=list)
    discards: Counter[str] = field(default_factory=Counter)
    misgraded: Counter[str] = field(default_factory=Counter)
    checked: Counter[str] = field(default_factory=Counter)  # by rule, as are the next two
    broken: Counter[str] = field(default_factory=Counter)
    users: dict[str, list[str]] = field(default_factory=dict)  # for whom it alone was broken
    limits: list[str] = field(default_factory=list)  # the rules whose limit a setup can reach
    answers: Counter[str] = field(default_factory=Counter)
    idle: Counter[bool] = field(default_factory=Counter)  # by whether a condition was the cause
    tests: Counter[tuple[int, bool]] = field(default_factory=Counter)  # by line and result
    tags: Counter[str] = field(default_factory=Counter)  # its kinds of problem, and their skills
    slips: Counter[str] = field(default_factory=Counter)
    avoided: set[str] = field(default_factory=set)  # the rules that a plan's wrong orders break
    owed: set[str] = field(default_factory=set)  # the rules of the duties that it led to
    crash: tuple[int, str] | None = None  # its line, and what happened

    @property
    def telltale(self) -> bool:
        return self.handled >= 10 and max(self.broken.values(), default=0) >= 0.9 * self.handled

    @property
    def mostly_guessable(self) -> bool:
        easy = sum(
            count for text, count in self.answers.items() if self.guessable(json.loads(text))
        )
        return 2 * easy > self.answers.total()

    def guessable(self, answer: object) -> bool:
        if (
            not answer
            or isinstance(answer, bool)
            or (isinstance(answer, str) and not answer.strip("0."))
        ):
            return True
        return self.answers[key(answer)] >= max(0.25 * self.answers.total(), 3)


class RequestStats:
    def __init__(self, context: Context, audited: bool = True) -> None:
        names = context.program.scripts
        self.requests = {name: _try_request(context, name, audited) for name in names}
        self.usable = [name for name, found in self.requests.items() if found.tasks]
        # Unless a recipe says otherwise, a bridge's requests weigh as much as all the others.
        service_of = context.program.blueprint.service_of
        bridging = [n for n in self.usable if re.fullmatch(r"bridge\d*", service_of(n))]
        heavy = max((len(self.usable) - len(bridging)) / max(len(bridging), 1), 1)
        self.weights = {name: heavy if name in bridging else 1 for name in self.usable}
        # The requests that can be a task's problem, and those that are never anything else.
        self.problems = [n for n in self.usable if self.requests[n].tags.keys() & KINDS]
        self.only_problems = {name for name in self.usable if context.traits[name].problem}
        self.problems += sorted(self.only_problems.difference(self.problems))
        # For each rule, the usable requests that it can decide.
        self.deciders: dict[str, list[str]] = {}
        for rule in context.program.rules:
            for name in self.usable:
                if rule in self.requests[name].users or rule in self.requests[name].limits:
                    self.deciders.setdefault(rule, []).append(name)
        self.enforced = context.program.enforced
        self.exemptions = [rule for rule in self.deciders if has_exemption(context, rule)]
        # The requests that may need the handbook, and the requests and rules that are amended.
        self.may_need = {
            "needs_handbook": guessing(context).requests
            | {name for name, found in self.requests.items() if found.broken or found.owed},
            "needs_amendments": outdated(context).requests,
        }
        self.amended = {rule for rule, _ in context.environment.handbook.superseded}

    def easy_tags(self, intent: Intent) -> set[str]:
        """Those of `guessable` and `telltale` that a request gives to its task."""
        found, handling = self.requests[intent.name], intent.handling
        tags = {"guessable"} if any(map(found.guessable, handling.answers.values())) else set()
        return tags | {"telltale"} if handling.declined and found.telltale else tags


def _try_request(context: Context, name: str, audited: bool) -> DrawStats:
    found, random = DrawStats(), Random(f"survey/{context.environment.world.seed}/{name}")
    built, problem = 0, context.traits[name].problem
    enough = _SETUPS if problem else DRAWS
    while context.users and found.draws < (
        enough if found.handled >= enough // 4 and found.tasks else enough * MAX_DRAWS // DRAWS
    ):
        user = random.choice(context.users)
        found.draws += 1
        try:
            state = context.untouched
            if problem:
                state = set_up(state, user, name, random.choice(_SIZES), random)
            intent = intend(context, state, user, name, Dice(random), may_idle=True)
            routes = find_routes(intent.drawn, state, intent.handling)
            found.tests.update(intent.handling.tests)
            if intent.handling.idle:  # a request that never comes to anything else is of no use
                found.idle[intent.handling.conditional] += 1
                raise Discarded(NOTHING_TO_DO)
            _count(context, found, intent, random)
            found.tags.update(sorted(skill_tags(intent.handling, routes)))
            found.slips.update(slip["kind"] for slip in routes.slips)
            found.avoided |= routes.avoided
            found.owed.update(s.duty for s in intent.handling.steps if s.duty and s.edits)
            if found.tasks < TASKS and built < 60:
                built += 1
                draft = Draft(context, user, diff(context.untouched, state, False), random)
                if draft.setup:  # the draft has rows of its own for the planted ones
                    intent = draft.intend(name, Dice(None, intent.drawn.dice.tape))
                draft.add(intent, None, random, wish=built % 3)
                task = assemble(draft, 0, 0, 0).identified(context.environment.fingerprint)
                fault = audit(context, task).fault if audited else None
                if fault:
                    found.misgraded[fault] += 1
                else:
                    found.tasks += 1
                    found.examples.append(task)
        except Discarded as discard:
            found.discards[cause(discard)] += 1
        except Crash as crash:
            if not isinstance(crash, Skipped):
                found.crash = crash.line, f"for {user.id}, {crash}"
            break
    return found


def _count(context: Context, found: DrawStats, intent: Intent, random: Random) -> None:
    handling, state = intent.handling, context.untouched
    found.handled += 1
    found.broken.update(sorted(handling.broken))
    found.answers.update(map(key, handling.answers.values()))
    if context.traits[intent.name].problem:
        return  # no task is built around its rules
    if len(handling.broken) == 1:
        found.users.setdefault(handling.declined[0][0], []).append(intent.drawn.user.id)
    for rule in dict.fromkeys(
        check.rule for step in handling.steps for check in step.outcome.run.checks
    ):
        if handling.broken <= {rule}:
            found.checked[rule] += 1
            if found.checked[rule] <= _NUDGES and rule not in found.limits:
                for fact, scale, shifts in both_sides(
                    context, intent.drawn, handling, state, rule, random
                ):
                    # The other side of the limit must be within the reach of a setup.
                    by, user = shifts[not handling.broken], intent.drawn.user
                    other = moved(context, state, user, fact, scale, by, found.draws)
                    with suppress(Discarded):
                        if other and handle(intent.drawn, other).broken ^ handling.broken == {rule}:
                            found.limits.append(rule)
                            break


def cause(discard: Exception) -> str:
    """Why a draw was discarded, without the values that would make each cause unique."""
    text = re.sub(r"[#\w-]*\d[\w.:-]*", "N", str(discard)) if ": " in str(discard) else str(discard)
    line = getattr(discard, "line", 0)
    return text[:160].rstrip(".") + (f" (line {line})" if line else "")
