"""The look-up planner: finds the read calls that show an agent a fact, a row or a list."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from envgen.engine.run import Discarded, Fact, Query, Read
from envgen.engine.state import State
from envgen.engine.values import Row, Table, rows_in
from envgen.grading.task import Call
from envgen.tasks.context import Context
from envgen.tasks.lookup.candidates import MAX_SIBLINGS, Clues, Route, routes
from envgen.tasks.lookup.knowledge import Knowledge
from envgen.tasks.lookup.observation import Look
from envgen.tasks.wording.matching import own_rows
from envgen.tasks.wording.mentions import Stated

Goal = Callable[[list[Look]], bool]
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
        if not self.known.knows(fact):
            row, position = fact
            what = f"{row.table.name}.{row.table.fields[position].name}"
            self.search(
                fact,
                row.table,
                self.about(row),
                lambda looks: any(k.shows(fact) for k in looks),
                what,
                False,
            )

    def need_id(self, row: Row) -> None:
        if row in self.known.keyed:
            raise Ungrounded(f"no look-up shows the {row.table.name} that the user means")
        if row not in self.known.ids:
            what = f"the id of the {row.table.name}"
            self.search(
                row,
                row.table,
                self.about(row),
                lambda looks: any(row in k.ids for k in looks),
                what,
                False,
            )

    def about(self, row: Row) -> Clues:
        return Clues([row] * (row in self.known.ids) + self.roots, self.stated, [row])

    def need_rows(self, table: Table, rows: Sequence[Row], clues: Clues) -> list[Look]:
        """A listing that has all these rows, made without already knowing which they are."""

        def lists(looks: list[Look]) -> bool:
            return all(any(row in k.ids and row not in k.given for k in looks) for row in rows)

        return self.search(
            (table, *rows), table, clues, lists, f"the {table.name} that the user means", True
        )

    def need_list(self, query: Query) -> None:
        """All of a query's rows, by a call from which the agent can tell that there are no more."""
        listing = next((look for look in self.known.looks if self.covers([look], query)), None)
        looks = (
            [listing]
            if listing
            else self.search(
                query[:2],
                query.table,
                self.around(query),
                lambda looks: self.covers(looks, query),
                describe(query),
                True,
            )
        )
        for row in self.listed(looks, query.table):  # a wider list must show which rows count
            if not any(asked[:2] == query[:2] for look in looks for asked in look.queries):
                for position, _ in query.terms:
                    self.need_fact((row, position))

    def around(self, query: Query) -> Clues:
        terms = rows_in([value for _, value in query.terms])
        values = [(query.table.fields[p].name, v) for p, v in query.terms if not isinstance(v, Row)]
        roots = [row for row in terms if row in self.known.ids] + self.roots
        return Clues(roots, [*values, *self.stated], [*terms, *query.rows[:2]], whole=query)

    def listed(self, looks: list[Look], table: Table) -> list[Row]:
        rows = {
            row
            for look in looks
            for row in look.ids
            if row.table is table and row not in look.given
        }
        return sorted((row for row in rows if self.state.values(row)), key=lambda row: row.seq)

    def covers(self, looks: list[Look], query: Query) -> bool:
        asked = [q for look in looks for q in look.queries if q.table is query.table]
        if not asked:
            return False
        ids = set().union(*(look.ids for look in looks))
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
        mine = (
            own_rows(self.state, self.user, query.table)
            if owned and query.table.shape.owner
            else None
        )
        theirs = any(
            isinstance(v, Row) and self.state.owner(v) is self.user
            for q in asked
            for _, v in q.terms
        )
        return mine is not None and theirs and ids.issuperset(mine)

    def search(
        self, key: Any, table: Table, clues: Clues, goal: Goal, what: str, thorough: bool
    ) -> list[Look]:
        """Makes the cheapest calls that meet the goal, after those that they depend on.

        Where an argument must be guessed, a `thorough` agent tries every guess.
        """
        if key not in self.pending and len(self.pending) < _NESTING:
            self.pending.append(key)
            try:
                for route in routes(self.state, self.known, self.context.providers(table), clues):
                    with suppress(Ungrounded):
                        if looks := self.follow(route, clues, goal, thorough):
                            return looks
            finally:
                self.pending.pop()
        raise Ungrounded(f"no look-up shows {what}")

    def follow(self, route: Route, clues: Clues, goal: Goal, thorough: bool) -> list[Look]:
        given = {name: argument.value for name, argument in route.arguments.items()}
        guessed = next(
            (name for name, argument in route.arguments.items() if argument.guessed), None
        )
        siblings: list[Any] = self.siblings(route, guessed, clues) if guessed else [None]
        looks: list[Look] = []
        for sibling in siblings:
            self.tries -= 1
            if self.tries < 0:
                raise Discarded("planning the look-ups took too long")
            arguments = given | {guessed: sibling} if guessed else given
            look = self.context.looks.get(self.state, self.user, route.tool, arguments, paged=True)
            if (
                look.ok
                and len(look.ids) <= MAX_ROWS
                and (not self.permit or all(map(self.permit, look.calls)))
            ):
                looks.append(look)
                if not thorough and goal(looks):
                    break
        if not looks or not goal(looks):
            return []
        chains = [fact for argument in route.arguments.values() for fact in argument.chain]
        rows = [row for look in looks for row in look.given]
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
        for look in looks:
            self.known.learn(look)
        return looks

    def siblings(self, route: Route, name: str, clues: Clues) -> list[Any]:
        """All that an agent would have to try for an argument, if that is few enough."""
        value, type = route.arguments[name].value, route.tool.parameters[name].type.bare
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
