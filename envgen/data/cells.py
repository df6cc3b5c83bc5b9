"""From what a cell holds to a field's value."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

from envgen.data.dates import SERIAL, date_readings
from envgen.data.documents import decode
from envgen.data.numbers import POINT, number_readings
from envgen.data.sheet import Sheet, Unreadable, plain, spellings
from envgen.engine.state import World
from envgen.errors import suggest
from envgen.runtime.shapes import Field, Type
from envgen.runtime.values import FrozenDict, FrozenList, Row, Table, Values, is_storable
from envgen.runtime.wire import CENT, MAX_AMOUNT, codec

T = TypeVar("T")
_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0"), False
)
_NULLS = ("", "NULL", "\\N")
_FLOAT_NOISE = Decimal("1e-7")
_TOO_LONG = "is too long a number to have kept its digits. Store it as text"


class BadCell(Exception):
    """`path` leads from the column to the value at fault."""

    def __init__(self, cause: str, *path: str) -> None:
        super().__init__(cause)
        self.path = path


def text_of(value: Any, sheet: Sheet) -> str:
    """Raises ValueError where the text that was meant has been lost."""
    if isinstance(value, str):
        if sheet.grid and re.fullmatch(r"\d([.,]\d+)?E\+\d\d", value):
            raise ValueError("has lost its digits to a spreadsheet. Format the column as text")
        if sheet.verbatim:
            return value
        return re.sub("[\xa0\u202f]", " ", unicodedata.normalize("NFC", value)).strip()
    if type(value) in (int, float, Decimal) and (number := Decimal(str(value))).is_finite():
        if abs(number.adjusted()) >= (15 if sheet.grid or type(value) is float else 100):
            raise ValueError(_TOO_LONG)
        return str(int(number)) if number == int(number) else f"{number:f}"
    raise ValueError("is not text. Store the column as text")


class Cells:
    """Reads the values of one sheet.

    A value such as 01/02/2026 or 1,234 is read as the other values of its column show. So the
    first pass only notes in `unsettled` that there is one, and a second pass is `strict`.
    """

    def __init__(self, world: World, sheet: Sheet, read_as: Collection[str]) -> None:
        self.world = world
        self.program = world.program
        self.sheet = sheet
        self.read_as = read_as
        self.strict = False
        self.unsettled = False
        self.shown: dict[Field, dict[str, str]] = {}  # a value that proves each style
        self.offsets: dict[Field, timedelta | None] = {}
        self.layouts: dict[tuple[Table, tuple[str, ...]], list[Any]] = {}

    def fields(self, table: Table, cells: Mapping[str, Any]) -> Values:
        values = []
        for field, source in zip(table.fields, self.layout(table, tuple(cells)), strict=True):
            try:
                if isinstance(source, dict):  # a record that is spread over columns
                    inner = {name: cells[column] for name, column in source.items()}
                    blank = all(cell == "" or self.is_null(cell) for cell in inner.values())
                    values.append(self.field(field, None if blank else inner))
                elif source is not None:
                    values.append(self.field(field, cells[source]))
                elif field.default is not None:
                    values.append(self.program.default(field))
                elif field.type.kind == "optional":
                    values.append(None)
                else:
                    raise BadCell(f"it is missing, and {table.name} needs it. Add it")
            except BadCell as bad:
                column = source if isinstance(source, str) else field.wire
                raise BadCell(str(bad), column, *bad.path) from None
        return tuple(values)

    def layout(self, table: Table, columns: tuple[str, ...]) -> list[Any]:
        """For each field its column, the columns of its record's fields, or None."""
        if (table, columns) not in self.layouts:
            self.layouts[table, columns] = [self.source(field, columns) for field in table.fields]
        return self.layouts[table, columns]

    def source(self, field: Field, columns: tuple[str, ...], prefix: str = "") -> Any:
        if field.wire in columns and not prefix:
            return field.wire
        for name in spellings(field):
            found = [column for column in columns if plain(column) == prefix + name]
            if len(found) > 1:
                raise BadCell(f'"{found[1]}" is the same name. Remove or rename one', found[0])
            if found:
                return found[0]
        if field.type.bare.kind != "record" or prefix:
            return None
        inner = self.program.tables[field.type.bare.name].fields
        spread = {f.wire: self.source(f, columns, plain(field.wire)) for f in inner}
        return {name: column for name, column in spread.items() if column} or None

    def is_null(self, cell: Any) -> bool:
        return cell is None or (self.sheet.grid and cell in _NULLS)

    def field(self, field: Field, cell: Any) -> Any:
        empty = self.is_null(cell) and (not cell or cell not in field.type.values)
        if empty and field.default is not None and field.type.kind != "optional":
            return self.program.default(field)
        return self.value(field, field.type, cell)

    def value(self, field: Field, type: Type, cell: Any) -> Any:
        if isinstance(cell, Unreadable):
            raise BadCell(f"it {cell.cause}")
        textual = type.bare.kind in ("str", "Note") or cell in type.bare.values
        if type.kind == "optional":
            if cell is None or (cell in _NULLS and (self.sheet.grid or not textual)):
                return None
            type = type.item
        if type.kind in ("list", "dict") and self.no_items(type, cell):
            return FrozenList() if type.kind == "list" else FrozenDict()
        if cell is None or (cell == "" and not textual):
            raise BadCell(f"it is empty, and needs a value ({type}). Fill it in")
        try:
            return self.convert(field, type, cell)
        except ValueError as error:
            shown = repr(cell) if isinstance(cell, str) else str(cell)
            raise BadCell(f"{shown[:80]}{'...' * (len(shown) > 80)} {error}") from None

    def no_items(self, type: Type, cell: Any) -> bool:
        return cell == "" or (self.sheet.grid and cell in _NULLS and cell not in type.item.values)

    def convert(self, field: Field, type: Type, cell: Any) -> Any:
        match type.kind:
            case "str" | "Note":
                return codec(type, self.program).store(text_of(cell, self.sheet))
            case "int" | "Decimal" | "Money":
                return codec(type, self.program).store(self.number(field, type.kind, cell))
            case "date" | "datetime":
                return self.moment(field, type.kind, cell)
            case "bool":
                if (flag := _FLAGS.get(str(cell).strip().lower().removesuffix(".0"))) is None:
                    raise ValueError("is not true or false. Write true, false, yes, no, 1 or 0")
                return flag
            case "Literal":
                return self.option(type, cell)
            case "entity":
                return self.row(self.program.entities[type.name], text_of(cell, self.sheet))
            case "list":
                items = enumerate(self.items(type, cell), 1)
                return FrozenList(self.inside(field, type, f"item {n}", v) for n, v in items)
        if not isinstance(cell := _decoded(cell), dict):
            raise ValueError('is not a JSON object. Write {"name": value, ...}')
        if type.kind == "dict":
            if not all(map(is_storable, cell)):
                raise ValueError("has a key that is not plain text. Correct it")
            return FrozenDict({key: self.inside(field, type, key, v) for key, v in cell.items()})
        table = self.program.tables[type.name]
        return table.cls(self.fields(table, cell))

    def inside(self, field: Field, type: Type, step: str, cell: Any) -> Any:
        try:
            return self.value(field, type.item, cell)
        except BadCell as bad:
            raise BadCell(str(bad), step, *bad.path) from None

    def items(self, type: Type, cell: Any) -> list[Any]:
        if not isinstance(cell, str) or cell.lstrip().startswith(("[", "{")):
            cell = _decoded(cell)
            return cell if isinstance(cell, list) else [cell]
        parts = [part.strip() for part in re.split("[,;|\n]", cell)]
        # Ids and options are checked one by one, so a wrong split cannot go unnoticed.
        if len(parts) > 1 and type.item.kind not in ("entity", "Literal"):
            raise ValueError('may be one item or several. Write a JSON list, such as ["a", "b"]')
        return [cell] if cell in type.item.values else parts

    def option(self, type: Type, cell: Any) -> Any:
        def loose(text: str) -> str:
            return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", text.strip().casefold())

        text = str(cell) if isinstance(cell, bool) else text_of(cell, self.sheet)
        found = [v for v in type.values if v == cell or str(v) == text]
        found = found or [v for v in type.values if loose(str(v)) == loose(text)]
        if len(found) != 1:
            hint = suggest(text, map(str, type.values))
            raise ValueError(f"is not one of this field's values. {hint}")
        return found[0]

    def row(self, table: Table, id: str) -> Row:
        rows = self.world.rows[table]
        if id in rows:
            return rows[id]
        hint = "Add that row, or correct the id"
        for other in islice(rows, 100_000):
            if plain(other).lstrip("0") == plain(id.removesuffix(".0")).lstrip("0"):
                hint = f'Did you mean "{other}"? Ids are text, and their zeros and case count'
        raise ValueError(f"is not the id of any {table.name}. {hint}")

    def number(self, field: Field, kind: str, cell: Any) -> Decimal | int:
        if isinstance(cell, str):
            readings = number_readings(cell.strip(), self.program.service.currency)
            # Three decimals are ordinary in a Decimal, and in nothing else.
            usual = POINT if kind == "Decimal" and self.sheet.points and "." in cell else None
            number = self.settle(field, cell, readings, usual)
            if len(set(readings.values())) > 1 and not self.strict:
                return 0
        elif type(cell) in (int, float, Decimal):
            number = Decimal(f"{cell:.15g}" if type(cell) is float else cell)
        else:
            raise ValueError("is not a number. Write one such as 1234.50")
        limit = 2**63 if kind == "int" else MAX_AMOUNT
        if not number.is_finite() or number.copy_abs() >= limit:
            raise ValueError(f"is not a number below {limit:,}. Correct it")
        if type(cell) is float and number.adjusted() >= 15:
            raise ValueError(_TOO_LONG)
        if kind == "Money" and abs(number - number.quantize(CENT)) > _FLOAT_NOISE:
            raise ValueError("has a fraction of a cent. Round it, or make the field a Decimal")
        if kind == "int" and number != int(number):
            raise ValueError("is not a whole number. Round it, or make the field a Decimal")
        return int(number) if kind == "int" else number

    def moment(self, field: Field, kind: str, cell: Any) -> date:
        if isinstance(cell, str):
            moment = self.settle(field, cell, date_readings(cell), None)
        elif isinstance(cell, date):
            moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        else:
            raise ValueError(SERIAL if type(cell) in (int, float, Decimal) else "is not a date")
        if self.offsets.setdefault(field, moment.utcoffset()) != moment.utcoffset():
            raise ValueError(
                "is in another time zone than the values above it. Write them all in the "
                "service's local time, with no offset"
            )
        if kind == "date" and moment.time() != time():
            raise ValueError("has a time of day. Remove it, or make the field a datetime")
        return moment.date() if kind == "date" else moment.replace(tzinfo=None)

    def settle(self, field: Field, text: str, readings: dict[str, T], usual: str | None) -> T:
        shown, first = self.shown.setdefault(field, {}), next(iter(readings.values()))
        if len(readings) == 1:
            shown.setdefault(next(iter(readings)), text)
        if len(set(readings.values())) == 1:
            return first
        if not self.strict:
            self.unsettled = True
            return first
        options = " or ".join(str(r).removesuffix(" 00:00:00") for r in readings.values())
        if len(shown) > 1:
            one, other = shown.values()
            raise ValueError(
                f"may be {options}, since the column has both {one!r} and {other!r}. Write all "
                "its values one way"
            )
        styles = [*shown, *(style for style in readings if style in self.read_as)]
        if usual and not any(
            readings.keys() - {usual} & seen.keys() for seen in self.shown.values()
        ):
            styles.append(usual)
        if not styles:
            flags = " or ".join(f"--read-as {style}" for style in readings)
            raise ValueError(f"may be {options}. Say which with {flags}")
        return readings[styles[0]]


def _decoded(cell: Any) -> Any:
    try:
        return decode(cell) if isinstance(cell, str) else cell
    except ValueError as error:
        raise ValueError(
            f"is not JSON ({error}). Use double quotes around names and text"
        ) from None
