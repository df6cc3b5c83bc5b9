"""A world from the user's own files, in place of `@world`."""

from collections.abc import Callable, Collection
from difflib import get_close_matches
from pathlib import Path

from envgen.data.cells import BadCell, Cells, text_of
from envgen.data.dates import DAY_FIRST, MONTH_FIRST
from envgen.data.numbers import COMMA, POINT
from envgen.data.sheet import Line, Sheet, Unreadable, id_spellings, plain, spellings
from envgen.data.sources import read_sheets
from envgen.engine.program import Program
from envgen.engine.state import State, World
from envgen.errors import EnvgenError, UsageError
from envgen.runtime.ids import candidate_id
from envgen.runtime.integrity import check_world
from envgen.runtime.run import Run
from envgen.runtime.stops import Stop
from envgen.runtime.values import Record, Row, Table, is_storable, parts
from envgen.runtime.wire import shown

MAX_ID = 200


def load_world(
    program: Program,
    path: Path,
    seed: int,
    read_as: Collection[str] = (),
    note: Callable[[str], object] = lambda text: None,
) -> World:
    """Raises `EnvgenError` with the file, row and column of the first fault.

    `read_as` settles the dates and numbers that their columns leave open. `note` is told of all
    that is left out or filled in.
    """
    for pair in ((DAY_FIRST, MONTH_FIRST), (POINT, COMMA)):
        if set(pair) <= set(read_as):
            raise UsageError(f"--read-as takes {pair[0]} or {pair[1]}, not both.")
    world = World(program, seed)
    # A blueprint with no @world was written for such data, so what its tools add may be new to it.
    made = {name for tool in program.tools for name in program.analysis.total(tool).creates}
    optional = () if program.blueprint.world else made
    # One with a @world may have gained entities since the data was written for it.
    tables = list(program.entities.values())
    spare = [t for t in tables if t is not program.user] if program.blueprint.world else []
    sheets = read_sheets(path, tables, optional, spare)
    if not sheets[program.user].lines:
        raise EnvgenError(f"{sheets[program.user].name} has no rows, and tasks need users.")
    ids = {table: _id_names(table, sheets) for table in sheets}
    rows = {table: _add_rows(world, table, sheet, ids[table]) for table, sheet in sheets.items()}
    for table, sheet in sheets.items():
        cells = Cells(world, sheet, read_as)
        _fill(cells, rows[table])
        if cells.unsettled:
            cells.strict = True
            _fill(cells, rows[table])
        for text in [*sheet.notes, *_column_notes(cells, table, ids[table])]:
            note(text)
        _check_unique(table, sheet, rows[table])
    state = State(world)
    for table, sheet in sheets.items():
        for row, line in rows[table].items():
            _check_invariants(state, row, f"{sheet.name}, {line.place}")
    try:
        check_world(state)
    except Stop as stop:
        raise EnvgenError(f"{path} does not fit the blueprint: {stop}") from None
    return world


def _id_names(table: Table, sheets: dict[Table, Sheet]) -> list[str]:
    """The plain names that the column of ids may have. With none, the rows get ids of ours."""
    names, sheet = id_spellings(table), sheets[table]
    if not sheet.lines or not set(names).isdisjoint(map(plain, sheet.names())):
        return names
    referred = any(
        plain(column).startswith(tuple(spellings(holder.fields[position])))
        for holder, position in table.referrers
        for column in sheets[holder].names()
    )
    if (key := sheet.key()) and (referred or (sheet.declared and sheet.declared.key)):
        sheet.notes.append(f'{sheet.name} has no "id", so "{key}" is taken for it.')
        return [plain(key)]
    return names if referred else []


def _add_rows(world: World, table: Table, sheet: Sheet, names: list[str]) -> dict[Row, Line]:
    """Every row gets its id before any is filled, since references may point forwards."""
    rows: dict[Row, Line] = {}
    if not names:
        return _with_new_ids(world, table, sheet)
    for line in sheet.lines:
        where = f"{sheet.name}, {line.place}"
        column = _id_column(names, line.cells)
        if column is None:
            raise EnvgenError(f'{where}: there is no "id". Add a column with that name.')
        where, cell = f'{where}, column "{column}"', line.cells[column]
        if isinstance(cell, Unreadable):
            raise EnvgenError(f"{where}: it {cell.cause}.")
        try:
            id = "" if cell is None else text_of(cell, sheet)
        except ValueError as error:
            raise EnvgenError(f"{where}: {str(cell)[:80]} {error}.") from None
        if not id.strip():
            raise EnvgenError(f"{where}: it is empty. Give it an id, or remove a row of no data.")
        if len(id) > MAX_ID or not is_storable(id):
            raise EnvgenError(f"{where}: an id is plain text of at most {MAX_ID} characters.")
        if id in world.rows[table]:
            first = rows[world.rows[table][id]].place
            raise EnvgenError(f'{where}: "{id}" is also the id in {first}. Ids must differ.')
        rows[world.add(table, id, ())] = line
    return rows


def _id_column(names: list[str], columns: Collection[str]) -> str | None:
    return next((column for name in names for column in columns if plain(column) == name), None)


def _with_new_ids(world: World, table: Table, sheet: Sheet) -> dict[Row, Line]:
    """For a table that nothing refers to, such as a link table."""
    rows, pattern = {}, table.shape.pattern or ""
    ids = (candidate_id(pattern, "data", table.name, n) for n in range(4 * len(sheet.lines) + 100))
    for line in sheet.lines:
        id = next((id for id in ids if id not in world.rows[table]), None)
        if id is None:
            raise EnvgenError(
                f'{sheet.name} has no "id", and the pattern "{pattern}" of {table.name} has too '
                f"few for {len(sheet.lines):,} rows. Add a column of ids, or lengthen the pattern."
            )
        rows[world.add(table, id, ())] = line
    sheet.notes.append(f'{sheet.name} has no "id", so its rows are given ids.')
    return rows


def _fill(cells: Cells, rows: dict[Row, Line]) -> None:
    for row, line in rows.items():
        try:
            row.base = cells.fields(row.table, line.cells)
        except BadCell as bad:
            column, *inner = bad.path
            where = ", ".join([cells.sheet.name, line.place, f'column "{column}"', *inner])
            raise EnvgenError(f"{where}: {bad}{'.' * (str(bad)[-1] not in '.?')}") from None


def _column_notes(cells: Cells, entity: Table, ids: list[str]) -> list[str]:
    """Refuses a column that looks like a misspelt field, whose default would hide the loss."""
    notes: dict[str, None] = {}
    for (table, columns), sources in cells.layouts.items():
        used = {c for s in sources for c in (s.values() if isinstance(s, dict) else [s])}
        id = _id_column(ids, columns) if table is entity else None
        unused = {plain(c): c for c in columns if c not in used and c != id}
        for field, source in zip(table.fields, sources, strict=True):
            if source is not None:
                continue
            if close := get_close_matches(plain(field.name), unused, 1, 0.8):
                raise EnvgenError(
                    f'{cells.sheet.name} has "{unused[close[0]]}" and no "{field.wire}". Rename '
                    f'it, or add "{field.wire}" if they are different things.'
                )
            notes[f'{cells.sheet.name}: where "{field.wire}" is missing, it has its default.'] = (
                None
            )
        for column in unused.values():
            notes[f'{cells.sheet.name}: "{column}" is no field of {table.name}; left out.'] = None
    return list(notes)[:20]


def _check_unique(table: Table, sheet: Sheet, rows: dict[Row, Line]) -> None:
    for position in table.unique:
        seen: dict[object, Line] = {}
        for row, line in rows.items():
            value = row.base[position]
            if value is not None and seen.setdefault(value, line) is not line:
                raise EnvgenError(
                    f'{sheet.name}, {line.place}, column "{table.fields[position].wire}": '
                    f'"{shown(value)}" is also in {seen[value].place}, and the field is unique. '
                    "Change one."
                )


def _check_invariants(state: State, row: Row, where: str) -> None:
    checked: list[Record | Row] = [part for part in parts(row.base) if isinstance(part, Record)]
    for value in [*checked, row]:
        if valid := value.table.methods.get("valid"):
            try:
                if Run(state).do(valid, value):
                    continue
                cause = "is false"
            except Stop as stop:
                cause = f"fails ({stop})"
            source = state.world.program.blueprint.filename
            raise EnvgenError(
                f"{where}: {value.table.name}.valid() {cause} for {value!r:.200} ({source}:"
                f"{value.table.shape.methods['valid'].lineno}). Correct the row or the invariant."
            )
