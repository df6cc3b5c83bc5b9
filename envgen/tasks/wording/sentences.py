"""Turning a draw into the user's words, and making sure that they pin it down."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from envgen.engine.guards import weigh
from envgen.engine.phrases import Brace, Phrase
from envgen.engine.run import Discarded, Query, Run, Stop
from envgen.engine.values import Record, Row, parts, rows_in, thawed
from envgen.tasks.requests.handling import Draw
from envgen.tasks.wording.mentions import Mentioner, Ref, Stated, possessive, stated_values
from envgen.tasks.wording.values import attach

_KEEPS_CAPITAL = re.compile(
    r"I\b|\w\w*[A-Z]|(Mr|Ms|Mrs|Dr|Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)(day)?\b"
)


@dataclass
class Wording:
    """`text` stands alone, and `inner` follows a connective. `phrases` are its filled-in braces."""

    text: str = ""
    inner: str = ""
    phrases: list[str] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)  # what each phrase stands for
    refs: list[Ref] = field(default_factory=list)
    stated: list[Stated] = field(default_factory=list)

    @property
    def tape(self) -> list[int]:
        return [index for ref in self.refs for index in ref.tape]


def word(drawn: Draw, phrase: Phrase, used: set[str], mentioner: Mentioner) -> Wording:
    """`used` are the locals that the handling reads. Raises `Discarded`."""
    wording, said = Wording(), ""

    def mention(value: Any) -> str | None:
        ref = next((ref for ref in wording.refs if ref.value is value), None)
        if ref is None and (ref := mentioner.refer(value)) is not None:
            wording.refs.append(ref)
        return ref.text if ref else None

    for piece in phrase.pieces:
        if isinstance(piece, str):
            mended, piece = possessive(said, piece)
            wording.text, said = wording.text.removesuffix(said) + mended + piece, ""
            continue
        run = Run(mentioner.state, drawn.user, watch=1)
        value = run.do(_value, piece, drawn.locals)
        said = mentioner.say(value, piece.money, wording.text, mention)
        wording.stated += stated_values(value, run.reads, piece.names[0] if piece.names else "")
        if not wording.text:
            wording.inner = said
        if (
            rows_in(value)
            and re.search(r"(^|[.?!] )$", wording.text)
            and re.match(r"[a-z]+ ", said)
        ):
            said = said[0].upper() + said[1:]
        wording.phrases.append(said)
        wording.values.append(value)
        wording.text = attach(wording.text, said)
    text = wording.text = wording.text.strip()
    wording.inner = (
        wording.inner[:1] or (text[:1] if _KEEPS_CAPITAL.match(text) else text[:1].lower())
    ) + text[1:]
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
            for step in (
                timedelta(minutes=1),
                timedelta(hours=1),
                timedelta(days=1),
                timedelta(days=7),
            ):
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
