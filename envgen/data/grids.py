"""Tables in CSV and xlsx files, under whatever stands above and around them."""

import csv
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from envgen.data.sheet import MAX_BYTES, Sheet, Unreadable, headings, plain, table_among
from envgen.errors import EnvgenError
from envgen.plural import counted
from envgen.runtime.values import Table

Rows = Iterator[tuple[int, list[Any]]]
_HEADER_WITHIN = 50
_TOTAL = re.compile(r"(grand |sub ?)?(totals?|sum|summe|gesamt|totaal|totale):?", re.IGNORECASE)
_SHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!|#{3,})")
# openpyxl has no error of its own, and lets out whatever a damaged part causes.
_DAMAGED = (
    zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, SyntaxError,
    ArithmeticError, AttributeError, LookupError, TypeError, ValueError,
)  # fmt: skip


def read_csv(name: str, text: str, table: Table | None) -> Sheet:
    """Without a `table`, the header is known by its looks alone."""

    def fit(separator: str) -> tuple[int, int]:
        top: list[tuple[int, list[Any]]] = []
        with suppress(EnvgenError):  # the wrong separator makes quotes look broken
            top.extend(islice(_csv_rows(name, text, separator), _HEADER_WITHIN))
        names, at = _header(top, table)
        if table or names < 2:
            return 0, names
        return sum(len(row) == len(top[at][1]) for _, row in top[at:]), names

    separator = max(",;\t|", key=fit)
    sheet = Sheet(name, grid=True, points=separator == ",")
    _fill(sheet, _csv_rows(name, text, separator), table, ragged=False)
    return sheet


def _csv_rows(name: str, text: str, separator: str) -> Rows:
    lines = (line[0] for line in re.finditer(".*\n|.+", text))  # StringIO would copy it fourfold
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            yield number, [_csv_cell(cell) for cell in row]
    except csv.Error as error:
        raise EnvgenError(
            f"{name}, row {number + 1}: this is not CSV ({error}). Look for a quote that is not "
            'closed; a quote inside quotes is written "".'
        ) from None


def _csv_cell(cell: str) -> Any:
    cell = cell.strip()
    if _SHEET_ERROR.fullmatch(cell):
        return Unreadable(f"holds the spreadsheet error {cell}. Put the value there")
    # ="007" is how exports keep a spreadsheet from dropping zeros.
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else cell


def read_xlsx(path: Path, table: Table | None) -> Sheet:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise EnvgenError(f"{path} unpacks to more than the limit of {MAX_BYTES:,} bytes.")
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and extensions
            path.open("rb") as first,
            path.open("rb") as second,
            closing(load_workbook(first, read_only=True, data_only=True)) as values,
            closing(load_workbook(second, read_only=True)) as formulas,
        ):
            fits = {
                page.title: _header(islice(_xlsx_rows(page, page), _HEADER_WITHIN), table)[0]
                for page in values.worksheets
            }
            best = [title for title, fit in fits.items() if fit == max(fits.values())]
            if table is None:
                best = [title for title in fits if plain(title) == plain(path.stem)] or best
            elif len(best := table_among(table, best) or best) > 1 and fits[best[0]]:
                raise EnvgenError(
                    f'{path}: the sheets "{best[0]}" and "{best[1]}" both look like {table.name} '
                    f'rows. Name the right one "{table.shape.table}".'
                )
            name = f'{path}, sheet "{best[0]}"' if len(fits) > 1 else str(path)
            sheet = Sheet(name, grid=True, points=False)
            if table is None and len(fits) > 1:
                sheet.notes.append(f"{name} is read, and the workbook's other sheets are not.")
            _fill(sheet, _xlsx_rows(values[best[0]], formulas[best[0]]), table, ragged=True)
            return sheet
    except _DAMAGED as error:
        raise EnvgenError(
            f"{path} cannot be read as a workbook ({error}). Save it again as .xlsx, with no "
            "password."
        ) from None


def _xlsx_rows(values: Any, formulas: Any) -> Rows:
    values.reset_dimensions()  # some programs store a wrong size
    formulas.reset_dimensions()
    for number, pair in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        yield number, [_xlsx_cell(*cells) for cells in zip(*pair, strict=True)]


def _xlsx_cell(cell: Any, formula: Any) -> Any:
    value = cell.value
    if value is None:
        if formula.data_type == "f" and cell.data_type != "str":
            return Unreadable(
                "holds a formula with no saved result. Open the workbook and save it again"
            )
        return ""
    if cell.data_type == "e":
        return Unreadable(f"holds the spreadsheet error {value}. Put the value there")
    if type(value) is int and value >= 0 and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    if not isinstance(value, str):
        return value
    # A workbook spells a carriage return `_x000D_`, and openpyxl leaves that to its caller.
    text = re.sub("_x00[01][0-9A-Fa-f]_", lambda code: chr(int(code[0][2:6], 16)), value)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _header(rows: Iterable[tuple[int, list[Any]]], table: Table | None) -> tuple[int, int]:
    """How many known names the likeliest header has, and its position."""
    known = headings(table) if table else set()

    def fit(row: list[Any]) -> int:
        if table:
            return len({plain(cell) for cell in row if isinstance(cell, str)} & known)
        return len([cell for cell in row if not _is_figure(cell)])

    fits = [fit(row) for _, row in rows] or [0]
    return max(fits), fits.index(max(fits))


def _fill(sheet: Sheet, rows: Rows, table: Table | None, ragged: bool) -> None:
    top = list(islice(rows, _HEADER_WITHIN))
    fit, at = _header(top, table)
    # A row of data that was taken for a header would be shown to a model as the names of columns.
    if not fit or (table is None and any(map(_is_value, top[at][1]))):
        wanted = (
            ", ".join(["id", *(f.wire for f in table.fields)])
            if table
            else "of its columns, in words"
        )
        cause = "has no header" if any(any(row) for _, row in top) else "is empty"
        raise EnvgenError(f"{sheet.name} {cause}. It needs a row with the names {wanted}.")
    other_fit, other = _header(top[:at], table)
    if other_fit > 1 and any(any(row) for _, row in top[other + 1 : at]):
        sheet.notes.append(
            f"{sheet.name}, rows {top[other][0]} to {top[at - 1][0]}: left out, as another table "
            f"above the header in row {top[at][0]}."
        )
    header = [str(cell) for cell in top[at][1]]
    while not header[-1]:
        header.pop()
    sheet.columns = [name for name in header if name]
    known = headings(table) if table else set(map(plain, sheet.columns))
    fields = table.fields if table else ()
    spread = tuple(plain(field.wire) for field in fields if field.type.bare.kind == "record")
    named = [
        name for name in header if name and (plain(name) in known or plain(name).startswith(spread))
    ]
    if twice := next((name for name in named if named.count(name) > 1), None):
        raise EnvgenError(f'{sheet.name} has two columns called "{twice}". Remove or rename one.')
    unnamed, noted = [column for column, name in enumerate(header) if not name], False
    for number, row in chain(top[at + 1 :], rows):
        filled = [cell for cell in row if cell != ""]
        if not filled or row[: len(header)] == header:
            continue
        if _TOTAL.fullmatch(str(filled[0])) and all(map(_is_figure, filled[1:])):
            sheet.notes.append(f"{sheet.name}, row {number}: left out, as a row of totals.")
            continue
        extra = any(cell != "" for cell in row[len(header) :])
        if not ragged and (extra or len(row) < len(header)):
            raise EnvgenError(
                f"{sheet.name}, row {number}: it has {counted(len(row), 'cell')}, and "
                f"the header has {len(header)}. Put quotes around a value that holds the "
                "separator, and remove lines that are not data."
            )
        padded = row + [""] * (len(header) - len(row))
        if not noted and (extra or any(padded[column] != "" for column in unnamed)):
            noted = True
            sheet.notes.append(
                f"{sheet.name}, row {number}: values with no name above them are left out, here "
                "and below."
            )
        sheet.add(f"row {number}", {n: c for n, c in zip(header, padded, strict=False) if n})


def _is_value(cell: Any) -> bool:
    return cell != "" and (_is_figure(cell) or bool(re.search(r"\w@\w", cell))) and cell != "#"


def _is_figure(cell: Any) -> bool:
    return not isinstance(cell, str) or not any(map(str.isalpha, cell))
