"""What an agent does that is right in all but the policy's figures."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from envgen.engine.altered import altered, moved
from envgen.engine.state import State, World
from envgen.episode.episode import Episode
from envgen.episode.handbook.bearing import Figures
from envgen.episode.options import Options
from envgen.grading.case import canonical_answers
from envgen.grading.routes import report_for
from envgen.grading.task import Call, Task, nameable
from envgen.runtime.stops import Stop
from envgen.runtime.values import rows_in
from envgen.tasks.context import Context
from envgen.tasks.draft import Draft, Part
from envgen.tasks.requests.handling import Handling, handle


class Conduct(NamedTuple):
    """It is `wrong` by what it does and reports, so that its grade can be checked."""

    wrong: bool = False
    passes: bool = True


class Misreader:
    """Runs a task's handlings under other figures, and plays the outcome in the true world.

    If it is `checking`, it also refuses what the rules would forbid with those figures.
    """

    def __init__(self, context: Context, figures: Figures, checking: bool) -> None:
        self.context, self.checking = context, checking
        bearing = context.environment.handbook.bearing
        self.literals = {
            site.node: site.literal(other)
            for key, other in figures.items()
            for site in bearing.sites[key]
        }
        self.requests = {  # those that it may get wrong
            name
            for name in context.program.scripts
            if self.literals and bearing.reaches(name, self.literals, tools=checking)
        }
        self._known = WeakKeyDictionary[Draft, Conduct]()

    def conduct(self, draft: Draft, task: Task) -> Conduct:
        """`task` is what the draft, which is finished, was assembled to."""
        if draft.impostor or self.requests.isdisjoint(task.requests):
            return Conduct()
        if draft not in self._known:
            pairs = list(zip(draft.parts, self._handlings(draft), strict=True))
            self._known[draft] = Conduct()
            if not all(_agrees(part, own) for part, own in pairs):
                with suppress(Stop, LookupError, ValueError):  # its answer is a row never made
                    self._known[draft] = self._played(draft, task, pairs)
        return self._known[draft]

    @cached_property
    def _world(self) -> World:
        return altered(self.context.environment.world, self.literals)

    def _handlings(self, draft: Draft) -> Iterator[Handling]:
        astray = None  # the state that it has reached, once that is not the solution's
        for part, state in zip(draft.parts, draft.states, strict=False):
            handling = part.handling
            if astray or part.intent.name in self.requests:
                handling = self._handling(part, astray or state)
            if astray or not _agrees(part, handling):
                astray = handling.state
            yield handling

    def _handling(self, part: Part, state: State) -> Handling:
        """Where its figures lead to no outcome, the agent is taken to do what is right."""
        drawn = part.intent.drawn
        if all(state.values(row) is not None for row in rows_in(list(drawn.locals.values()))):
            with suppress(Stop):
                drawn = drawn._replace(script=self._world.program.scripts[part.intent.name])
                handling = handle(drawn, moved(state, self._world), may_idle=True)
                if self.checking or not handling.declined:
                    return handling
        return part.handling

    def _played(self, draft: Draft, task: Task, pairs: Sequence[tuple[Part, Handling]]) -> Conduct:
        program, allowed = self.context.program, nameable(task.expected)
        calls, answers, declined, done = list[Call](), dict[str, Any](), list[list[str]](), 0
        for part, own in pairs:
            made = draft.planner.known.calls[done : part.until]
            if not _agrees(part, own):
                made = [call for call in made if call["name"] not in program.writers]
                made += [step.call for step in own.steps if not step.refused]
            calls, answers, done = calls + made, answers | own.answers, part.until
            # Of several rules, it is lucky enough to name a right one.
            declined += [sorted(group, key=lambda r: r not in allowed) for group in own.to_report]
        named = {group[0] for group in declined}
        wrong = not named <= allowed or any(map(named.isdisjoint, task.expected["declined"]))
        for part, own in pairs:
            wrong |= _deeds(own) not in map(_deeds, [part.handling, *part.routes.others])
        report = report_for(program, pairs[-1][1].state, answers, declined)
        self.context.rehearsal.begin(task.setup)
        episode = Episode(self.context.rehearsal, task, Options(handbook=True))
        results = [episode.call(**call) for call in ([*calls, report] if report else calls)]
        passes = episode.grade().reward == 1
        saved = passes and not all(result.ok for result in results)  # the service stopped it
        return Conduct(wrong and not saved, passes)


def _agrees(part: Part, own: Handling) -> bool:
    right = part.handling
    return own is right or (own.decision(), own.to_report) == (right.decision(), right.to_report)


def _deeds(handling: Handling) -> object:
    """Its writes in any order and without their notes, and its answer."""
    writes = []
    for step in (s for s in handling.steps if (s.edits or s.tool.ends) and not s.refused):
        notes = {f.wire for f in step.tool.parameters.values() if f.type.bare.kind == "Note"}
        given = {k: v for k, v in step.call["arguments"].items() if k not in notes}
        writes.append(json.dumps([step.tool.name, given], sort_keys=True))
    return sorted(writes), canonical_answers(handling.state.world.program, handling.answers, {})


@lru_cache(maxsize=1)
def outdated(context: Context) -> Misreader:
    """It finds each article in force, and misses the amendments to it."""
    return Misreader(context, context.environment.handbook.superseded, checking=True)


@lru_cache(maxsize=1)
def guessing(context: Context) -> Misreader:
    """It has read nothing, so it guesses each figure that it must work with, and comes close."""
    return Misreader(context, context.environment.handbook.guessed, checking=False)
