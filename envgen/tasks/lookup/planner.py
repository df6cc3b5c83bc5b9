"""The look-up planner: finds the read calls that show an agent a fact, a row or a list."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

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
        self.search(key, row.table, Clues(roots, self.stated, [row]), goal, what, False)

    def need_rows(self, table: Table, rows: Sequence[Row], clues: Clues) -> list[Observation]:
        """A listing that has all these rows, made without already knowing which they are."""

        def lists(observations: list[Observation]) -> bool:
            return all(
                any(row in one.ids and row not in one.given for one in observations) for row in rows
            )

        return self.search(
            (table, *rows), table, clues, lists, f"the {table.name} that the user means", True
        )

    def need_list(self, query: Query) -> None:
        """All of a query's rows, by a call from which the agent can tell that there are no more."""
        covers = partial(self.covers, query=query)
        observations = next(([one] for one in self.known.observations if covers([one])), None)
        if observations is None:
            try:
                observations = self.search_list(query, covers)
            except Ungrounded:
                # To have seen one row with a unique value is to have seen them all.
                unique = [position for position, _ in query.terms if position in query.table.unique]
                if not (unique and query.rows):
                    raise
                for position, _ in query.terms:
                    self.need_fact((query.rows[0], position))
                return
        for row in self.listed(
            observations, query.table
        ):  # a wider list must show which rows count
            if not any(
                asked[:2] == query[:2]
                for observation in observations
                for asked in observation.queries
            ):
                for position, _ in query.terms:
                    self.need_fact((row, position))

    def search_list(self, query: Query, goal: Goal) -> list[Observation]:
        return self.search(query[:2], query.table, self.around(query), goal, describe(query), True)

    def around(self, query: Query) -> Clues:
        terms = rows_in([value for _, value in query.terms])
        values = [(query.table.fields[p].name, v) for p, v in query.terms if not isinstance(v, Row)]
        roots = [row for row in terms if row in self.known.ids] + self.roots
        return Clues(roots, [*values, *self.stated], [*terms, *query.rows[:2]], whole=query)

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
        self, key: Any, table: Table, clues: Clues, goal: Goal, what: str, thorough: bool
    ) -> list[Observation]:
        """Makes the cheapest calls that meet the goal, after those that they depend on.

        Where an argument must be guessed, a `thorough` agent tries every guess.
        """
        if key not in self.pending and len(self.pending) < _NESTING:
            self.pending.append(key)
            try:
                for candidate in candidate_calls(
                    self.state, self.known, self.context.providers(table), clues
                ):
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
            self.tries -= 1
            if self.tries < 0:
                raise Discarded("planning the look-ups took too long")
            arguments = given | {guessed: sibling} if guessed else given
            observation = self.context.observations.get(
                self.state, self.user, candidate.tool, arguments, paged=True
            )
            if (
                observation.ok
                and len(observation.ids) <= MAX_ROWS
                and (not self.permit or all(map(self.permit, observation.calls)))
            ):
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
                    self.need_rows(
                        siblings[0].table, siblings, Clues(clues.roots, clues.stated, siblings)
                    )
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
