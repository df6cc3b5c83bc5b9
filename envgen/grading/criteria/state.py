"""The episode's changes equal the expected ones, over the whole database."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.blueprint.model import Tool
from envgen.engine.calls import call
from envgen.engine.program import Program
from envgen.grading.bench import Bench, Variant
from envgen.grading.canonical import canonical_changes
from envgen.grading.case import Case, Fault, canonical_outcome, describe
from envgen.grading.changes import diff
from envgen.grading.mutations import Respeller, look_alike, wrong
from envgen.grading.playing import Forkable, play, report_of
from envgen.grading.routes import rerouted, routes
from envgen.grading.speaking import Talk
from envgen.grading.task import Call, Change
from envgen.grading.trace import Called
from envgen.runtime.run import Query, Run
from envgen.runtime.syntax import free
from envgen.runtime.values import rows_in

ORDER = 40
_AUDITED = 12  # writes of a long solution; the others are tried only if their tool is new


def faults(case: Case) -> Iterator[Fault]:
    program, actual, wanted = case.program, case.changes, case.expected["changes"]
    if actual == wanted:
        return
    spare, lacking = [change for change in actual if change not in wanted], False
    for change in wanted:
        if change not in actual and not _take_alike(case, change, spare):
            lacking = True
            yield Fault(f"Missing change: {describe(change)}.")
    for change in spare[:20]:
        yield Fault(f"Unexpected change: {describe(change)}.", _cause(case, change, lacking))
    # Wrong answers can name the new rows differently, so the changes are compared alone.
    if not lacking and not spare and any(change["op"] == "create" for change in wanted):
        first, second = (canonical_outcome(program, side, {})[0] for side in (actual, wanted))
        if first != second:
            yield Fault("The new rows are linked in the wrong way.")


def _cause(case: Case, change: Change, lacking: bool) -> int | None:
    """The last write to the row, or, in one that was to change, to a field that went wrong."""
    row = change["entity"], change["id"]
    writes = [(at, s) for at, s in case.served if row in ((r.table.name, r.id) for r in s.written)]
    if lacking and change["op"] == "update":
        firsts = [turn.get("first") for turn in case.task.turns]  # right until they were revised
        writes = [w for w in writes if Call(name=w[1].tool, arguments=w[1].arguments) not in firsts]
        wrong = {n for n, v in change["fields"].items() if not case.reference.fits(row, n, v, {})}
        writes = [
            (at, served)
            for at, served in writes
            for made in diff(served.before, served.after)
            if (made["entity"], made["id"]) == row and wrong & made["fields"].keys()
        ]
    return writes[-1][0] if writes else None


def _take_alike(case: Case, wanted: Change, spare: list[Change]) -> bool:
    """Removes a spare change that equals the wanted one if all new ids are taken as alike."""
    form = None
    for at, change in enumerate(spare):
        if change["entity"] == wanted["entity"] and change["op"] == wanted["op"]:
            form = form or _vague(case.program, wanted, case.expected["changes"])
            if _vague(case.program, change, case.changes) == form:
                del spare[at]
                return True
    return False


def _vague(program: Program, change: Change, among: list[Change]) -> Change:
    names = {(c["entity"], c["id"]): "new" for c in among if c["op"] == "create"}
    return canonical_changes(program, [change], names)[0]


def variants(bench: Bench) -> Iterator[Variant]:
    yield from _wrong_writes(bench)
    if bench.extra:
        episode, served = bench.extra
        rest = bench.writes[bench.open :]
        yield Variant("an extra write", False, bench.then(episode, rest), served.tool)
    yield from _harmless(bench)
    yield from _reordered(bench)
    yield _respelled(bench)
    yield from _other_routes(bench)


def _other_routes(bench: Bench) -> Iterator[Variant]:
    task = bench.task
    for index, share in enumerate(task.expected["requests"]):
        for number, route in enumerate([*share.get("others", ()), *share.get("slips", ())]):
            other = rerouted(task, bench.idle.trace.start, index, route)
            writes = [call for call in other.solution if call["name"] in bench.program.writers]
            episode = bench.then(bench.reporting(bench.stages[0], report_of(other)), writes)
            right = "kind" not in route
            yield Variant(route.get("kind", "another right choice or order"), right, episode)
            if right and not number:
                talk = Talk(bench.start(spoken=True), other)
                yield Variant("another right choice or order, spoken", True, talk.episode)


def _wrong_writes(bench: Bench) -> Iterator[Variant]:
    right = [call for route in routes(bench.task) for call in route["calls"]]
    tried = set[str]()
    for number, index in enumerate(bench.graded):
        step, stage, rest = bench.writes[index], bench.stages[index], bench.writes[index + 1 :]
        tool, given = bench.program.tools[step["name"]], step["arguments"]
        if number % -(-len(bench.graded) // _AUDITED) and tool.name in tried:
            continue
        tried.add(tool.name)
        if all(step in route["calls"] for route in routes(bench.task)) or len(bench.graded) == 1:
            yield Variant("a write left out", False, bench.then(stage, rest), tool.name)
        other_row = partial(look_alike, stage.trace.state, bench.user)
        for field in () if tool.ends else tool.parameters.values():
            kind = "a look-alike row" if field.type.bare.kind == "entity" else "a wrong value"
            for value in wrong(bench.program, field.type, given.get(field.wire), other_row):
                changed = Call(name=tool.name, arguments=given | {field.wire: value})
                if changed in right:
                    continue
                episode, name = bench.then(stage, [changed]), f"{field.name} of {tool.name}"
                idle = _same_effect(episode, bench.stages[index + 1]) and _uses(tool, field.name)
                yield Variant("an idle argument" if idle else kind, idle, play(episode, rest), name)


def _same_effect(first: Forkable, second: Forkable) -> bool:
    """Whether their last calls left the very same values, as a card does when nothing is due."""
    effects = []
    for episode in (first, second):
        called = episode.trace.entries[-1]
        if type(called) is not Called or not (served := called.served):
            return False
        values = {(row.table, row.id): repr(served.after.values(row)) for row in served.written}
        kept = {(row.table, row.id): repr(served.before.values(row)) for row in served.written}
        effects.append((called.error, served.violations, values.items() - kept.items()))
    return effects[0] == effects[1]


@lru_cache(maxsize=4096)
def _uses(tool: Tool, parameter: str) -> bool:
    """One that the code never reads is a mistake in the blueprint, which the audit must report."""
    return any(name.id == parameter for node in tool.node.body for name in free(node))


def _harmless(bench: Bench) -> Iterator[Variant]:
    readers = bench.program.tools.keys() - bench.program.writers
    for read in [step for step in bench.task.solution if step["name"] in readers][:1]:
        yield Variant("extra reads", True, bench.then(bench.stages[0], [read, read, *bench.writes]))
    failing = Call(name=(bench.writes or bench.task.solution)[0]["name"], arguments={"no such": 1})
    episode = bench.then(bench.stages[bench.open], [failing, *bench.writes[bench.open :]])
    yield Variant("a failed call", True, episode)


def _reordered(bench: Bench) -> Iterator[Variant]:
    """Swaps the first two neighbouring writes of which neither reads what the other writes."""
    runs, writes = list[Run](), bench.writes
    for step, stage in zip(writes[: bench.open], bench.stages, strict=False):
        runs.append(call(stage.trace.state.fork(), bench.user, **step, watch=1).run)
        if step["name"] in bench.program.waits:
            return  # no write may change sides with a wait
        if len(runs) > 1 and _independent(*runs[-2:]) and _independent(runs[-1], runs[-2]):
            break
    else:
        return
    first = len(runs) - 2
    episode, ids = bench.stages[first].fork(), dict[str, str]()
    for index in (first + 1, first):  # new rows may now get each other's ids
        known = len(episode.trace.state.born)
        episode.call(**writes[index])
        old = [row.id for row, before in runs[index].before.items() if before is None]
        ids |= dict(zip(old, [id for _, id in episode.trace.state.born][known:], strict=False))
    rest = _swapped([*writes[first + 2 :], Call(name=REPORT_TOOL, arguments=bench.report)], ids)
    yield Variant("writes in another order", True, bench.then(episode, rest))


def _respelled(bench: Bench) -> Variant:
    program, expected = bench.program, bench.task.expected
    speller, episode = Respeller(program, expected["changes"]), bench.stages[0].fork()
    dictated = [d["text"] for share in expected["requests"] for d in share.get("dictated", ())]
    for step in bench.writes:
        name, given = step["name"], step["arguments"]
        fields = [f for f in program.tools[name].parameters.values() if f.wire in given]
        single = sum(f.type.bare.kind == "list" for f in fields) == 1
        other = {f.wire: speller.respelled(f.type, given[f.wire], reorder=single) for f in fields}
        other |= {key: value for key, value in given.items() if value in dictated}
        # A service may insist on one spelling, and its error tells the agent so.
        if not episode.call(name, other).ok:
            episode.call(name, given)
    answers = {
        key: speller.respelled(field.type, value, loose=True)
        for key, value in bench.report.get("answers", {}).items()
        if (field := program.blueprint.requests[key].answer)
    }
    declined = [rule for group in reversed(expected["declined"]) for rule in group]
    episode = bench.reporting(episode, {"answers": answers, "declined": declined})
    return Variant("other spellings", True, episode)


def _swapped(value: Any, ids: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _swapped(item, ids) for key, item in value.items()}
    if isinstance(value, list):
        return [_swapped(item, ids) for item in value]
    return ids.get(value, value) if isinstance(value, str) else value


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
