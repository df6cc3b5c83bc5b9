"""One spelling for every value and set of changes that grading takes as equal."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from operator import attrgetter
from typing import Any

from envgen.engine.program import Program
from envgen.grading.task import Change
from envgen.runtime.shapes import Field, Type

Names = Mapping[tuple[str, str], str]  # what to call each new row, by entity and id
_MAX_BRANCHES = 200
# Between two digits a space carries meaning: "flat 1 23" is not "flat 12 3".
_SPACING = re.compile(r"(?<!\d) | (?!\d)")
_MARKS = {
    **dict.fromkeys("\u2018\u2019\u201b\u02bc\u02b9\u2032\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),
}
_MARK = re.compile(f"[{''.join(_MARKS)}]")


def tidy(text: str) -> str:
    """One spelling for what reads alike: case, width, ligatures, quotes and hyphens."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _MARK.sub(lambda mark: _MARKS[mark[0]], text))
    return text.casefold()


def plain_text(text: str, match: str | None = None) -> str:
    return _plain(text, match) if len(text) > 200 else _plain_short(text, match)


def _plain(text: str, match: str | None) -> str:
    if match == "exact":
        return text
    text = tidy(text)
    if match == "digits" and (digits := re.findall(r"\d", text)):
        return "".join(str(int(digit)) for digit in digits)
    text = _SPACING.sub("", " ".join(text.split()))
    return text.rstrip(".,;:!?\u2026\u3002") or text


_plain_short = lru_cache(maxsize=8192)(_plain)


def holds_words(value: Any, words: str) -> bool:
    """Whether any text in a JSON value has the words in it, by their letters and digits alone."""
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return any(holds_words(item, words) for item in items)
    return isinstance(value, str) and _letters(words) in _letters(value)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, plain_text(text)))


is_note: Callable[[Type], bool] = attrgetter("note")
key: Callable[[Any], str] = json.JSONEncoder(sort_keys=True, check_circular=False).encode


def canonical(
    program: Program, field: Field, value: Any, names: Names, type: Type | None = None
) -> Any:
    """A field's JSON value as it is compared."""
    type = type or field.type
    if value is None:
        return None
    match type.kind:
        case "optional":
            inner = canonical(program, field, value, names, type.item)
            return None if inner == "" and field.match != "exact" else inner
        case "str":
            return plain_text(_renamed(value, names) if names else value, field.match)
        case "Decimal" | "Money":
            return f"{Decimal(str(value)).normalize() + 0:f}"
        case "entity":
            return names.get((type.name, value), value)
        case "record":
            return canonical_fields(program, type.name, value, names)
        case "list":
            items = [canonical(program, field, item, names, type.item) for item in value]
            return items if field.ordered else sorted(items, key=key)
        case "dict":
            pairs = [
                [
                    plain_text(_renamed(k, names), field.match and "exact"),
                    canonical(program, field, v, names, type.item),
                ]
                for k, v in value.items()
            ]
            return sorted(pairs, key=key)
    return value


def _renamed(text: str, names: Names) -> str:
    """Text may quote a new row's id, which is no more fixed there than in a reference."""
    quoted = {id: name for (_, id), name in names.items() if id in text}
    if not quoted:
        return text
    return re.sub(
        rf"(?<!\w)({'|'.join(map(re.escape, quoted))})(?!\w)", lambda m: quoted[m[0]], text
    )


def canonical_fields(
    program: Program, table: str, values: Mapping[str, Any], names: Names
) -> dict[str, Any]:
    return {
        field.wire: canonical(program, field, values[field.wire], names)
        for field in program.tables[table].fields
        if field.wire in values and not is_note(field.type)
    }


def canonical_changes(program: Program, changes: list[Change], names: Names) -> list[Change]:
    found = [
        Change(
            entity=c["entity"],
            id=names.get((c["entity"], c["id"]), c["id"]),
            op=c["op"],
            fields=canonical_fields(program, c["entity"], c["fields"], names),
        )
        for c in changes
    ]
    return sorted(found, key=lambda change: (change["entity"], change["id"]))


def name_new_rows(
    program: Program, changes: list[Change], extra: Callable[[Names], Any] = lambda names: None
) -> Names:
    """Names for the new rows that depend on their content and their links, and not on their ids.

    `extra` gives anything else that refers to them, such as answers.
    """
    new = [(c["entity"], c["id"]) for c in changes if c["op"] == "create"]
    if len({entity for entity, _ in new}) == len(new):
        return {row: f"new:{row[0]}:1" for row in new}

    def picture(names: Names) -> str:
        return key([sorted(map(key, canonical_changes(program, changes, names))), extra(names)])

    def refine(colours: dict[tuple[str, str], str]) -> dict[tuple[str, str], str]:
        """Tells rows apart by how everything looks when one of them is singled out."""
        while True:
            finer = {row: _digest(colours[row] + picture(colours | {row: "this"})) for row in new}
            if len(set(finer.values())) in (len(set(colours.values())), len(new)):
                return finer
            colours = finer

    def namings(colours: dict[tuple[str, str], str], again: Any) -> Iterator[Names]:
        """`again` is this function: naming itself would leave a cycle to the garbage collector."""
        order = sorted(new, key=lambda row: (row[0], colours[row]))
        counts = dict.fromkeys((entity for entity, _ in new), 0)
        names = {}
        for row in order:
            counts[row[0]] += 1
            names[row] = f"new:{row[0]}:{counts[row[0]]}"
        for row in order:
            twins = [other for other in order if colours[other] == colours[row]]
            # Rows that can trade names with nothing else changing need no telling apart.
            if any(
                picture(names | {row: names[t], t: names[row]}) != picture(names)
                for t in twins[1:]
                if row == twins[0]
            ):
                for twin in twins:
                    yield from again(refine(colours | {twin: "chosen"}), again)
                return
        yield names

    start = {row: row[0] for row in new}
    by_content = {
        (c["entity"], c["id"]): _digest(
            key([c["entity"], canonical_fields(program, c["entity"], c["fields"], start)])
        )
        for c in changes
        if c["op"] == "create"
    }
    if len(set(by_content.values())) < len(new) <= _MAX_BRANCHES:
        by_content = refine(by_content)
    return min(islice(namings(by_content, namings), _MAX_BRANCHES), key=picture)


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()
