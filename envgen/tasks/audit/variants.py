"""The audit: plays every criterion's right and wrong variants, and checks the reward of each."""

from collections import Counter
from contextlib import suppress
from functools import partial
from random import Random
from typing import NamedTuple

from envgen.engine.draws import Dice
from envgen.episode.episode import Episode
from envgen.episode.options import Options
from envgen.grading.bench import Bench
from envgen.grading.grade import criteria
from envgen.grading.playing import play
from envgen.grading.task import Call, Task
from envgen.grading.trace import Called
from envgen.runtime.stops import Stop
from envgen.runtime.values import Row
from envgen.tasks.context import Context
from envgen.tasks.draft import intend
from envgen.tasks.requests.grounds import with_grounds


class Verdict(NamedTuple):
    """How many variants of each kind were played, and what the first misgraded one was."""

    played: Counter[str]
    fault: str | None


def audit(context: Context, task: Task) -> Verdict:
    task = with_grounds(context.environment, task)
    context.rehearsal.begin(task.setup)

    def start(**options: object) -> Episode:
        return Episode(context.rehearsal, task, Options(**options))  # type: ignore[arg-type]

    played, solved = Counter[str](), play(start(), task.solution)
    for entry in solved.trace.entries:
        if type(entry) is Called and entry.error:
            return Verdict(played, f"the solution's call of {entry.name} fails: {entry.error}")
    played["solution"] += 1
    if (grade := solved.grade()).reward != 1:
        return Verdict(played, f"the solution scores 0: {grade.reasons[0]}")
    bench = Bench(task, start, partial(_spare_writes, context, task.tools))
    played["doing nothing"] += 1
    if bench.idle.grade().reward:
        return Verdict(played, "doing nothing scores 1")
    for criterion in criteria():
        for kind, right, episode, detail, own in criterion.variants(bench):
            played[kind] += 1
            name = f"{kind} ({detail})" if detail else kind
            if (grade := episode.grade()).reward != right:
                why = f": {grade.reasons[0].rstrip('.')}" if right and grade.reasons else ""
                return Verdict(played, f"{name} scores {int(not right)}{why}")
            if own and not any(criterion.faults(episode.case())):
                return Verdict(played, f"{name} passes its own criterion")
    return Verdict(played, None)


def _spare_writes(context: Context, listed: list[str], user: Row) -> list[Call]:
    """Writes that this user might ask for in another task."""
    if user.id not in context.spare_writes:
        random, names, calls = Random(f"spare/{user.id}"), list(context.program.scripts), []
        for name in random.sample(names, len(names)):
            with suppress(Stop):
                steps = intend(context, context.untouched, user, name, Dice(random)).handling.steps
                steps = [s for s in steps if not (s.refused or s.tool.ends or s.tool.user)]
                calls += [s.call for s in steps if s.edits][:1]
            if len(calls) == 4:
                break
        context.spare_writes[user.id] = calls
    return [call for call in context.spare_writes[user.id] if not listed or call["name"] in listed]
