"""The rows, options and stored texts that an agent's words name."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from envgen.engine.program import Program
from envgen.engine.state import State, World
from envgen.grading.canonical import tidy
from envgen.languages.boundaries import TOKEN, parted
from envgen.runtime.caching import owned_cache
from envgen.runtime.ids import id_pattern
from envgen.runtime.values import Row, Table, parts

T = TypeVar("T")
_ID = re.compile(r"#?\w(?:[\w.@/-]*\w)?")
_NAMING = re.compile(r"(^|_)(name|title|label)$")


class Phrases(Generic[T]):
    """Finds phrases by their letters and digits alone. The longest wins where two overlap."""

    def __init__(self, pairs: Iterable[tuple[str, T]]) -> None:
        self._meanings: dict[tuple[str, ...], list[T]] = {}
        self._longest: dict[str, int] = {}  # by first word
        for phrase, meaning in pairs:
            if words := tuple(TOKEN.findall(tidy(phrase))):
                self._meanings.setdefault(words, []).append(meaning)
                self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def find(self, text: str) -> list[list[T]]:
        """For each phrase in a tidy text, all that it may mean."""
        words, found, free = tuple(TOKEN.findall(text)), [], 0
        for at, word in enumerate(words):
            if at >= free and word in self._longest:
                for end in range(min(at + self._longest[word], len(words)), at, -1):
                    if words[at:end] in self._meanings:
                        found.append(self._meanings[words[at:end]])
                        free = end
                        break
        return found


@owned_cache()
def _index(world: World, table: Table) -> tuple[dict[str, Row], Phrases[Row]]:
    rows = world.rows[table].values()
    naming = [
        at for at, f in enumerate(table.fields) if f.type.kind == "str" and _NAMING.search(f.name)
    ]
    names = [(row.base[at], row) for row in rows for at in naming]
    if len(naming) > 1:  # such as a first and a last name
        names += [(" ".join(row.base[at] for at in naming), row) for row in rows]
    return {_key(row.id): row for row in rows}, Phrases(names)


@owned_cache()
def id_shapes(program: Program) -> re.Pattern[str] | None:
    """Only an id with letters of its own can be told from any other number."""
    patterns = [table.shape.pattern or "" for table in program.entities.values()]
    forms = {id_pattern(p.lower()) for p in patterns if "#" in p and re.search("[A-Za-z]", p)}
    return re.compile(rf"(?<![\w-])(?:{'|'.join(sorted(forms))})(?!\w)", re.I) if forms else None


def _key(id: str) -> str:
    return id.casefold().removeprefix("#")


def rows_by_id(state: State, table: Table, text: str) -> list[Row]:
    ids = _index(state.world, table)[0]
    born = {_key(id): row for (kind, id), row in state.born.items() if kind is table}
    words = _ID.findall(text if text.isascii() else f"{text} {parted(text)}")
    found = (ids.get(key) or born.get(key) for key in map(_key, words))
    return list(dict.fromkeys(filter(None, found)))


def rows_by_name(state: State, user: Row | None, table: Table, text: str) -> list[list[Row]]:
    """For each name, the rows that it may mean: the user's own, if any of them has it."""
    found = _index(state.world, table)[1].find(text)
    return [
        list(dict.fromkeys([row for row in rows if user and state.owner(row) is user] or rows))
        for rows in found
    ]


@owned_cache()
def _texts(world: World) -> set[str]:
    values = (v for rows in world.rows.values() for row in rows.values() for v in parts(row.base))
    return {tidy(value) for value in values if isinstance(value, str)}


def is_stored(world: World, text: str) -> bool:
    """Whether some row of the world holds just this text."""
    return tidy(text) in _texts(world)
