"""Reading a value that is given alone, in any spelling that has one meaning."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.grading.answers import read_strictly
from envgen.grading.canonical import is_note, tidy
from envgen.grading.reading.local import localised, words_in
from envgen.grading.reading.names import Phrases, id_shapes, is_stored, rows_by_id, rows_by_name
from envgen.grading.reading.quantities import SCALES, Number, quantities
from envgen.languages.language import Language
from envgen.runtime.caching import owned_cache
from envgen.runtime.shapes import Field, Type
from envgen.runtime.values import Row

NONE = {"", "none", "null", "nothing", "n/a", "nobody", "no one", "[]"}
_HEDGES = {
    "or", "not", "no", "never", "except", "about", "around", "approx", "approximately",
    "roughly", "nearly", "almost", "least", "most", "than", "over", "under", "between", "maybe",
    "perhaps", "up", "plus", "overdrawn",
} | SCALES  # fmt: skip
_BOUNDS = re.compile(r"[<>~\u2264\u2265\u00b1?]|\d ?\+")
_SEPARATOR = re.compile(r"[\n;\u3001]|,(?!\d{3}(?!\d)| [12]\d{3}(?!\d))| and ")
_BULLET = re.compile(r"^\s*(?:[-*\u2022]|\d{1,3}[.)])\s+|^\u30fb")


def loose(name: object) -> str:
    """A key or an option, without regard to case, markup or what parts its words."""
    return "".join(re.findall(r"[^\W_]+", tidy(str(name))))


def key_of(language: Language, field: Field) -> str:
    """What a part of a record is called in an answer."""
    labelled = field.label and "{" not in field.label and not language.english
    return field.label if labelled else field.name.replace("_", " ")


class Reader:
    """`told` is what the user has said: repeating a name from it shows no knowledge of a row."""

    def __init__(self, state: State, user: Row | None, told: str = "") -> None:
        self.state, self.user, self.told = state, user, told
        self.program = state.world.program
        self.language = self.program.language
        self.any_year = False  # a date with no year is one of this year

    def words(self, text: str) -> list[str]:
        """The letters of an id are none: OR-1234 is no hedge, and 1234K no thousands."""
        ids = id_shapes(self.program)
        return words_in(self.language, ids.sub(" ", text) if ids else text)

    def numbers(self, text: str) -> list[Number]:
        text, program = localised(self.language, text), self.program
        return quantities(text, self.state.now.date(), tidy(program.service.currency)).numbers

    def is_none(self, text: str) -> bool:
        """Whether a tidy text says just that."""
        text = text.strip(" .\u3002")
        return text in NONE or bool(self.language.meanings["none"].fullmatch(text))

    def read(self, wanted: Type, value: Any) -> Any:
        """The value as `read_strictly` takes it. Raises ValueError unless it has one reading."""
        kind = wanted.kind
        if kind == "optional":
            if value is None or (isinstance(value, str) and self.is_none(tidy(value))):
                return None
            return self.read(wanted.item, value)
        if kind in ("list", "dict", "record"):
            if type(value) is str and wanted.item.kind == "str" and kind == "list":
                one = _bare(_BULLET.sub("", value))
                value = [one] if is_stored(self.state.world, one) else value  # "Salt and Pepper"
            return self._compound(
                wanted, self._parsed(value, kind) if type(value) is str else value
            )
        with suppress(ValueError, ArithmeticError):
            if kind in ("int", "Decimal", "Money") and self._has_local_marks(kind, value):
                raise ValueError(kind)
            strict = read_strictly(self.program, wanted, value)
            if kind != "entity" or self.state.ever(self.program.entities[wanted.name], strict):
                return value
        text = tidy(value) if isinstance(value, str) else ""
        found = list(dict.fromkeys(self.candidates(wanted, text)))
        hedges = {"or", "not"} if kind == "entity" else _HEDGES - {*self.words(tidy(str(found)))}
        hedged = not hedges.isdisjoint(self.words(text)) or _BOUNDS.search(text)
        if len(found) != 1 or found[0] is None or hedged:
            raise ValueError(kind)
        return found[0]

    def _has_local_marks(self, kind: str, value: Any) -> bool:
        """1.742 € is over a thousand in German. A bare decimal is still read as JSON writes it."""
        if self.language.english or not isinstance(value, str):
            return False
        return kind != "Decimal" or not re.fullmatch(r"-?\d+\.\d+", value)

    def _parsed(self, text: str, kind: str) -> Any:
        """JSON, or else items or `name: value` pairs with commas or line ends between them."""
        text = text.strip().removeprefix("```json").strip("`").strip()
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(text), list | dict):
                return value
        if kind != "list":
            pairs = [
                re.sub("[=\uff1a]", ":", item).partition(":") for item in items_of(text.strip("{}"))
            ]
            given = {(_bare(key), _bare(item)) for key, _, item in pairs}
            once = len(given) == len({loose(key) for key, _ in given})  # two values are a hedge
            if pairs and once and all(colon for _, colon, _ in pairs):
                return {_bare(key): _bare(item) for key, _, item in pairs}
        elif "or" not in self.words(tidy(text)):
            return [] if self.is_none(tidy(text)) else items_of(text.strip("[]"))
        raise ValueError(kind)

    def _compound(self, wanted: Type, value: Any) -> Any:
        if wanted.kind == "list" and isinstance(value, list):
            return [self.read(wanted.item, item) for item in value]
        if wanted.kind == "dict" and isinstance(value, dict):
            options = _options(self.program)
            return {
                options.get(loose(key), key): self.read(wanted.item, item)
                for key, item in value.items()
            }
        if wanted.kind == "record" and isinstance(value, dict):
            given = {loose(key): item for key, item in value.items()}
            return {
                field.wire: self.read(field.type, given[name])
                for field in self.program.tables[wanted.name].fields
                for name in map(loose, (field.name, field.wire, key_of(self.language, field)))
                if name in given and not is_note(field.type)
            }
        raise ValueError(wanted.kind)

    def candidates(self, wanted: Type, text: str) -> Iterator[Any]:
        """Every value of a type that a tidy text may state. None stands for a doubtful one."""
        kind = wanted.kind
        if kind == "entity":
            yield from self._rows(wanted, text)
        elif kind == "Literal":
            options = Phrases((str(option), option) for option in wanted.values)
            yield from (option for meant in options.find(text) for option in meant)
        elif kind == "bool":
            yield from (
                w in ("yes", "true") for w in self.words(text) if w in ("yes", "true", "false")
            )
        elif kind in ("date", "datetime"):
            days, times, _ = quantities(localised(self.language, text), self.state.now.date(), "")
            for day, sure in days:
                if not (sure or self.any_year) or (kind == "datetime" and not times):
                    yield None
                elif kind == "date":
                    yield day.isoformat()
                else:
                    yield from (datetime.combine(day, time).isoformat() for time in times)
        elif kind in ("int", "Decimal", "Money"):
            numbers = self.numbers(text)
            for value, _ in [
                n for n in numbers if kind == ("Money" if n.money else "int")
            ] or numbers:
                whole = None if value % 1 else int(value)
                yield whole if kind == "int" else f"{value.normalize():f}"

    def _rows(self, wanted: Type, text: str) -> Iterator[str | None]:
        table = self.program.entities[wanted.name]
        ids = rows_by_id(self.state, table, text)
        yield from (row.id for row in ids)
        names = rows_by_name(self.state, self.user, table, text)
        echoed = rows_by_name(self.state, self.user, table, tidy(self.told)) if names else []
        for rows in names:
            if not any(row in ids for row in rows):
                yield rows[0].id if len(rows) == 1 and rows not in echoed else None


@owned_cache()
def _options(program: Program) -> dict[str, str]:
    """The values of all `Literal` fields, by their loose spelling."""
    types = [t for table in program.tables.values() for f in table.fields for t in f.type.walk()]
    return {loose(value): value for t in types for value in t.values if isinstance(value, str)}


def items_of(text: str) -> list[str]:
    """One a line if there are several lines, and otherwise as commas part them."""
    lines = [_BULLET.sub("", line) for line in text.splitlines() if line.strip()]
    items = lines if len(lines) > 1 else _SEPARATOR.split(" ".join(lines))
    return list(filter(None, map(_bare, items)))


def _bare(text: str) -> str:
    return text.strip(" \t,.*`'\"\u3002\u300c\u300d")
