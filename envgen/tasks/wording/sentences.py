"""Turning a draw into the user's words, and making sure that they pin it down."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from envgen.engine.phrases import Brace, Phrase
from envgen.languages.language import ENGLISH, Language
from envgen.lazy import lazy
from envgen.runtime.guards import weigh
from envgen.runtime.run import Query, Run
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Record, Row, parts, rows_in, thawed
from envgen.runtime.wire import exact
from envgen.tasks.requests.handling import Draw, Handling
from envgen.tasks.wording.mentions import Mentioner, Ref, Stated, stated_values
from envgen.tasks.wording.pieces import Piece, Slot, printed

_QUOTED = re.compile(
    r""""([^"]+)"|\u201c(.+?)\u201d|\u00ab\s*(.+?)\s*\u00bb|\u300c(.+?)\u300d"""
    r"|\u201e(.+?)[\u201c\u201d]"
    r"|(?<!\w)['\u2018](.+?)['\u2019](?!\w)"
)
_KEEPS_CAPITAL = re.compile(
    r"I\b|\w\w*[A-Z]|(Mr|Ms|Mrs|Dr|Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)(day)?\b"
)


@dataclass
class Wording:
    """One request in the user's words. A `claim` is a sentence that follows them."""

    pieces: list[Piece] = field(default_factory=list)
    refs: list[Ref] = field(default_factory=list)
    stated: list[Stated] = field(default_factory=list)
    claim: str = ""
    held: int | None = None  # where the pieces of a preference begin
    language: Language = ENGLISH

    @property
    def slots(self) -> list[Slot]:
        return [piece for piece in self.pieces if isinstance(piece, Slot)]

    @property
    def preference(self) -> str:
        return "" if self.held is None else printed(self.pieces[self.held :]).strip()

    @property
    def quotations(self) -> list[str]:
        """The text that stands in quotation marks, other than within a mention."""
        plain = [p for p in self.pieces if isinstance(p, str) or not rows_in(p.value)]
        return list(dict.fromkeys("".join(found) for found in _QUOTED.findall(printed(plain))))

    @lazy
    def text(self) -> str:
        return self.language.join(printed(self.pieces).strip(), self.claim)

    @property
    def inner(self) -> str:
        """The text as it reads after a word such as "Then,"."""
        first = self.pieces[0] if self.pieces else ""
        if isinstance(first, Slot) and first.words:
            return first.words[0] + self.text[1:]
        if _KEEPS_CAPITAL.match(self.text):
            return self.text
        return self.text[:1].lower() + self.text[1:]

    @property
    def tape(self) -> list[int]:
        return [index for ref in self.refs for index in ref.tape]

    def only(self, row: Row) -> bool:
        """Whether no other row of its kind is named, so that "that order" can mean it alone."""
        refs = list(self.refs)
        for ref in refs:
            refs += ref.nested
        return all(r is row or r.table is not row.table for r in rows_in([f.value for f in refs]))

    def gives_away(self, handling: Handling) -> bool:
        """Whether a mention states the answer, as in "When is my appointment on Tuesday?"."""
        if handling.steps or not handling.reads:
            return False
        said = [
            (reads[-1], exact(value))
            for ref in self.refs
            if ref.reading
            for value, reads in zip(ref.reading.values, ref.reading.reads, strict=True)
            if reads and isinstance(value, str | int | Decimal | date)
        ]
        return any((handling.reads[-1], answer) in said for answer in handling.answers.values())


def wordings_for(count: int, split: str | None) -> range:
    """Of three or more wordings, the last quarter are the test split's, and it has no others."""
    own = max(count // 4, 1)
    if count < 3 or split is None:
        return range(count)
    return range(count - own, count) if split == "test" else range(count - own)


def word(drawn: Draw, phrase: Phrase, used: set[str], mentioner: Mentioner) -> Wording:
    """`used` are the locals that the handling reads. Raises `Discarded`."""
    language = mentioner.language
    wording = Wording(language=language)
    if held := drawn.script.preference:
        wording.held, phrase = (
            len(phrase.pieces),
            Phrase((*phrase.pieces, language.gap, *held.pieces)),
        )

    def mention(value: Any) -> str | None:
        ref = next((ref for ref in wording.refs if ref.value is value), None)
        if ref is None and (ref := mentioner.refer(value)) is not None:
            wording.refs.append(ref)
        return ref.text if ref else None

    for piece in phrase.pieces:
        if isinstance(piece, str):
            wording.pieces.append(piece)
            continue
        run = Run(mentioner.state, drawn.user, watch=1)
        value = run.do(_value, piece, drawn.locals)
        slot = mentioner.slot(value, piece.money, wording.pieces, mention)
        opens = rows_in(value) and re.search(r"(^|[.?!] )$", printed(wording.pieces))
        if opens and re.match(r"[a-z]+ ", slot.words):
            slot = slot._replace(capital=True)
        wording.pieces.append(slot)
        wording.stated += stated_values(value, run.reads, piece.names[0] if piece.names else "")
    alone = {brace.names[0] for brace in phrase.braces if brace.alone}
    for name in sorted(used - alone):
        _Pin(drawn, name, [b for b in phrase.braces if name in b.names], mentioner, wording).check()
    return wording


def _value(brace: Brace, locals: dict[str, Any]) -> Any:
    return weigh(brace.value(*(thawed(locals[name]) for name in brace.names)))


@dataclass
class _Pin:
    """A local that the wording has only inside expressions, such as `{pet.name}`."""

    drawn: Draw
    name: str
    braces: list[Brace]
    mentioner: Mentioner
    wording: Wording

    def check(self) -> None:
        value = self.drawn.locals[self.name]
        if isinstance(value, Row):
            pinned = value is self.drawn.user or self.as_mention(value, lambda row: row)
        elif isinstance(value, list | tuple) and value and all(isinstance(v, Row) for v in value):
            whole = "".join(self.keys(value) or ())
            pinned = all(
                all(key in whole for key in self.keys([row]) or "?")
                and self.as_mention(row, lambda one: [one])
                for row in value
            )
        else:
            keys, choice = self.keys(value), self.mentioner.choice(value)
            rivals = [*_near(value), *(choice.options[:50] if choice else ())]
            pinned = all(other == value or self.keys(other) != keys for other in rivals)
            pinned &= all(
                any(ref.value is row for ref in self.wording.refs) for row in rows_in(value)
            )
            if not pinned and isinstance(value, Record) and choice:
                pinned = self.as_mention(value, lambda record: record)
        if not pinned:
            raise Discarded(
                f'the wording does not pin down "{self.name}"; put {{{self.name}}} in it'
            )

    def form(self, wrap: Any, value: Any) -> Phrase:
        locals = self.drawn.locals | {self.name: wrap(value)}
        return Phrase(tuple(b._replace(value=partial(_value, b, locals)) for b in self.braces))

    def keys(self, value: Any) -> tuple[str, ...] | None:
        mentioner = self.mentioner
        try:
            return mentioner.matcher.read(
                mentioner.state, mentioner.user, partial(self.form, lambda v: v), value
            ).keys
        except Stop:
            return None

    def as_mention(self, value: Any, wrap: Any) -> bool:
        """Takes the expressions as a mention of the value, and adds it if it is one."""
        mentioner, form = self.mentioner, partial(self.form, wrap)
        reading = mentioner.matcher.read(mentioner.state, mentioner.user, form, value)
        ref = None
        if isinstance(value, Row):
            plain = all(brace.names == (self.name,) for brace in self.braces)
            name = (value.table, isinstance(wrap(value), list), *(b.value for b in self.braces))
            ref = mentioner.find(value, form, reading, form(value), None, name if plain else None)
        if ref is None and (choice := mentioner.choice(value)) and self.whole_list(choice.options):
            ref = mentioner.find(value, form, reading, form(value), choice.options)
        if ref is not None:
            inside = rows_in(reading.values)
            ref.nested = [
                replace(other, tape=[]) for other in self.wording.refs if other.value in inside
            ]
            ref.stated = [
                s
                for v, reads in zip(reading.values, reading.reads, strict=True)
                for s in stated_values(v, reads)
            ]
            self.wording.refs.append(ref)
        return ref is not None

    def whole_list(self, options: Any) -> bool:
        """Whether the options are all of one list of a row that the user has pointed at."""
        source, mentioner = self.mentioner.source(options), self.mentioner
        if source is None:
            return False
        if isinstance(source, Query):
            holders, count = [value for _, value in source.terms], len(source.rows)
        else:
            holders = [source[0]]
            count = sum(type(p) is type(options[0]) for p in parts(mentioner.state.get(*source)))
        known = [
            mentioner.user,
            *(ref.value for ref in self.wording.refs if isinstance(ref.value, Row)),
        ]
        known += [o for row in known for o in rows_in(mentioner.state.values(row))]
        return count == len(options) and all(holder in known for holder in holders)


def _near(value: Any) -> Iterator[Any]:
    """Values a small step away, which a wording must be able to tell from `value`."""
    match value:
        case bool():
            yield not value
        case int():
            yield from (value + 1, value - 1)
        case Decimal():
            yield from (value + Decimal("0.01"), value - Decimal("0.01"))
        case datetime() if 1 < value.year < 9999:
            for minutes in (1, 60, 24 * 60, 7 * 24 * 60):
                step = timedelta(minutes=minutes)
                yield from (value + step, value - step)
        case date() if 1 < value.year < 9999:
            yield from (value + timedelta(days=days) for days in (1, -1, 7, -7))
        case str():
            yield from (f"7{value}", f"{value}7")
        case Record():
            for at, item in enumerate(value.values):
                for other in _near(item):
                    yield type(value)((*value.values[:at], other, *value.values[at + 1 :]))
        case dict():
            for key, item in value.items():
                yield from (value | {key: other} for other in _near(item))
        case list() | tuple():
            for at, item in enumerate(value[:10]):
                for other in _near(item):
                    yield type(value)([*value[:at], other, *value[at + 1 :]])
