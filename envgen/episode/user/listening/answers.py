"""Which answer a message states. With more than one candidate, or any doubt, it states none."""

import json
import re
from contextlib import suppress
from typing import Any

from envgen.engine.program import Program
from envgen.engine.schemas import type_schema
from envgen.episode.user.listening.hearing import Reading, sentences
from envgen.grading.canonical import is_note, tidy
from envgen.grading.reading.quantities import SCALES
from envgen.grading.reading.values import Reader, items_of, key_of, loose
from envgen.languages.boundaries import word_count
from envgen.languages.language import Language
from envgen.runtime.shapes import Field, Type
from envgen.templates import phrases

UNSURE: Any = object()
_WORDS = phrases(__file__)
_NEGATIONS = frozenset(_WORDS["negations"])
_UNSETTLING = _NEGATIONS | SCALES | {*_WORDS["qualifiers"]}
_MARKED = re.compile(
    r'\*\*([^*\n]+)\*\*|`([^`\n]+)`|["\u201c]([^"\u201d\n]+)["\u201d]|'
    r"\u300c([^\u300d\n]+)\u300d|\u201e([^\u201c\n]+)\u201c|\u00ab ?([^\u00bb\n]+?) ?\u00bb"
)
_LEAD_IN = re.compile(
    r"^(?:[^:\n{\[]{0,80}:\s+|(?:it|they|that|the(?: \w+){1,3}|your(?: \w+){1,3})(?:'s| is| are) )",
    re.IGNORECASE,
)
_RULE = re.compile(r"[|\s:-]+")
_BRIEF = 12  # the most words in a text that is given alone


def stated(reader: Reader, wanted: Type, text: str, reading: Reading, asked: int) -> Any:
    """`asked` counts the times that the user has asked for the answer alone."""
    if reading.stated is not None:
        text, asked = reading.stated, max(asked, 1)
    language = reader.language
    said = "\n".join(sentences(language, text))
    words, kind = set(reader.words(said)), wanted.bare.kind
    length = len(words) if language.english else word_count(said)
    if (asked or length == 1) and _nothing(reader, wanted.bare, said, words, length):
        empty = {"list": [], "dict": {}, "int": 0, "Decimal": "0", "Money": "0"}
        return None if wanted.kind == "optional" else empty.get(kind, UNSURE)
    if kind == "bool":
        plain = asked or not reading.says or _NEGATIONS.isdisjoint(words)
        if not (language.english or asked or length == 1):
            return UNSURE  # elsewhere a "yes" may only show that the question was heard
        return UNSURE if reading.says is None or not plain else reading.says
    if kind == "str":
        return _text(language, text) if asked and "or" not in words else UNSURE
    if kind in ("list", "dict", "record"):
        return _compound(reader, wanted.bare, text, said, asked)
    named = [option for option in wanted.bare.values if loose(option) in loose(said)]
    own = {
        word for option in named for word in reader.words(tidy(str(option)))
    }  # as in "not started"
    if words & (_NEGATIONS | SCALES if asked else _UNSETTLING) - own:
        return UNSURE
    reader.any_year = asked > 1
    found = set(reader.candidates(wanted.bare, said))
    if len(found) != 1 or None in found:
        return UNSURE
    if not asked and (_incidental(reader, wanted.bare, said, found) or reading.asks):
        return UNSURE
    return found.pop()


def has_figure(reader: Reader, wanted: Type, said: str, named: bool) -> bool:
    """Unless the figure is `named`, a whole number with no currency is taken to count something."""
    found = list(filter(None, reader.candidates(wanted, said)))
    if wanted.kind != "Money" or named or not found:
        return bool(found)
    return any(n.money or "." in str(n.value) for n in reader.numbers(said))


def _nothing(reader: Reader, wanted: Type, said: str, words: set[str], length: int) -> bool:
    if (bare := said.strip(" .!")) and reader.is_none(bare):
        return True
    short = length <= 6 and not words.isdisjoint(_WORDS["nothing"])
    return short and not any(reader.candidates(wanted.item if wanted.items else wanted, said))


def _incidental(reader: Reader, wanted: Type, said: str, found: set[Any]) -> bool:
    """The user's own figure said back to them, or a number that is not marked as an amount."""
    prose = wanted.kind == "Money" and word_count(said) > 1
    if prose and not any(number.money for number in reader.numbers(said)):
        return True
    return not found.isdisjoint(reader.candidates(wanted, tidy(reader.told)))


def _own_words(language: Language, text: str) -> list[str]:
    """The lines of a message as they were written, less courtesies and a lead-in."""
    lines = [line.strip() for line in text.splitlines()]
    return [
        line
        for line in lines
        if line
        and not line.rstrip("*").endswith((":", "\uff1a"))
        and not language.cues["courtesy"].search(tidy(line))
    ]


def _unframed(language: Language, line: str) -> str:
    """Without "It is", or whatever a language puts around an answer."""
    if language.english:
        return _LEAD_IN.sub("", line)
    frame = language.meanings["is"].pattern
    return re.sub(rf"^(?:{frame})|(?:{frame})\W*$", "", line, flags=re.IGNORECASE).strip()


def _text(language: Language, text: str) -> Any:
    lines = _own_words(language, text)
    marked = _MARKED.findall("\n".join(lines))
    if len(marked) == 1:
        return "".join(marked[0])
    bare = _unframed(language, lines[0]) if len(lines) == 1 else ""
    return bare if 0 < word_count(bare) <= _BRIEF else UNSURE


def _compound(reader: Reader, wanted: Type, text: str, said: str, asked: int) -> Any:
    """Prose may name things in order to rule them out, so unasked only a bare list is taken."""
    lines, item = _own_words(reader.language, text), wanted.item.bare if wanted.items else wanted
    rules = [at for at, line in enumerate(lines) if "|" in line and _RULE.fullmatch(line)]
    lines = [_row(line, wanted) for line in lines[rules[0] + 1 if rules else 0 :]]
    body = "\n".join(lines)
    if wanted.kind == "list" and asked and len(lines) == 1:
        body = _unframed(reader.language, body)
    bare = body.startswith(("[", "{", "```")) or (
        item.kind != "str" and all(word_count(part) <= 4 for part in items_of(body))
    )
    if body and (asked or bare) and "total:" not in tidy(body).replace("*", ""):
        with suppress(ValueError):
            return reader.read(wanted, body)
    if wanted.kind == "list" and asked and _NEGATIONS.isdisjoint(reader.words(said)):
        found = list(reader.candidates(item, said))
        if found and None not in found:
            return list(dict.fromkeys(found)) if item.kind in ("entity", "Literal") else found
    return UNSURE


def _row(line: str, wanted: Type) -> str:
    """A row of a table as an item, or as `name: value`."""
    if not line.startswith("|"):
        return line
    cells = [cell.strip() for cell in line.strip("|").split("|")]
    return cells[0] if wanted.kind == "list" else f"{cells[0]}: {' '.join(cells[1:])}"


def form(program: Program, field: Field, signed: bool, wanted: Type | None = None) -> str:
    """How the user asks for an answer of this type alone. `signed`: it may be below zero."""
    language = program.language
    wanted, forms = wanted or field.type, language["listening"]["forms"]
    if wanted.kind == "optional":
        return str(forms["optional"].format(item=form(program, field, signed, wanted.item)))
    fields = program.tables[wanted.name].fields if wanted.kind == "record" else ()
    inner = [f.type.bare for f in fields if not is_note(f.type)] + [t.bare for t in wanted.items]
    if any(part.kind in ("list", "dict", "record") for part in inner):
        return str(forms["json"].format(schema=json.dumps(type_schema(wanted, program))))
    item = wanted.item.bare if wanted.items else wanted
    shape = program.entities[item.name].shape if item.kind == "entity" else None
    noun = shape.table.rpartition("__")[2] if shape else ""
    if shape and not language.english:
        noun = shape.label or language["common"]["thing"]
    words = {
        "noun": noun.replace("_", " "),
        "options": ", ".join(str(option).replace("_", " ") for option in wanted.values),
        "about": field.description.rstrip("."),
        "fields": ", ".join(key_of(language, f) for f in fields if not is_note(f.type)),
    }
    items = language["listening"]["items"]
    one = items.get(item.kind, items["other"]).format_map(words)
    return str(
        forms["signed" if signed and wanted.kind == "Money" else wanted.kind].format(
            item=one, **words
        )
    )
