"""The details of a request that a user could hold back, or first give wrongly."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any

from envgen.engine.state import own_rows
from envgen.episode.user.chatter import swapped
from envgen.grading.canonical import is_note
from envgen.grading.changes import diff
from envgen.grading.mutations import look_alike
from envgen.grading.task import Call
from envgen.languages.boundaries import apart, occurrences
from envgen.runtime.stops import Stop
from envgen.runtime.values import Row, parts
from envgen.tasks.draft import Draft
from envgen.tasks.requests.handling import Handling, HandlingStep, handle
from envgen.tasks.wording.mentions import Mentioner
from envgen.tasks.wording.pieces import Slot, printed
from envgen.tasks.wording.values import noun

# A slot that opens a sentence, follows a determiner or is part of a longer word must stay as it is.
_BOUND_BEFORE = re.compile(r"\b(an?|the|my|our|this|that)\s$|^\s*$|[.?!]\s$|[^\W_]$", re.IGNORECASE)
_BOUND_AFTER = re.compile(r"['\u2019-]|[.,:/]\d|[^\W_]")


@dataclass
class Detail:
    """A value or a row that fills a slot in the wording of request `index`."""

    draft: Draft
    index: int
    slot: Slot

    def __post_init__(self) -> None:
        self.part = self.draft.parts[self.index]
        self.state = self.draft.states[self.index]
        self.value, self.phrase, self.money = self.slot.value, self.slot.text, self.slot.money

    def vague(self) -> str:
        language = self.part.wording.language
        words: dict[str, str] = language["wording"]["vague"]
        match self.value:
            case Row():
                mine = self.state.owner(self.value) is self.draft.user
                return words["own_row" if mine else "row"].format(
                    noun=noun(language, self.value.table)
                )
            case datetime():
                return words["moment"]
            case date():
                return words["day"]
            case int() | Decimal():
                return words["amount" if self.money else "number"]
        return words["other"]

    def passed_by(self, step: HandlingStep) -> bool:
        fields = step.tool.parameters
        given = [value for name, value in step.arguments.items() if not is_note(fields[name].type)]
        return any(_same(item, self.value) for item in parts(given))

    def heard(self) -> bool:
        """Whether the user has given it away before."""
        earlier = self.draft.parts[: self.index]
        said = " ".join([self.draft.introduction, *(part.wording.text for part in earlier)])
        return bool(occurrences(self.phrase, said)) or any(
            self.value is row for part in earlier for row in part.intent.subjects
        )

    def can_be_withheld(self) -> bool:
        """Whether nothing else gives it away, and no write of the request can do without it."""
        row = self.value
        mine = isinstance(row, Row) and self.state.owner(row) is self.draft.user
        if mine and len(own_rows(self.state, self.draft.user, row.table)) < 2:
            return False
        return not self.heard() and all(map(self.passed_by, writes(self.part.handling)))

    def neighbour(self) -> Any:
        """Another value of the same kind, or None."""
        match self.value:
            case int() | Decimal():
                return self.value + (10 if self.money else 1)
            case date() if self.value.year < 9999:
                return self.value + timedelta(days=1)
            case str() if re.fullmatch(r"[-+() 0-9]{6,}[0-9]", self.value):
                return f"{self.value[:-1]}{(int(self.value[-1]) + 3) % 10}"
        return None

    def other_value(self) -> str | None:
        value, formatter = self.neighbour(), self.draft.context.formatter
        return None if value is None else self.usable(formatter.say(value, self.money, str))

    def other_row(self, random: Random) -> str | None:
        row, state, draft = self.value, self.state, self.draft
        if not isinstance(row, Row):
            return None
        other = state.find(row.table, look_alike(state, draft.user, row.table.name, row.id) or "")
        if other is None or other in self.part.intent.subjects:
            return None
        if state.owner(other) is not state.owner(row):
            return None
        with suppress(Stop):
            ref = Mentioner(draft.context.matcher, [state], draft.user, random, wish=1).refer(other)
            return self.usable(ref.text) if ref else None
        return None

    def usable(self, other: str) -> str | None:
        """A stored turn is text, in which the phrase and its stand-in must each have one place."""
        text = swapped(self.part.wording.text, self.phrase, other)
        return other if text and not occurrences(self.phrase, text) else None

    def first_version(self) -> Call | None:
        """The write for `neighbour`, if it is allowed and the real one leaves no trace of it."""
        drawn, handling, other = self.part.intent.drawn, self.part.handling, self.neighbour()
        names = [name for name, value in drawn.locals.items() if _same(value, self.value)]
        if other is None or len(names) != 1 or not _plain(handling) or self.heard():
            return None
        if not self.passed_by(handling.steps[0]):
            return None
        with suppress(Stop):
            first = handle(drawn._replace(locals=drawn.locals | {names[0]: other}), self.state)
            second = handle(drawn, first.state)
            if (
                _plain(first)
                and _plain(second)
                and second.decision() == handling.decision()
                and _cells(first) == _cells(handling)
                and diff(self.state, second.state, False) == diff(self.state, handling.state, False)
            ):
                return first.steps[0].call
        return None


def details(draft: Draft, index: int) -> Iterator[Detail]:
    """Those for which other words can stand without spoiling the sentence."""
    part = draft.parts[index]
    wording = part.wording
    for at, slot in enumerate(wording.pieces):
        if not isinstance(slot, Slot) or not slot.words:
            continue
        before, after = printed(wording.pieces[:at]), printed(wording.pieces[at + 1 :])
        if not wording.language.gap:
            if not apart(before + slot.text + after, len(before), len(before + slot.text)):
                continue
        elif _BOUND_BEFORE.search(before) or _BOUND_AFTER.match(after):
            continue
        detail, value = Detail(draft, index, slot), slot.value
        if isinstance(value, Row):
            fit = any(ref.value is value and ref.kind in ("id", "query") for ref in wording.refs)
        elif isinstance(value, str):  # any other text may be a turn of phrase, or a mere note
            fit = any(map(detail.passed_by, part.handling.steps))
        else:
            fit = type(value) in (int, Decimal, date, datetime)
        if fit and detail.usable(detail.vague()):
            yield detail


def writes(handling: Handling) -> list[HandlingStep]:
    writers = handling.state.world.program.writers
    return [step for step in handling.steps if step.tool.name in writers and not step.refused]


def _plain(handling: Handling) -> bool:
    """Whether it is a single call that only sets fields."""
    if len(handling.steps) != 1 or handling.declined or handling.answers or handling.ends:
        return False
    run = handling.steps[0].outcome.run
    return handling.changed and all(old and run.state.values(r) for r, old in run.before.items())


def _cells(handling: Handling) -> list[tuple[str, str, list[str]]]:
    changes = diff(handling.steps[0].before, handling.state)
    return [(change["entity"], change["id"], list(change["fields"])) for change in changes]


def _same(one: Any, other: Any) -> bool:
    return not isinstance(one, bool) and bool(one == other)
