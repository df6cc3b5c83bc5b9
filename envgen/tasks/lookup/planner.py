"""The look-up planner: finds the read calls that show an agent a fact, a row or a list."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any

from envgen.blueprint.model import Tool
from envgen.engine.state import State, own_rows
from envgen.grading.task import Call
from envgen.runtime.run import Fact, Query, Read
from envgen.runtime.stops import Discarded
from envgen.runtime.values import Row, Table, rows_in
from envgen.tasks.context import Context
from envgen.tasks.lookup.candidates import MAX_SIBLINGS, CandidateCall, Clues, candidate_calls
from envgen.tasks.lookup.knowledge import Knowledge
from envgen.tasks.lookup.observation import Observation
from envgen.tasks.wording.mentions import Stated

Goal = Callable[[list[Observation]], bool]
MAX_ROWS = 300  # in one result; no agent should have to read more
_TRIES = 1500  # calls tried for one request
_NESTING = 6
_SHORTCUTS = 6


class Ungrounded(Discarded):
    """No read call shows something that the agent needs."""


class Planner:
    """`permit` limits the calls that may be used, which is how a stored solution is checked."""

    def __init__(
        self,
        context: Context,
        state: State,
        user: Row,
        permit: Callable[[Call], bool] | None = None,
    ) -> None:
        self.context, self.state, self.user, self.permit = context, state, user, permit
        self.known = Knowledge()
        self.roots: list[Row] = []  # the rows that the agent has placed for this request
        self.stated: list[Stated] = []
        self.tries = _TRIES
        self.pending: list[Any] = []

    def begin(self, state: State, roots: list[Row], stated: list[Stated]) -> None:
        self.state, self.roots, self.stated, self.tries = state, roots, stated, _TRIES

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Takes back whatever was looked up, if the block fails."""
        kept = self.known.copy()
        try:
            yield
        except Discarded:
            self.known = kept
            raise

    def need(self, read: Read) -> None:
        if isinstance(read, Query):
            self.need_list(read)
        else:
            self.need_fact(read)

    def need_fact(self, fact: Fact) -> None:
        row, position = fact
        if not self.known.knows(fact):
            what = f"{row.table.name}.{row.table.fields[position].name}"
            self.look_at(row, fact, lambda seen: any(one.shows(fact) for one in seen), what)

    def need_id(self, row: Row) -> None:
        if row in self.known.keyed:
            raise Ungrounded(f"no look-up shows the {row.table.name} that the user means")
        if row not in self.known.ids:
            what = f"the id of the {row.table.name}"
            self.look_at(row, row, lambda seen: any(row in one.ids for one in seen), what)

    def look_at(self, row: Row, key: Any, goal: Goal, what: str) -> None:
        roots = [row, *self.roots] if row in self.known.ids else list(self.roots)
        clues = Clues(row.table, roots, self.stated, [row], sought=[row])
        self.search(key, clues, goal, what, False)

    def need_together(self, reads: Sequence[Read]) -> None:
        """Makes one call in place of several for the rows or lists of a table, if one will do."""
        facts: dict[Table, list[Fact]] = {}
        lists: dict[Table, list[Query]] = {}
        for read in dict.fromkeys(read for read in reads if not isinstance(read, Query)):
            if not self.known.knows(read):
                facts.setdefault(read[0].table, []).append(read)
        for query in reads:
            if isinstance(query, Query) and query.terms and not self.shown(query):
                lists.setdefault(query.table, []).append(query)
        for table, queries in lists.items():
            if len({repr(query.terms) for query in queries}) > 1:
                rows = [row for query in queries for row in query.rows]
                goal = lambda seen, qs=queries: all(self.covers(seen, q) for q in qs)  # noqa: E731
                self.shortcut(table, rows, goal, len(queries))
        for table, some in facts.items():
            some = [fact for fact in some if not self.known.knows(fact)]
            rows = list(dict.fromkeys(row for row, _ in some))
            if len(rows) > 2 and not any(q.table is table for q in reads if isinstance(q, Query)):
                goal = lambda seen, fs=some: all(map(seen[0].shows, fs))  # noqa: E731
                self.shortcut(table, rows, goal, len(rows))

    def shortcut(self, table: Table, rows: list[Row], goal: Goal, calls: int) -> None:
        """Looks among the first few calls that need no other, for fewer than `calls`."""
        clues = Clues(table, self.roots, self.stated, rows[:1], sought=rows)
        for tool, arguments in islice(self.candidates(clues), _SHORTCUTS):
            if any(
                a.guessed or not all(map(self.known.knows, a.chain)) for a in arguments.values()
            ):
                return
            seen = self.observe(tool, {name: a.value for name, a in arguments.items()})
            fit = seen and len(seen.calls) < calls and self.known.ids.issuperset(seen.given)
            if seen and fit and goal([seen]):
                self.known.learn(seen)
                return

    def candidates(self, clues: Clues) -> Iterator[CandidateCall]:
        passes = partial(self.context.observations.lets_through, self.state, self.user)
        return candidate_calls(
            self.state, self.known, self.context.providers(clues.table), clues, passes
        )

    def observe(self, tool: Tool, arguments: dict[str, Any]) -> Observation | None:
        """None for a call that an agent could not use."""
        self.tries -= 1
        if self.tries < 0:
            raise Discarded("planning the look-ups took too long")
        seen = self.context.observations.get(self.state, self.user, tool, arguments, paged=True)
        permitted = not self.permit or all(map(self.permit, seen.calls))
        return seen if seen.ok and len(seen.ids) <= MAX_ROWS and permitted else None

    def shown(self, query: Query) -> list[Observation]:
        """An earlier call that had all of a list, if there is one."""
        asked = (one for one in self.known.observations if query.table in one.tables)
        return next(([one] for one in asked if self.covers([one], query)), [])

    def need_rows(self, clues: Clues) -> list[Observation]:
        """A listing that has all the anchors, made without already knowing which they are."""
        table, rows = clues.table, clues.anchors

        def lists(observations: list[Observation]) -> bool:
            return all(
                any(row in one.ids and row not in one.given for one in observations) for row in rows
            )

        clues.sought = rows
        return self.search(
            (table, *rows), clues, lists, f"the {table.name} that the user means", True
        )

    def need_list(self, query: Query) -> None:
        """All of a query's rows, by a call from which the agent can tell that there are no more."""
        covers = partial(self.covers, query=query)
        try:
            observations = self.shown(query) or self.search_list(query, covers, query.rows)
        except Ungrounded:
            # To have seen one row with a unique value is to have seen them all.
            unique = [position for position, _ in query.terms if position in query.table.unique]
            if not (unique and query.rows):
                raise
            for position, _ in query.terms:
                self.need_fact((query.rows[0], position))
            return
        if not any(asked[:2] == query[:2] for one in observations for asked in one.queries):
            for row in self.listed(observations, query.table):  # it must show which rows count
                for position, _ in query.terms:
                    self.need_fact((row, position))

    def search_list(
        self, query: Query, goal: Goal, sought: Sequence[Row] = ()
    ) -> list[Observation]:
        clues = self.around(query)
        clues.sought = sought
        return self.search(query[:2], clues, goal, describe(query), True)

    def around(self, query: Query) -> Clues:
        terms = rows_in([value for _, value in query.terms])
        values = [(query.table.fields[p].name, v) for p, v in query.terms if not isinstance(v, Row)]
        roots = [row for row in terms if row in self.known.ids] + self.roots
        return Clues(
            query.table, roots, [*values, *self.stated], [*terms, *query.rows[:2]], whole=query
        )

    def listed(self, observations: list[Observation], table: Table) -> list[Row]:
        ids = {row for one in observations for row in one.ids if row not in one.given}
        rows = [row for row in ids if row.table is table]
        return sorted((row for row in rows if self.state.values(row)), key=lambda row: row.seq)

    def covers(self, observations: list[Observation], query: Query) -> bool:
        asked = [
            q for observation in observations for q in observation.queries if q.table is query.table
        ]
        if not asked:
            return False
        ids = set().union(*(observation.ids for observation in observations))
        if not all(
            row in ids or (row in self.known.ids and row.seq >= self.state.world.size)
            for row in query.rows
        ):
            return False
        if any(
            all(term in query.terms for term in q.terms) and (query.rows or ids.issuperset(q.rows))
            for q in asked
        ):
            return True
        # All of the user's own rows will do for those that belong to something of theirs.
        owned = any(isinstance(v, Row) and self.state.owner(v) is self.user for _, v in query.terms)
        if not (owned and query.table.shape.owner):
            return False
        terms = [value for q in asked for _, value in q.terms if isinstance(value, Row)]
        theirs = any(self.state.owner(row) is self.user for row in terms)
        return theirs and ids.issuperset(own_rows(self.state, self.user, query.table))

    def search(
        self, key: Any, clues: Clues, goal: Goal, what: str, thorough: bool
    ) -> list[Observation]:
        """Makes the cheapest calls that meet the goal, after those that they depend on.

        Where an argument must be guessed, a `thorough` agent tries every guess.
        """
        if key not in self.pending and len(self.pending) < _NESTING:
            self.pending.append(key)
            try:
                for candidate in self.candidates(clues):
                    with suppress(Ungrounded):
                        if observations := self.follow(candidate, clues, goal, thorough):
                            return observations
            finally:
                self.pending.pop()
        raise Ungrounded(f"no look-up shows {what}")

    def follow(
        self, candidate: CandidateCall, clues: Clues, goal: Goal, thorough: bool
    ) -> list[Observation]:
        given = {name: argument.value for name, argument in candidate.arguments.items()}
        guessed = next(
            (name for name, argument in candidate.arguments.items() if argument.guessed), None
        )
        siblings: list[Any] = self.siblings(candidate, guessed, clues) if guessed else [None]
        observations: list[Observation] = []
        for sibling in siblings:
            arguments = given | {guessed: sibling} if guessed else given
            if observation := self.observe(candidate.tool, arguments):
                observations.append(observation)
                if not thorough and goal(observations):
                    break
        if not observations or not goal(observations):
            return []
        chains = [fact for argument in candidate.arguments.values() for fact in argument.chain]
        rows = [row for observation in observations for row in observation.given]
        if guessed or not (all(map(self.known.knows, chains)) and self.known.ids.issuperset(rows)):
            with self.trying():
                if guessed and isinstance(siblings[0], Row):
                    self.need_rows(Clues(siblings[0].table, clues.roots, clues.stated, siblings))
                for fact in chains:
                    self.need_fact(fact)
                for row in rows:
                    self.need_id(row)
        for observation in observations:
            self.known.learn(observation)
        return observations

    def siblings(self, candidate: CandidateCall, name: str, clues: Clues) -> list[Any]:
        """All that an agent would have to try for an argument, if that is few enough."""
        value, type = candidate.arguments[name].value, candidate.tool.parameters[name].type.bare
        if not isinstance(value, Row):
            return list(type.values or (True, False))
        state, owner = self.state, self.state.owner(value)
        cells = [position for row, position in clues.cells if row is value]
        if owner is self.user:
            rows = own_rows(state, self.user, value.table)
        elif cells and not value.table.codecs[cells[0]].compound:
            rows = state.select(value.table, cells[0], state.get(value, cells[0]))
        else:
            rows = state.select(value.table) if len(state.world.rows[value.table]) <= 100 else []
        rows = [row for row in rows if all(state.get(row, p) == state.get(value, p) for p in cells)]
        return rows if len(rows) <= MAX_SIBLINGS and value not in clues.anchors else []


def describe(query: Query) -> str:
    terms = " and ".join(query.table.fields[position].name for position, _ in query.terms)
    return f"all rows of {query.table.name}" + (f" with a given {terms}" if terms else "")
