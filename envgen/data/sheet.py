"""One entity's rows as a file has them, and how its names are matched to the blueprint's."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from envgen.errors import EnvgenError
from envgen.runtime.shapes import Field
from envgen.runtime.values import Table

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000


class Line(NamedTuple):
    """`place` is how a person finds it in the file, such as "row 7"."""

    place: str
    cells: dict[str, Any]


class Unreadable(NamedTuple):
    """A cell without a usable value. That matters only if its column is wanted."""

    cause: str


@dataclass
class Declared:
    """What a database says of a table."""

    types: dict[str, str]
    required: set[str]
    key: list[str]
    unique: set[str]
    links: dict[str, tuple[str, str | None]]  # to a table's column, or else to its key
    options: dict[str, list[str]]  # from `CHECK (column IN (...))`


@dataclass
class Sheet:
    name: str
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    grid: bool = False  # it cannot tell empty text from no value
    verbatim: bool = False  # a program stored its text, so spaces are meant
    points: bool = True  # its decimals have points, unless its values show otherwise
    columns: list[str] = field(default_factory=list)  # where the file has a header
    declared: Declared | None = None

    def add(self, place: str, cells: dict[str, Any]) -> None:
        if len(self.lines) >= MAX_ROWS:
            raise EnvgenError(f"{self.name} has more rows than the limit of {MAX_ROWS:,}.")
        self.lines.append(Line(place, cells))

    def names(self) -> list[str]:
        return self.columns or list(dict.fromkeys(n for line in self.lines for n in line.cells))

    def key(self) -> str | None:
        """The column that tells its rows apart: the primary key, or else the first if it does."""
        if self.declared and self.declared.key:
            return self.declared.key[0] if len(self.declared.key) == 1 else None
        first = next(iter(self.names()), "")
        cells = [line.cells.get(first) for line in self.lines]
        whole = all(type(cell) in (str, int) and cell != "" for cell in cells)
        return first if first and whole and len(set(cells)) == len(cells) else None


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def spellings(field: Field) -> list[str]:
    """A description is a last resort, for a column whose name no field can have."""
    return list(
        dict.fromkeys(filter(None, map(plain, [field.wire, field.name, field.description])))
    )


def id_spellings(table: Table) -> list[str]:
    taken = {name for field in table.fields for name in spellings(field)}
    return ["id", *({plain(table.name) + "id"} - taken)]


def headings(table: Table) -> set[str]:
    return {*id_spellings(table), *(name for field in table.fields for name in spellings(field))}


def table_among(table: Table, names: Iterable[str]) -> list[str]:
    """The names that stand for an entity: its docstring, its own name or, last, its plural."""
    own, names = plain(table.name), list(names)
    plurals = (own + "s", own + "es", own.removesuffix("y") + "ies")
    return (
        [name for name in names if name and name == table.shape.description]
        or [name for name in names if plain(name) == own]
        or [name for name in names if plain(name) in plurals]
    )
