"""A mention as a query: which rows does a phrase fit?"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from envgen.engine.guards import weigh
from envgen.engine.phrases import Phrase
from envgen.engine.run import Crash, Query, Read, Run, Stop
from envgen.engine.state import State, by_creation
from envgen.engine.values import Row, Table
from envgen.grading.canonical import plain_text
from envgen.tasks.speech import Speech

Form = Callable[[Any], Phrase]  # one phrase, as it applies to a given row or record
_SMALL = 12  # a table of this size is quicker to scan than to index


class Reading(NamedTuple):
    """A phrase applied to one row. `keys` are its braces as a listener would tell them apart."""

    values: list[Any]
    keys: tuple[str, ...]
    reads: list[list[Read]]  # for each brace


class Test(NamedTuple):
    """A phrase's condition on one row, and the value by which the row competes."""

    holds: bool
    rank: Any
    reads: list[Read]


def own_rows(state: State, user: Row, table: Table) -> list[Row]:
    """A user's rows of one entity."""
    steps, at = [], table
    for name in table.shape.owner:
        steps.append((at, at.position[name]))
        at = state.world.program.entities[at.shape.fields[name].type.bare.name]
    rows = [row for row in state.accounts(user) if row.table is at]
    for at, position in reversed(steps):
        rows = [child for row in rows for child in state.select(at, position, row)]
    return sorted(rows, key=by_creation)


class _Index(NamedTuple):
    rows: dict[tuple[str, ...], list[Row]]
    readers: dict[Row, list[Row]]  # whose braces read this other row
    queried: set[Table]


class Matcher:
    """Evaluates phrases. Whole tables are indexed once, and patched for what a state changed."""

    def __init__(self, speech: Speech, untouched: State) -> None:
        self.speech, self.untouched = speech, untouched
        self.indexes: dict[Any, _Index | None] = {}

    def read(self, state: State, user: Row | None, form: Form, value: Any) -> Reading:
        run = Run(state, user, watch=1)
        values, reads = [], []

        def evaluate() -> None:
            for brace in form(value).braces:
                run.reads = []
                values.append(weigh(brace.value()))
                reads.append(run.reads)

        run.do(evaluate)
        return Reading(values, tuple(map(self.key, values)), reads)

    def key(self, value: Any) -> str:
        if isinstance(value, Row):
            return f"{value.table.name} {value.id}"
        return plain_text(self.speech.say(value, False, lambda row: getattr(row, "id", None)))

    def test(self, state: State, user: Row, form: Form, value: Any) -> Test:
        run = Run(state, user, watch=1)

        def evaluate() -> Test:
            phrase = form(value)
            holds, extreme = bool(phrase.when is None or phrase.when()), phrase.least or phrase.most
            return Test(holds, weigh(extreme()) if holds and extreme else None, run.reads)

        return run.do(evaluate)

    def fits(self, state: State, user: Row, form: Form, value: Any, keys: tuple[str, ...]) -> bool:
        try:
            return self.read(state, user, form, value).keys == keys
        except Stop:  # such as a brace that reads through None, where `when` would not hold
            return False

    def search(
        self,
        state: State,
        user: Row,
        form: Form,
        keys: tuple[str, ...],
        scope: Sequence[Any],
        phrase: Phrase,
    ) -> tuple[Any, list[Any]]:
        """The one value that the phrase finds, or None; and all that meet its braces and `when`."""
        tests = [
            (v, self.test(state, user, form, v))
            for v in scope
            if self.fits(state, user, form, v, keys)
        ]
        ranked = [(value, test.rank) for value, test in tests if test.holds]
        best = ranked
        if ranked and (phrase.least or phrase.most):
            try:
                extreme = (min if phrase.least else max)(rank for _, rank in ranked)
            except TypeError:
                if all(rank is not None for _, rank in ranked):
                    raise Crash("least= and most= take values that can be ordered") from None
                return None, []
            best = [(value, rank) for value, rank in ranked if rank == extreme]
        return best[0][0] if len(best) == 1 else None, [value for value, _ in ranked]

    def narrowed(
        self, state: State, table: Table, form: Form, name: Any, keys: tuple[str, ...]
    ) -> list[Row]:
        """The rows of a whole table that could have these keys. `name` identifies the form."""
        if name is None or len(state.world.rows[table]) <= _SMALL:
            return state.select(table)
        if name not in self.indexes:
            self.indexes[name] = self.index(table, form)
        index = self.indexes[name]
        if index is None or any(row.table in index.queried for row in state.changed):
            return state.select(table)
        rows = set(index.rows.get(keys, ()))
        for row in state.changed:
            rows.update(index.readers.get(row, ()), [row] * (row.table is table))
        return sorted((row for row in rows if state.values(row) is not None), key=by_creation)

    def index(self, table: Table, form: Form) -> _Index | None:
        index = _Index({}, {}, set())
        for row in self.untouched.select(table):
            try:
                reading = self.read(self.untouched, None, form, row)
            except Stop:  # it depends on the caller, or on a condition
                return None
            index.rows.setdefault(reading.keys, []).append(row)
            for read in (read for reads in reading.reads for read in reads):
                if isinstance(read, Query):
                    index.queried.add(read.table)
                elif read[0] is not row:
                    index.readers.setdefault(read[0], []).append(row)
        return index
