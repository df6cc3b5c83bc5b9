"""Choosing the words by which a user points at a row, so that they fit that row alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from envgen.engine.draws import Choice
from envgen.engine.phrases import Brace, Phrase
from envgen.engine.state import State, own_rows
from envgen.runtime.run import Query, Read, Run
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Record, Row, parts
from envgen.tasks.wording.matching import Form, Listed, Matcher, Reading
from envgen.tasks.wording.pieces import Piece, Slot, printed
from envgen.tasks.wording.values import noun

MAX_DEPTH = 4
Stated = tuple[str, Any]  # a value that the user gives, and the name of the field it came from


@dataclass
class Ref:
    """A mention. Its `kind` is `me`, `id`, `new` (made by an earlier request) or `query`."""

    value: Any
    text: str
    kind: str
    tape: list[int] = field(default_factory=list)  # the phrases chosen, its own first
    nested: list["Ref"] = field(default_factory=list)
    stated: list[Stated] = field(default_factory=list)
    form: Form | None = None
    reading: Reading | None = None
    matches: list[Any] = field(default_factory=list)
    options: Sequence[Any] | None = None  # what it is looked for among, if the request says
    source: Read | None = None  # the read that gave those options
    look_alikes: int = 0

    @property
    def reads(self) -> list[Read]:
        """The facts that its words state, with those of the mentions inside it."""
        own = [read for reads in self.reading.reads for read in reads] if self.reading else []
        return own + [read for inner in self.nested for read in inner.reads]

    @property
    def depth(self) -> int:
        """How many rows must be found, one from another."""
        return (self.kind == "query") + max((ref.depth for ref in self.nested), default=0)


def stated_values(value: Any, reads: Sequence[Read] = (), name: str = "") -> list[Stated]:
    if reads and not isinstance(reads[-1], Query):
        name = reads[-1][0].table.fields[reads[-1][1]].name
    found = [
        (name, part)
        for part in parts(value)
        if not isinstance(part, Row | Record | list | tuple | dict)
    ]
    return [(name, part) for name, part in found if part is not None]


@dataclass
class Mentioner:
    """Words the rows of one request. `states` are the task's, from its start to this request.

    With a `random` it picks phrases of about the `wish`ed depth; with none it follows `script`.
    """

    matcher: Matcher
    states: Sequence[State]
    user: Row
    random: Random | None
    script: list[int] = field(default_factory=list)
    wish: int = 2
    choices: Sequence[Choice] = ()
    reads: Sequence[Read] = ()
    called: Mapping[Row, int] = field(default_factory=dict)  # people keep to a phrase once used

    def __post_init__(self) -> None:
        self.state = self.states[-1]
        self.script = list(self.script)
        self.language = self.state.world.program.language

    def plain(self, phrase: str, row: Row) -> str:
        """Words for a row that the blueprint has none for."""
        language = self.language
        if phrase == "by_id" and not (language.english or row.table.shape.label):
            return row.id
        words: str = language["wording"]["mentions"][phrase]
        return words.format(noun=noun(language, row.table), id=row.id)

    def introduce(self) -> Ref:
        user = self.user
        if "introductions" not in user.table.methods:
            return Ref(user, self.plain("introduction", user), "id")
        ref = self.pick(user, user.table.methods["introductions"], None, (user,), "introductions")
        if ref is None:
            raise Discarded("no introduction fits this user alone")
        return ref

    def refer(self, value: Any, trail: tuple[Any, ...] = ()) -> Ref | None:
        """None for a record that has no phrases, and is to be spelled out."""
        if any(value is account for account in self.state.accounts(self.user)):
            return Ref(value, self.plain("user", value), "me")
        choice = None if trail else self.choice(value)
        own = value.table.methods.get("mentions")
        if isinstance(value, Row) and self.states[0].values(value) is None:
            return self.just_made(value)
        if choice and choice.mentions:
            ref = self.pick(value, choice.mentions, choice.options, trail, None)
        elif isinstance(value, Record):
            if not (own and choice):
                return None
            ref = self.pick(value, own, choice.options, trail, None)
        elif own:
            ref = self.pick(value, own, None, trail, "mentions")
        else:
            ref = Ref(value, self.plain("by_id", value), "id")
        if ref is None:
            raise Discarded(f"no mention fits one {value.table.name} alone")
        return ref

    def choice(self, value: Any) -> Choice | None:
        mine = [choice for choice in self.choices if choice.value is value]
        return next((choice for choice in mine if choice.mentions), mine[0] if mine else None)

    def just_made(self, row: Row) -> Ref:
        named = self.language.english or row.table.shape.label  # or else it is "the new thing"
        new = [
            r
            for r in self.state.changed
            if (r.table is row.table or not named) and self.states[0].values(r) is None
        ]
        if new != [row]:
            raise Discarded(f"several new rows of {row.table.name} cannot be told apart")
        last = self.states[-2].values(row) is None
        return Ref(row, self.plain("just_made" if last else "made_earlier", row), "new")

    def pick(
        self,
        value: Any,
        listing: Any,
        options: Sequence[Any] | None,
        trail: tuple[Any, ...],
        name: str | None,
    ) -> Ref | None:
        phrases: tuple[Phrase, ...] = Run(self.state, self.user).do(listing, value)
        usable = []
        for index in range(len(phrases)) if self.random else self.script[:1]:
            if not 0 <= index < len(phrases):
                break

            form = Listed(listing, index, lasting=name is not None)
            if self.matcher.test(self.state, self.user, form, value).holds:
                reading = self.matcher.read(self.state, self.user, form, value)
                if any(v is None or v in ("", [], {}) for v in reading.values):
                    continue  # "my ticket due none"
                hops = any(isinstance(v, Row) for v in reading.values)
                depth = 0 if self.has_id(value, reading) else 1 + hops
                miss = abs(depth - min(max(self.wish - len(trail), min(self.wish, 1)), 2))
                luck = self.random.random() * 1.6 if self.random else 0
                if name == "mentions" and self.called.get(value) == index:
                    miss = -2
                usable.append((miss + luck, index, form, reading))
        del self.script[:1]
        for _, index, form, reading in sorted(usable, key=lambda entry: entry[:2]):
            ref = self.find(
                value, form, reading, phrases[index], options, name and (value.table, name, index)
            )
            if ref and not self.subsumed(ref) and self.word(ref, phrases[index], (*trail, value)):
                ref.tape.insert(0, index)
                return ref
        return None

    def subsumed(self, ref: Ref) -> bool:
        """Whether another row's list holds all of this one's: "tagged A" fits [A, B] as well."""
        form, reading, matcher, state = ref.form, ref.reading, self.matcher, self.state
        assert form is not None and reading is not None
        if ref.kind == "id" or not any(isinstance(v, list) for v in reading.values):
            return False

        def items(value: Any) -> set[str]:
            return set(map(matcher.key, value if isinstance(value, list) else [value]))

        def fits(rival: Any) -> bool:
            try:
                theirs = matcher.read(state, self.user, form, rival).values
                holds = matcher.test(state, self.user, form, rival).holds
            except Stop:
                return False
            pairs = zip(reading.values, theirs, strict=True)
            return holds and all(items(mine) <= items(other) for mine, other in pairs)

        rivals = ref.options
        if rivals is None:
            own = state.owner(ref.value) is self.user and ref.value is not self.user
            table = ref.value.table
            rivals = own_rows(state, self.user, table) if own else state.select(table)
        return any(rival not in ref.matches and fits(rival) for rival in rivals)

    def has_id(self, value: Any, reading: Reading) -> bool:
        return isinstance(value, Row) and any(
            isinstance(v, str) and v == value.id for v in reading.values
        )

    def find(
        self,
        value: Any,
        form: Form,
        reading: Reading,
        phrase: Phrase,
        options: Sequence[Any] | None,
        name: Any = None,
    ) -> Ref | None:
        """A ref without text, if the phrase finds just this value in every state of the task."""
        ref = Ref(value, "", "query", form=form, reading=reading, options=options)
        owner = self.state.owner(value) if isinstance(value, Row) else None
        mine = owner is self.user and value is not self.user
        if self.has_id(value, reading):
            ref.kind = "id"
            return ref
        if owner not in (None, self.user) and value.table not in self.state.world.program.accounts:
            unique = [self.state.get(value, position) for position in value.table.unique]
            if not any(v is not None and v in unique for v in reading.values):
                return None
        if options is not None:
            ref.source = self.source(options)
        seen: list[State] = []
        for state in self.states:
            if any(state is other for other in seen):
                continue
            seen.append(state)
            if options is not None:
                scope = self.options_in(state, options, ref.source)
            elif mine:
                scope = own_rows(state, self.user, value.table)
            else:
                scope = self.matcher.narrowed(state, value.table, form, name, reading.keys)
            found, ref.matches = self.matcher.search(
                state, self.user, form, reading.keys, scope, phrase
            )
            if found is None or found != value:
                return None
            ref.look_alikes = len(scope if mine or options is not None else ref.matches) - 1
        return ref

    def options_in(
        self, state: State, options: Sequence[Any], source: Read | None
    ) -> Sequence[Any]:
        """The options were drawn on the last state, and are no guide where they differed."""
        if state is not self.state and source is not None:
            if isinstance(source, Query):
                rows = [r for r in self.state.changed if r.table is source.table]
                moved = any(state.values(r) != self.state.values(r) for r in rows)
            else:
                moved = state.get(*source) != self.state.get(*source)
            if moved:
                return []
        return options

    def source(self, options: Sequence[Any]) -> Read | None:
        for read in list(self.reads)[::-1]:
            held = read.rows if isinstance(read, Query) else list(parts(self.state.get(*read)))
            if len(held) >= len(options) and {id(o) for o in options} <= {id(h) for h in held}:
                return read
        return None

    def word(self, ref: Ref, phrase: Phrase, trail: tuple[Any, ...]) -> bool:
        """Fills in the text, with a mention for each row in braces."""
        assert ref.reading is not None
        values = iter(zip(ref.reading.values, ref.reading.reads, strict=True))

        def mention(value: Any) -> str | None:
            if isinstance(value, Record):
                return None
            if len(trail) >= MAX_DEPTH or (value in trail[:-1] and value is not self.user):
                raise Discarded("a mention goes round in a circle")
            inner = self.refer(value, trail)
            assert inner is not None
            ref.nested.append(inner)
            ref.tape += inner.tape
            return inner.text

        pieces: list[Piece] = []
        try:
            for piece in phrase.pieces:
                if isinstance(piece, Brace):
                    value, reads = next(values)
                    pieces.append(self.slot(value, piece.money, pieces, mention))
                    ref.stated += stated_values(value, reads)
                else:
                    pieces.append(piece)
        except Discarded:
            return False
        ref.text = printed(pieces)
        return True

    def slot(self, value: Any, money: bool, before: list[Piece], mention: Any) -> Slot:
        """An amount goes without its currency where the words `before` it end in that."""
        formatter = self.matcher.formatter
        words, currency = formatter.say(value, money, mention), formatter.currency
        english = self.language.english
        if money and currency and printed(before).rstrip().endswith(currency):
            return Slot(value, words.replace(currency, "", 1).strip(), english=english)
        return Slot(value, words, money and bool(currency), english=english)
