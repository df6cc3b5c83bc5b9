"""A mention as a query: which rows does a phrase fit?"""

from collections.abc import Callable, Container, Sequence
from typing import Any, NamedTuple, TypeVar

from envgen.engine.phrases import Phrase
from envgen.engine.state import State
from envgen.grading.canonical import plain_text
from envgen.runtime.guards import weigh
from envgen.runtime.run import Query, Read, Run
from envgen.runtime.state import by_creation
from envgen.runtime.stops import Crash, Stop
from envgen.runtime.values import Row, Table
from envgen.tasks.wording.values import ValueFormatter

T = TypeVar("T")
_REMEMBERED = 50_000
_SMALL = 12  # a table of this size is quicker to scan than to index


class Listed(NamedTuple):
    """One phrase of a list, as a form. A `lasting` list is a method, and depends on no draw."""

    listing: Callable[[Any], Sequence[Phrase]]
    at: int
    lasting: bool

    def __call__(self, value: Any) -> Phrase:
        return self.listing(value)[self.at]


Form = Listed | Callable[[Any], Phrase]  # one phrase, as it applies to a given row or record


def changes(state: State, rows: Container[Row], tables: Container[Table]) -> bool:
    """Whether a state differs from its world in any of these rows or tables."""
    for row in state.changed:  # noqa: SIM110 (a generator takes twice as long)
        if row in rows or row.table in tables:
            return True
    return False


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


class _Index(NamedTuple):
    rows: dict[tuple[str, ...], list[Row]]
    readers: dict[Row, list[Row]]  # whose braces read this other row
    queried: set[Table]


class Matcher:
    """Evaluates phrases. Whole tables are indexed once, and patched for what a state changed."""

    def __init__(self, formatter: ValueFormatter, untouched: State) -> None:
        self.formatter, self.untouched = formatter, untouched
        self.indexes: dict[Any, _Index | None] = {}
        self.memo: dict[Any, tuple[Any, tuple[Row, ...], tuple[Table, ...]]] = {}
        program = untouched.world.program
        methods = [
            node for shape in program.blueprint.shapes.values() for node in shape.methods.values()
        ]
        self.personal = any(
            "caller" in program.analysis.of(node.body, node).names for node in methods
        )

    def read(self, state: State, user: Row | None, form: Form, value: Any) -> Reading:
        return self.recall(self._read, state, user, form, value)

    def test(self, state: State, user: Row, form: Form, value: Any) -> Test:
        return self.recall(self._test, state, user, form, value)

    def recall(
        self,
        work: Callable[[Run, Form, Any], T],
        state: State,
        user: Row | None,
        form: Form,
        value: Any,
    ) -> T:
        """Works a result out, unless it was once for a state that agrees on all that it read."""
        name = None
        if (
            isinstance(form, Listed)
            and form.lasting
            and isinstance(value, Row)
            and value.seq < state.world.size
        ):
            name = work.__name__, form, value, user if self.personal else None
            kept = self.memo.get(name)
            if kept is not None and not (state.changed and changes(state, kept[1], kept[2])):
                found: T = kept[0]
                return found
        run = Run(state, user, watch=1)
        found = run.do(work, run, form, value)
        if name is not None:
            rows = {read[0] for read in run.reads if not isinstance(read, Query)}
            tables = {read.table for read in run.reads if isinstance(read, Query)}
            if not changes(state, rows, tables):
                if len(self.memo) >= _REMEMBERED:
                    self.memo.clear()
                self.memo[name] = found, tuple(rows), tuple(tables)
        return found

    def _read(self, run: Run, form: Form, value: Any) -> Reading:
        values, reads = [], []
        for brace in form(value).braces:
            start = len(run.reads)
            values.append(weigh(brace.value()))
            reads.append(run.reads[start:])
        return Reading(values, tuple(map(self.key, values)), reads)

    def _test(self, run: Run, form: Form, value: Any) -> Test:
        phrase = form(value)
        holds, extreme = bool(phrase.when is None or phrase.when()), phrase.least or phrase.most
        return Test(holds, weigh(extreme()) if holds and extreme else None, run.reads)

    def key(self, value: Any) -> str:
        if isinstance(value, Row):
            return f"{value.table.name} {value.id}"
        return plain_text(self.formatter.say(value, False, lambda row: getattr(row, "id", None)))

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
            rows.update(index.readers.get(row, ()))
            if row.table is table:
                rows.add(row)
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
