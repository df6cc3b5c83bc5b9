"""Entities, types and references, derived from a user's tables without a model."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import inflection

from envgen.data.cells import text_of
from envgen.data.kinds import Kind, Untyped, column_kind, is_empty
from envgen.data.sheet import Sheet, Unreadable, plain


@dataclass
class Column:
    name: str
    kind: Kind
    unique: bool = False
    options: list[str] = field(default_factory=list)
    target: "Derived | None" = None  # the entity that it refers to


@dataclass(eq=False)
class Derived:
    """The entity for one table. `key` is the column of its ids, unless they are to be made."""

    name: str
    stem: str
    sheet: Sheet
    key: str | None = None
    columns: list[Column] = field(default_factory=list)

    def cells(self, column: str) -> list[Any]:
        """A cell that cannot be read is left for loading to name."""
        cells = (line.cells.get(column) for line in self.sheet.lines)
        return [cell for cell in cells if not isinstance(cell, Unreadable)]

    def texts(self, column: str) -> set[str] | None:
        """A column's values as ids would be written, or None if they cannot be ids."""
        cells = [c for c in self.cells(column) if not is_empty(c, self.sheet) and c != ""]
        try:
            return {text_of(cell, self.sheet) for cell in cells}
        except ValueError:
            return None

    @property
    def key_by_name(self) -> str | None:
        names = {plain(name): name for name in self.sheet.names()}
        return names.get("id") or names.get(plain(self.name) + "id")


def derive(
    sheets: dict[str, Sheet], reserved: Collection[str], note: Callable[[str], object]
) -> list[Derived]:
    """An entity for each sheet. None gets a name that is `reserved`."""
    entities: list[Derived] = []
    for stem, sheet in sheets.items():
        taken = {*map(plain, reserved), *(plain(entity.name) for entity in entities)}
        entity = Derived(_class_name(stem, taken), stem, sheet)
        entity.key = entity.key_by_name or sheet.key()
        entities.append(entity)
    ids = {e: e.texts(e.key) or set() for e in entities if e.key}
    for entity in entities:
        for name in entity.sheet.names():
            if column := _column(entity, name, ids, note):
                entity.columns.append(column)
    targets = {column.target for entity in entities for column in entity.columns}
    for entity in entities:
        if not entity.key_by_name and entity not in targets:
            entity.key = None
        # An id that is also a reference, as in a table of profiles, stays as that reference.
        entity.columns = [
            column
            for column in entity.columns
            if column.name != entity.key or (column.target and plain(column.name) != "id")
        ]
    return entities


def _column(
    entity: Derived, name: str, ids: dict[Derived, set[str]], note: Callable[[str], object]
) -> Column | None:
    sheet, declared, cells = entity.sheet, entity.sheet.declared, entity.cells(name)
    try:
        if not plain(name):
            raise Untyped("its name has no letter or digit")
        kind = column_kind(cells, sheet, declared.types.get(name, "") if declared else "")
    except Untyped as error:
        note(f'{sheet.name}: "{name}" is left out, as {error}.')
        return None
    if kind.odd:
        note(f'{sheet.name}: "{name}" is read as text, as it holds {kind.odd[:40]!r}.')
    column = Column(name, kind)
    if declared:
        kind.optional |= not cells and name not in declared.required
        column.unique = name in declared.unique or [name] == declared.key
        column.options = declared.options.get(name, []) if kind.name == "str" else []
    # People identify themselves by an address, so it is unique wherever the rows allow that.
    texts = [cell for cell in cells if isinstance(cell, str) and not is_empty(cell, sheet)]
    if texts and all("@" in text for text in texts) and len(set(texts)) == len(texts):
        column.unique |= kind.name == "str"
    if kind.name in ("str", "int", "Decimal"):
        column.target = _target(entity, name, ids, note)
        kind.optional |= column.target is not None and "" in cells
    return column


def _target(
    entity: Derived, name: str, ids: dict[Derived, set[str]], note: Callable[[str], object]
) -> Derived | None:
    """The entity that a column refers to: as declared, or else as its name and values show."""
    where, declared, own = f'{entity.sheet.name}: "{name}"', entity.sheet.declared, plain(name)
    if declared and name in declared.links:
        table, column = declared.links[name]
        named = [
            other
            for other in ids
            if other.stem.casefold() == table.casefold()
            and (column or other.sheet.key() or "").casefold() == str(other.key).casefold()
        ]
        if not named:
            note(f"{where} stays a plain value, as it does not refer to the ids of a table in use.")
    elif name == entity.key_by_name:
        return None
    else:
        named = [
            other
            for other in ids
            if own.endswith(plain(other.name) + "id")
            or own in (plain(other.name), plain(other.name) + plain(str(other.key)))
            or (name == other.key != other.key_by_name and name != entity.key and own != "name")
        ]
        named = [other for other in named if (other, other.key) != (entity, name)]
        named.sort(key=lambda other: -len(other.name))
    values = entity.texts(name)
    if not named and values and name != entity.key and not all(map(str.isdigit, values)):
        # Ids with letters in them speak for themselves, whatever their column is called.
        fitting = [other for other in ids if values <= ids[other] and other.key_by_name]
        return fitting[0] if len(fitting) == 1 else None
    for other in named:
        if values is not None and values <= ids[other]:
            return other
    if (
        named
        and values is not None
        and (own.endswith("id") or (declared and name in declared.links))
    ):
        lost = len(values - ids[named[0]])
        note(f"{where} stays a plain value, as {named[0].stem} has no row for {lost:,} of its ids.")
    return None


def _words(name: str) -> list[str]:
    spaced = inflection.underscore(inflection.transliterate(unicodedata.normalize("NFKC", name)))
    return re.findall("[a-z0-9]+", spaced)


def _class_name(stem: str, taken: Collection[str]) -> str:
    *first, last = _words(stem) or ["table"]
    if last.endswith("s") or last in ("people", "children"):
        last = inflection.singularize(last) or last
    name = "".join(word.title() for word in [*first, last])[:50]
    name = name if name[0].isalpha() and not name.startswith("Sqlite") else f"Table{name}"
    options = (name, f"{name}Row", *(f"{name}{number}" for number in range(2, 1000)))
    return next(o for o in options if plain(o) not in taken and not keyword.iskeyword(o))


def field_name(column: str, taken: Collection[str], reference: bool = False) -> str:
    words = _words(column) or ["field"]
    name = "_".join(words[:-1] if reference and words[1:] and words[-1] == "id" else words)[:50]
    name = name if name[0].isalpha() else f"field_{name}"
    options = (name, f"{name}_", *(f"{name}_{number}" for number in range(2, 10_000)))
    return next(o for o in options if o not in taken and not keyword.iskeyword(o))
