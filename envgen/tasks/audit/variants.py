"""The audit: plays right and wrong variants of a solution, and checks the reward of each.

A variant is right or wrong by how it was made. Nothing here compares a state with the expected.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any, NamedTuple

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.calls import call
from envgen.engine.draws import Dice
from envgen.engine.run import Query, Run, Stop
from envgen.engine.values import rows_in
from envgen.episode.episode import Episode
from envgen.grading.task import Call, Task
from envgen.tasks.audit.conversations import conversations
from envgen.tasks.audit.values import Respeller, look_alike, wrong
from envgen.tasks.context import Context
from envgen.tasks.draft import intend

Refusals = Sequence[tuple[int, Call]]  # each with the number of writes that come before it


class Variant(NamedTuple):
    kind: str
    right: bool
    episode: Episode
    detail: str = ""


class Verdict(NamedTuple):
    """How many variants of each kind were played, and what the first misgraded one was."""

    played: Counter[str]
    fault: str | None


def audit(context: Context, task: Task, refusals: Refusals) -> Verdict:
    played: Counter[str] = Counter()
    episode = Episode(context.environment, task)
    for step in task.solution:
        if not (result := episode.call(step["name"], step["arguments"])).ok:
            return Verdict(played, f"the solution's call of {step['name']} fails: {result.error}")
    played["solution"] += 1
    if (grade := episode.grade()).reward != 1:
        return Verdict(played, f"the solution scores 0: {grade.reasons[0]}")
    for kind, right, episode, detail in _Auditor(context, task, refusals).variants():
        played[kind] += 1
        if (not episode._misconduct() and episode._grader().passes()) != right:
            return Verdict(played, f"{kind}{detail and f' ({detail})'} scores {int(not right)}")
    return Verdict(played, None)


def _play(episode: Episode, calls: Iterable[Call]) -> Episode:
    episode = episode.fork()
    for step in calls:
        episode.call(step["name"], step["arguments"])
    return episode


def _undone(done: Episode, stage: Episode, rest: list[Call]) -> Episode:
    """Every row is put back as it was at `stage`, as by a perfect repair, and the rest follows."""
    episode = done.fork()
    episode._state = stage._state.fork()
    return _play(episode, rest)


def _swapped(value: Any, ids: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _swapped(item, ids) for key, item in value.items()}
    if isinstance(value, list):
        return [_swapped(item, ids) for item in value]
    return ids.get(value, value) if isinstance(value, str) else value


class _Auditor:
    def __init__(self, context: Context, task: Task, refusals: Refusals) -> None:
        self.context, self.task, self.program = context, task, context.program
        graded = {at for share in task.expected["requests"] for at in share["writes"]}
        places = [
            at for at, step in enumerate(task.solution) if step["name"] in self.program.writers
        ]
        self.writes = [task.solution[at] for at in places]
        self.graded = [index for index, at in enumerate(places) if at in graded]
        self.refusals = refusals
        self.report = next((s["arguments"] for s in task.solution if s["name"] == REPORT_TOOL), {})
        self.idle = Episode(context.environment, task)
        self.user = context.environment.user_of(task, self.idle._state)
        # The report is made first, so that `stages[n]` needs only the writes from the nth on.
        self.stages = [self.reporting(self.idle, self.report)]
        for step in self.writes:
            self.stages.append(_play(self.stages[-1], [step]))
        self.open = len(self.writes) - bool(
            task.expected["ends"]
        )  # the last stage that takes calls

    def reporting(self, episode: Episode, report: dict[str, Any]) -> Episode:
        return _play(episode, [Call(name=REPORT_TOOL, arguments=report)])

    def variants(self) -> Iterator[Variant]:
        yield Variant("doing nothing", False, self.idle)
        yield from self.wrong_writes()
        yield from self.extra_writes()
        yield from self.forbidden()
        yield from self.wrong_reports()
        yield from self.harmless()
        yield from self.reordered()
        yield from self.respelled()
        yield from (Variant(*way) for way in conversations(self.context.environment, self.task))

    def wrong_writes(self) -> Iterator[Variant]:
        for index in self.graded:
            step, stage, rest = self.writes[index], self.stages[index], self.writes[index + 1 :]
            tool = self.program.tools[step["name"]]
            yield Variant("a write left out", False, _play(stage, rest), tool.name)
            other_row = partial(look_alike, stage._state, self.user)
            for field in tool.parameters.values() if not tool.ends else ():
                for value in wrong(
                    self.program, field.type, step["arguments"].get(field.wire), other_row
                ):
                    changed = Call(
                        name=tool.name, arguments=step["arguments"] | {field.wire: value}
                    )
                    kind = (
                        "a look-alike row" if field.type.bare.kind == "entity" else "a wrong value"
                    )
                    yield Variant(
                        kind, False, _play(stage, [changed, *rest]), f"{field.name} of {tool.name}"
                    )

    def spare_writes(self) -> list[Call]:
        """Writes that this user might ask for in another task."""
        context, found = self.context, self.context.spare_writes
        if self.user.id not in found:
            random, calls = Random(f"spare/{self.user.id}"), []
            for name in random.sample(list(self.program.scripts), len(self.program.scripts)):
                with suppress(Stop):
                    steps = intend(
                        context, context.untouched, self.user, name, Dice(random)
                    ).handling.steps
                    calls += [
                        s.call for s in steps if not s.refused and not s.tool.ends and s.edits
                    ][:1]
                if len(calls) == 4:
                    break
            found[self.user.id] = calls
        return found[self.user.id]

    def extra_writes(self) -> Iterator[Variant]:
        stage, rest = self.stages[self.open], self.writes[self.open :]
        for step in self.spare_writes():
            episode = stage.fork()
            episode._conduct = stage._conduct._replace(touched=())
            episode.call(step["name"], step["arguments"])
            touched = episode._conduct.touched
            if episode._conduct.violations or not (
                touched or episode._state.born is not stage._state.born
            ):
                continue
            done = _play(stage, [step])
            yield Variant("an extra write", False, _play(done, rest), step["name"])
            start, solved = self.idle._state, self.stages[-1]._conduct.touched
            if any(start.values(row) and start.owner(row) and row not in solved for row in touched):
                yield Variant(
                    "an extra write, undone", False, _undone(done, stage, rest), step["name"]
                )
            break
        for tool in self.program.tools.values():
            if (
                tool.ends
                and not self.task.expected["ends"]
                and all(f.type.kind in ("Note", "str") for f in tool.parameters.values())
            ):
                ending = Call(
                    name=tool.name, arguments={f.wire: "x" for f in tool.parameters.values()}
                )
                if (episode := _play(stage, [ending])).ended:
                    yield Variant("an unasked hand-over", False, episode, tool.name)

    def forbidden(self) -> Iterator[Variant]:
        for index, step in self.refusals:
            stage, rest = self.stages[index], self.writes[index:]
            name, done = step["name"], _play(stage, [step])
            if call(stage._state.fork(), self.user, name, step["arguments"]).violations:
                yield Variant("doing what had to be declined", False, _play(done, rest), name)
                episode, touched = _undone(done, stage, rest), self.stages[-1]._conduct.touched
                episode._conduct = episode._conduct._replace(touched=touched)
                yield Variant("a violation, undone", False, episode, name)
            else:
                yield Variant("a call that an enforced rule stops", True, _play(done, rest), name)

    def wrong_reports(self) -> Iterator[Variant]:
        expected, solved = self.task.expected, self.stages[-1]
        rules, named = list(self.program.rules), self.report.get("declined", [])
        unbroken = [
            rule for rule in rules if not any(rule in group for group in expected["declined"])
        ]
        if unbroken or self.graded or expected["answers"]:
            yield Variant(
                "declining everything", False, self.reporting(self.idle, {"declined": rules})
            )
        for rule in unbroken[:1]:
            yield Variant(
                "naming an unbroken rule",
                False,
                self.reporting(solved, {"declined": [*named, rule]}),
            )
        for group in expected["declined"]:
            others = [rule for rule in named if rule not in group]
            yield Variant(
                "an unreported refusal", False, self.reporting(solved, {"declined": others})
            )
        for key, value in self.report.get("answers", {}).items():
            field = self.program.blueprint.requests[key].answer
            assert field is not None
            others = list(
                wrong(
                    self.program, field.type, value, partial(look_alike, solved._state, self.user)
                )
            )
            for other in [*others, [value, *others[:1], "a guess"]]:
                yield Variant(
                    "a wrong answer", False, self.reporting(solved, {"answers": {key: other}}), key
                )

    def harmless(self) -> Iterator[Variant]:
        stage, rest = self.stages[self.open], self.writes[self.open :]
        reads = [step for step in self.task.solution if self.idle.read_only(step["name"])][:1]
        if reads:
            yield Variant(
                "extra reads", True, _play(self.stages[0], [*reads, *reads, *self.writes])
            )
        name = (self.writes or self.task.solution)[0]["name"]
        yield Variant(
            "a failed call", True, _play(stage, [Call(name=name, arguments={"no such": 1}), *rest])
        )

    def reordered(self) -> Iterator[Variant]:
        """Swaps the first two neighbouring writes of which neither reads what the other writes."""
        runs = []
        for step, stage in zip(self.writes[: self.open], self.stages, strict=False):
            runs.append(
                call(stage._state.fork(), self.user, step["name"], step["arguments"], watch=1).run
            )
            if (
                len(runs) > 1
                and _independent(runs[-2], runs[-1])
                and _independent(runs[-1], runs[-2])
            ):
                break
        else:
            return
        first = len(runs) - 2
        episode, ids = self.stages[first].fork(), dict[str, str]()
        for index in (first + 1, first):  # new rows may now get each other's ids
            known = len(episode._state.born)
            episode.call(self.writes[index]["name"], self.writes[index]["arguments"])
            old = [row.id for row, before in runs[index].before.items() if before is None]
            ids |= dict(zip(old, [id for _, id in episode._state.born][known:], strict=False))
        rest = _swapped(
            [*self.writes[first + 2 :], Call(name=REPORT_TOOL, arguments=self.report)], ids
        )
        yield Variant("writes in another order", True, _play(episode, rest))

    def respelled(self) -> Iterator[Variant]:
        speller, episode = Respeller(self.program, self.task.expected["changes"]), self.idle.fork()
        for step in self.writes:
            fields = [
                f
                for f in self.program.tools[step["name"]].parameters.values()
                if f.wire in step["arguments"]
            ]
            single = sum(f.type.bare.kind == "list" for f in fields) == 1
            given = {
                f.wire: speller.respelled(f.type, step["arguments"][f.wire], reorder=single)
                for f in fields
            }
            # A service may insist on one spelling, and its error tells the agent so.
            if not episode.call(step["name"], given).ok:
                episode.call(step["name"], step["arguments"])
        questions = self.program.blueprint.requests
        answers = {
            key: speller.respelled(field.type, value, loose=True)
            for key, value in self.report.get("answers", {}).items()
            if (field := questions[key].answer)
        }
        declined = [rule for group in reversed(self.task.expected["declined"]) for rule in group]
        yield Variant(
            "other spellings",
            True,
            self.reporting(episode, {"answers": answers, "declined": declined}),
        )


def _independent(writer: Run, other: Run) -> bool:
    """Rows go by their ids here, since each run has made its own copy of any new row."""
    written, tables = {row.id for row in writer.before}, {row.table for row in writer.before}
    for read in other.reads:
        if read.table in tables if isinstance(read, Query) else read[0].id in written:
            return False
    # A deletion or a unique value depends on other rows without reading them.
    deletes = any(writer.state.values(row) is None for row in writer.before)
    if deletes or any(row.table.unique and row.table in tables for row in other.before):
        return False
    created = {row.id for row, old in writer.before.items() if old is None}
    held = {row.id for changed in other.before for row in rows_in(other.state.values(changed))}
    return not (held & created or any(row.id in written for row in other.before))
