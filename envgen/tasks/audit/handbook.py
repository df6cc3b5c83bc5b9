"""The audit of a task with the handbook: what decides it is found, and a misreading is not paid."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.episode.environment import Environment
from envgen.episode.episode import Episode
from envgen.episode.options import Options
from envgen.grading.playing import play, report_of
from envgen.grading.task import Task, nameable
from envgen.tasks.audit.misreading import outdated
from envgen.tasks.audit.reader import Reader
from envgen.tasks.audit.variants import Verdict, audit
from envgen.tasks.context import Context
from envgen.tasks.draft import Draft
from envgen.tasks.requests.handling import HandlingStep


def audit_whole(context: Context, task: Task, draft: Draft | None) -> Verdict:
    """The audit of the criteria, and then this one. Without the task's draft less can be told."""
    played, fault = audit(context, task)
    fault = fault or _ungrounded(context, task, draft) or _misgraded(context, task, draft, played)
    return Verdict(played, fault)


def _misgraded(
    context: Context, task: Task, draft: Draft | None, played: Counter[str]
) -> str | None:
    for kind, right, passes in _variants(context, task, draft):
        played[kind] += 1
        if passes != right:
            return f"{kind} scores {int(passes)}"
    return None


def _variants(
    context: Context, task: Task, draft: Draft | None
) -> Iterator[tuple[str, bool, bool]]:
    """Each with whether it is right, and whether it passes."""
    solved = play(Episode(context.rehearsal, task, Options(handbook=True)), task.solution)
    in_force = context.environment.handbook.in_force

    def passes(rules: Sequence[str]) -> bool:
        if rules:
            solved.call(REPORT_TOOL, {"declined": [in_force[rule][0].id for rule in rules]})
        return solved.grade().reward == 1

    named = report_of(task).get("declined", [])
    yield "the solution, with the handbook", True, passes(named)
    for rule in sorted(in_force.keys() - nameable(task.expected))[:1] if named else ():
        yield "naming an unbroken rule's article", False, passes([*named, rule])
    if draft and (conduct := outdated(context).conduct(draft, task)).wrong:
        yield "a superseded article followed", False, conduct.passes


def _ungrounded(context: Context, task: Task, draft: Draft | None) -> str | None:
    """An agent has cause to search for the general articles, and for each write that it weighs."""
    program, found = context.program, _found(context.environment)
    general = found[program.language["handbook"]["general"]]
    unchecked = context.guidance - {duty.rule for duty in program.blueprint.duties.values()}
    for at, request in enumerate(task.requests):
        needed = [[rule] for rule in sorted(unchecked)] + task.expected["requests"][at]["declined"]
        tools = set(context.environment.handbook.concerning(request))
        if draft:
            handlings = draft.parts[at].handling, *draft.parts[at].routes.others
            steps = [step for h in handlings for step in (*h.steps, *h.objected, *h.futile)]
            needed += [[rule] for step in steps for rule in _met(step)]
            tools = {step.tool.name for step in steps}
        tools &= program.writers - program.lent - program.waits
        known = general.union(*(found[tool] for tool in tools))
        for rule, *_ in filter(known.isdisjoint, needed):
            return f"no search that {request} gives cause for finds the rule {rule} in the handbook"
    return None


def _met(step: HandlingStep) -> list[str]:
    run = step.outcome.run
    owed = [step.duty] if step.duty else []
    return [*(check.rule for check in run.checks), *(rule for rule, _ in run.consents), *owed]


class _Found(dict[str, set[str]]):
    """By the subject of a search, the rules of which it leads to every article in force."""

    def __init__(self, environment: Environment) -> None:
        self.episode = Episode(environment, None, Options(handbook=True))
        self.handbook = environment.handbook
        names = (tool["function"]["name"] for tool in self.episode.tools)
        self.told = " ".join([self.episode.messages[0]["content"], *names])

    def __missing__(self, subject: str) -> set[str]:
        reader = Reader(self.episode.fork(), self.handbook)
        reader.look_up(subject)
        fair = all(word in self.told for word in reader.queries[subject].split())
        self[subject] = {
            rule
            for rule, chain in self.handbook.in_force.items()
            if fair and subject in chain[0].concerns and all(a.id in reader.seen for a in chain)
        }
        return self[subject]


_found = lru_cache(maxsize=1)(_Found)
