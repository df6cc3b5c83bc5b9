"""Planning a request's look-ups: for its mentions, then for what its handling and rules read."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from envgen.engine.calls import perform
from envgen.grading.canonical import plain_text
from envgen.grading.task import Call
from envgen.runtime.run import Query, Read, Run
from envgen.runtime.shapes import Type
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Record, Row, parts, rows_in
from envgen.runtime.wire import exact
from envgen.tasks.lookup.candidates import Clues
from envgen.tasks.lookup.observation import Observation
from envgen.tasks.lookup.planner import Planner, Ungrounded
from envgen.tasks.requests.handling import Draw, Handling, HandlingStep, Need, handle
from envgen.tasks.wording.mentions import Ref, Stated
from envgen.tasks.wording.sentences import Wording


@dataclass
class Placement:
    """Where a request's calls stand in the solution. Refused calls are not in it."""

    writes: list[int] = field(default_factory=list)
    refused: list[tuple[int, Call]] = field(default_factory=list)


class _Hide(Exception):
    """A list is shown only in part, and the handling does the same without the rest."""

    def __init__(self, rows: frozenset[Row], handling: Handling) -> None:
        self.rows, self.handling = rows, handling


def ground_mentions(planner: Planner, waiting: list[Ref]) -> None:
    while waiting:  # one mention may have to wait for another that comes later in the sentence
        left, failure = [], ""
        for ref in waiting:
            try:
                with planner.trying():
                    ground_mention(planner, ref)
            except Ungrounded as error:
                left.append(ref)
                failure = str(error)
        if failure and len(left) == len(waiting):
            left = [ref for ref in left if not _take_key(planner, ref)]
            if len(left) == len(waiting):
                raise Ungrounded(failure)
        waiting = left


def _take_key(planner: Planner, ref: Ref) -> bool:
    """A row that no look-up finds still serves tools that take a unique field that was stated."""
    row = ref.value
    if not isinstance(row, Row):
        return False
    keys = [
        (row, position)
        for position in row.table.unique
        if (row.table.fields[position].name, planner.state.get(row, position)) in ref.stated
    ]
    if keys:
        planner.known.facts.update(keys)
        planner.known.keyed.add(row)
        planner.roots = [row, *planner.roots]
    return bool(keys)


def ground_mention(planner: Planner, ref: Ref) -> None:
    for inner in ref.nested:
        ground_mention(planner, inner)
    if ref.kind == "id":
        planner.known.ids.add(ref.value)
    elif ref.kind == "new":
        planner.need_id(ref.value)
    elif ref.kind == "query":
        _ground_query(planner, ref)
    planner.roots = [*rows_in(ref.value), *(row for row in planner.roots if row is not ref.value)]


def ground_account(planner: Planner, account: Row, stated: list[Stated]) -> None:
    """Finds the user's row in another service of a fused pack, by their introduction alone."""
    state, table, said = planner.state, account.table, [value for _, value in stated]
    if account.id in said:
        planner.known.ids.add(account)
        return
    keys = [p for p in range(len(table.fields)) if state.get(account, p) in said]
    keys = [p for p in keys if table.fields[p].type.kind in ("str", "date")]
    fitting = state.select(table, keys[0], state.get(account, keys[0])) if keys else []
    fitting = [r for r in fitting if all(state.get(r, p) == state.get(account, p) for p in keys)]
    if fitting != [account]:
        raise Ungrounded(f"the introduction does not fit one {table.name} alone")
    if account not in planner.known.ids:
        shown = planner.listed(planner.need_rows(Clues(table, [], stated, fitting)), table)
        for fact in [(row, p) for row in shown for p in keys] if shown != fitting else ():
            planner.need_fact(fact)


def _ground_query(planner: Planner, ref: Ref) -> None:
    assert ref.form is not None and ref.reading is not None
    state, user, matcher = planner.state, planner.user, planner.context.matcher
    own = [read for reads in ref.reading.reads for read in reads]
    rivals: list[Any] = list(ref.options or ())
    listed = passed = False
    if ref.source is not None:
        with suppress(Ungrounded), planner.trying():
            planner.need(ref.source)
            listed = True
    if not listed and isinstance(ref.value, Record):
        raise Ungrounded(f"no look-up shows the {ref.value.table.name} that the user means")
    if not listed:
        # A mention has only its own words to go on, unless the request gave it its options.
        roots = [row for inner in ref.nested for row in rows_in(inner.value)]
        own_accounts = [row for row in state.accounts(user) if ref.value is not user]
        roots += planner.roots if ref.options is not None else own_accounts
        stated = [*ref.stated, ("", ref.text), *(planner.stated if ref.options is not None else ())]
        cells = [read for read in own if not isinstance(read, Query)]
        observations = planner.need_rows(Clues(ref.value.table, roots, stated, ref.matches, cells))
        shown, mine = planner.listed(observations, ref.value.table), state.owner(ref.value) is user
        if rivals:
            rivals = [row for row in shown if row in rivals]
        else:
            anyones = not mine or ref.value is user
            rivals = [row for row in shown if anyones or state.owner(row) is user]
        sent = [
            value
            for observation in observations
            for call in observation.calls
            for value in call["arguments"].values()
        ]
        passed = shown == [ref.value] and all(exact(value) in sent for value in ref.reading.values)
    for rival in rivals:
        if rival in ref.matches:
            reading = matcher.read(state, user, ref.form, rival)
            # A search by exactly these values that finds one row has confirmed them.
            reads = [] if passed else [read for reads in reading.reads for read in reads]
            for read in reads + matcher.test(state, user, ref.form, rival).reads:
                planner.need(read)
        else:
            _rule_out(planner, ref, rival)
    for row in rows_in(ref.value):
        planner.need_id(row)


def _rule_out(planner: Planner, ref: Ref, rival: Any) -> None:
    """Shows one thing that tells a rival from the row that is meant."""
    assert ref.form is not None and ref.reading is not None
    state, user, matcher = planner.state, planner.user, planner.context.matcher
    ways: list[list[Read]] = []
    with suppress(Stop):
        reading = matcher.read(state, user, ref.form, rival)
        ways += [
            r
            for r, a, b in zip(reading.reads, reading.keys, ref.reading.keys, strict=True)
            if a != b
        ]
    with suppress(Stop):
        test = matcher.test(state, user, ref.form, rival)
        if not test.holds:
            ways.append(test.reads)
    ways.sort(
        key=lambda reads: sum(isinstance(r, Query) or not planner.known.knows(r) for r in reads)
    )
    for at, reads in enumerate(ways):
        try:
            for read in reads:
                planner.need(read)
            return
        except Ungrounded:
            if at == len(ways) - 1:
                raise


def ground_request(
    planner: Planner, drawn: Draw, wording: Wording, handling: Handling, heard: str
) -> Placement:
    """`heard` is all that the user has said so far. Raises `Discarded`."""
    state = planner.state
    ground_mentions(planner, wording.refs)
    hidden: frozenset[Row] = frozenset()
    for _ in range(8):
        known, roots = planner.known.copy(), planner.roots
        try:
            return _Grounder(planner, drawn, handling, hidden, heard).run()
        except _Hide as hide:
            hidden, handling = hide.rows, hide.handling
            planner.known, planner.roots, planner.state = known, roots, state
    raise Ungrounded("the handling reads too many rows that no look-up shows")


@dataclass
class _Grounder:
    planner: Planner
    drawn: Draw
    handling: Handling
    hidden: frozenset[Row]
    heard: str

    def __post_init__(self) -> None:
        self.start = self.planner.state
        self.summed: list[Read] = []  # what the summaries that the handling has asked for read
        self.reads = [need.read for need in self.handling.all_needs]

    def run(self) -> Placement:
        planner, placement = self.planner, Placement()
        for step in self.handling.steps:
            planner.state = step.before
            own = len(step.reads)
            self.meet(step.needs[:own])
            self.meet([need for need in step.needs[own:] if need.read not in self.summed])
            if step.refused:
                placement.refused.append((len(planner.known.calls), step.call))
                continue
            for row in rows_in(list(step.arguments.values())):
                planner.need_id(row)
            if step.tool.name not in step.before.world.program.writers:
                observation = planner.context.observations.get(
                    step.before, planner.user, step.tool, step.arguments
                )
                if planner.permit and not all(map(planner.permit, observation.calls)):
                    raise Ungrounded(f"the solution lacks its call of {step.tool.name}")
                planner.known.learn(observation)
                if observation.ids.issubset(observation.given):
                    self.summed += self.behind(step)
                continue
            if step.tool.news:
                placement.writes.append(len(planner.known.calls))
                self.wait(step)
                continue
            for name, value in step.arguments.items():
                self.spelled(step.tool.parameters[name].type, value, f"{name} of {step.tool.name}")
            if step.edits or step.tool.ends:
                placement.writes.append(len(planner.known.calls))
            self.write(step)
            self.summed = []
        planner.state = self.handling.state
        self.meet(self.handling.needs)
        return placement

    def behind(self, step: HandlingStep) -> list[Read]:
        """The reads behind a count, a total or a verdict: to see it is to see what a rule needs."""
        run = Run(step.before, self.planner.user, watch=1)
        value = perform(run, step.tool, step.arguments).value
        figures = any(isinstance(part, int | Decimal) for part in parts(value))
        return run.reads if figures else []

    def wait(self, step: HandlingStep) -> None:
        """It shows nothing, so whatever it may have changed has to be looked up again."""
        known, self.summed = self.planner.known, []
        known.learn(Observation([step.call], [step.outcome]), again=True)
        known.outdate(step.before.world.program.analysis.total(step.tool.name).writes)

    def write(self, step: HandlingStep) -> None:
        known, run = self.planner.known, step.outcome.run
        observation = Observation(
            [step.call], [step.outcome], given=rows_in(list(step.arguments.values()))
        )
        edited = [
            (row, p)
            for row, old in run.before.items()
            for p in range(len(row.table.fields))
            if old is None or old[p] != run.state.get(row, p)
        ]
        observation.take(step.outcome.value, run.state, edited)
        known.forget(step.before, run.state, list(run.before))
        known.learn(observation, again=True)

    def meet(self, needs: list[Need]) -> None:
        planner = self.planner
        if len(needs) > 2:
            planner.need_together([need.read for need in needs])
        for read, hard in needs:
            if not hard:
                with suppress(Ungrounded):
                    planner.need(read)
            elif isinstance(read, Query):
                self.meet_list(read)
            else:
                planner.need_fact(read)

    def meet_list(self, query: Query) -> None:
        planner = self.planner
        with suppress(Ungrounded):
            return planner.need_list(query)

        # Rows that are only stepping stones to other lists need not be seen themselves.
        lists = [read for read in self.reads if isinstance(read, Query)]
        onward = [q for q in lists if any(value in query.rows for _, value in q.terms)]

        def traverses(observations: list[Observation]) -> bool:
            asked = [other[:2] for observation in observations for other in observation.queries]
            return query[:2] in asked and all(planner.covers(observations, q) for q in onward)

        if onward and set(rows_in([v for q in onward for _, v in q.terms])) >= set(query.rows):
            with suppress(Ungrounded):
                planner.search(
                    query[:2],
                    replace(planner.around(query), table=onward[0].table),
                    traverses,
                    "",
                    True,
                )
                return None

        def suffices(observations: list[Observation]) -> bool:
            asked = [
                q
                for observation in observations
                for q in observation.queries
                if q.table is query.table
            ]
            if not any(
                not q.terms or not query.terms or any(t in query.terms for t in q.terms)
                for q in asked
            ):
                return False
            unseen = frozenset(query.rows).difference(
                *(observation.ids for observation in observations)
            )
            if unseen:
                with suppress(Stop):
                    other = handle(self.drawn, self.start, self.hidden | unseen, may_idle=True)
                    same = other.decision() == self.handling.decision()
                    if same and other.declined == self.handling.declined:
                        raise _Hide(self.hidden | unseen, other)
            return not unseen

        observations = planner.search_list(query, suffices)
        # A list that was filtered by fewer terms must show which of its rows meet the others.
        asked = [
            q for observation in observations for q in observation.queries if q.table is query.table
        ]
        for term in query.terms:
            if not any(term in q.terms for q in asked):
                for row in planner.listed(observations, query.table):
                    planner.need_fact((row, term[0]))
        return None

    def spelled(self, type: Type, value: Any, what: str) -> None:
        """Graded free text cannot be computed, so it must stand where the agent can read it."""
        type = type.bare
        if isinstance(value, Record):
            for column, item in zip(value.table.fields, value.values, strict=True):
                default = column.default is not None and item == self.start.world.program.default(
                    column
                )
                if not default:
                    self.spelled(column.type, item, what)
        elif isinstance(value, list | dict):
            for key in value if isinstance(value, dict) else ():
                self.spelled(Type("str"), key, what)
            for item in value.values() if isinstance(value, dict) else value:
                self.spelled(type.item, item, what)
        elif type.kind == "str" and value and not self.readable(value):
            raise Discarded(
                f"{what} is text that nothing states; put it in the wording, or make it a Note"
            )

    def readable(self, text: str) -> bool:
        sought = plain_text(text)
        if sought in plain_text(self.heard + " .x") or sought in self.planner.context.public_text:
            return True
        quoted = json.dumps(text)[1:-1].casefold()
        return any(quoted in call.casefold() for call in self.planner.known.made)
