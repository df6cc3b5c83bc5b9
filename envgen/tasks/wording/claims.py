"""What users say they believe. Some of it is false, and the records decide."""

import re
from contextlib import suppress
from random import Random
from typing import Any

from envgen.engine.state import State
from envgen.grading.task import Claim
from envgen.languages.boundaries import word_count
from envgen.languages.language import Language
from envgen.runtime.run import Fact, Query
from envgen.runtime.shapes import Field
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Row
from envgen.runtime.wire import exact
from envgen.tasks.context import Context
from envgen.tasks.requests.handling import Draw, Handling, handle
from envgen.tasks.scenario.boundaries import edited
from envgen.tasks.scenario.field_stats import NUMBERS, TIMES
from envgen.tasks.wording.sentences import Wording
from envgen.tasks.wording.values import field_name, that

_PARTICIPLE = re.compile(r"(\w+ed|born)( on| at)?")
_NO_NOUN = re.compile(r"(ed|[^su]s|\b(on|at|in|out|by|until|since|left|from|to|today|due|paid))$")
_STATE = re.compile(r"^(is|on|in) |(ed|ble|ive|paid|lost|open|free)$")
_TRUE_SHARE = 0.5  # at any other share, what is claimed would be a sign of what is so


def _again(row: Row, words: str, wording: Wording) -> str:
    """A description is not given twice."""
    short = that(wording.language, row.table)
    return short if short and word_count(words) > 2 and wording.only(row) else words


def _claimable(drawn: Draw, handling: Handling, wording: Wording) -> dict[Fact, str]:
    """The facts that the agent must look up anyway, each with the words for its row."""
    names = {
        ref.value: _again(ref.value, ref.text, wording)
        for ref in wording.refs
        if isinstance(ref.value, Row) and ref.text and len(ref.matches) < 2
    }
    names[drawn.user] = ""
    taken = [read for ref in wording.refs for read in ref.reads]
    needs = handling.steps[0].needs if handling.steps else []
    if handling.idle:
        needs = handling.all_needs
    return {
        read: names[read[0]]
        for read, hard in needs
        if hard
        and not isinstance(read, Query)
        and read[0] in names
        and read not in taken
        and read[0].table.fields[read[1]].type.kind in ("bool", "Literal", *NUMBERS, *TIMES)
        and _form(read[0].table.fields[read[1]])
        and (wording.language.english or read[0].table.fields[read[1]].label)
    }


def make_claim(
    context: Context,
    drawn: Draw,
    handling: Handling,
    wording: Wording,
    states: list[State],
    random: Random,
) -> Claim | None:
    """A claim about a fact on which the outcome turns."""
    state, facts = states[-1], list(_claimable(drawn, handling, wording))
    random.shuffle(facts)
    for row, position in facts[:3]:
        truth, values = state.get(row, position), context.field_stats.values(row.table, position)
        if any(other.values(row) is None or other.get(row, position) != truth for other in states):
            continue
        for value in random.sample(values, min(len(values), 5)):
            with suppress(Stop):
                other = handle(drawn, edited(state, row, {position: value}), may_idle=True)
                # Nobody asks for what they believe to be so already.
                pointless = any(one.futile for one in (other, handling))
                if other.decision() != handling.decision() and not pointless:
                    said = truth if random.random() < _TRUE_SHARE else value
                    return Claim(
                        row=row.id,
                        field=row.table.fields[position].name,
                        value=exact(said),
                        hedge=random.randrange(
                            len(wording.language["wording"]["claims"]["hedges"])
                        ),
                    )
    return None


def voice(
    context: Context,
    claim: Claim,
    drawn: Draw,
    handling: Handling,
    wording: Wording,
    state: State,
) -> tuple[str, bool]:
    """The sentence, and whether it is false."""
    for (row, position), name in _claimable(drawn, handling, wording).items():
        field = row.table.fields[position]
        if (row.id, field.name) == (claim["row"], claim["field"]):
            value = row.table.codecs[position].load(claim["value"], lambda table, id: drawn.user)
            said = context.formatter.say(value, field.type.kind == "Money", lambda row: None)
            hedges = wording.language["wording"]["claims"]["hedges"]
            hedge = hedges[claim["hedge"] % len(hedges)]
            statement = _statement(wording.language, name, field, value, said)
            return hedge.format(claim=statement), value != state.get(row, position)
    raise Discarded("its claim is about nothing that the agent looks up")


def _form(field: Field) -> tuple[str, str] | None:
    """How it is spoken of, and by what name. With no label, that goes by its name's form."""
    name, kind = field_name(field), field.type.kind
    if kind == "bool":
        return ("marked", name.removeprefix("is ")) if field.label or _STATE.search(name) else None
    if field.label:
        return "plain", name
    if name in ("status", "state"):
        return "state", name
    if kind in TIMES and (verb := _PARTICIPLE.fullmatch(name)):
        return "dated", verb[1]
    return None if _NO_NOUN.search(name) else ("plain", name)


def _statement(language: Language, row: str, field: Field, value: Any, said: str) -> str:
    """`row` is empty for the user."""
    words = language["wording"]
    if "{value}" in field.label:
        return field.label.replace("{row}", row or words["mentions"]["user"]).replace(
            "{value}", said
        )
    form, name = _form(field) or ("plain", field.name)
    form = "unmarked" if value is False else form
    phrase: str = words["claims"]["about_row" if row else "about_user"][form]
    return phrase.format(row=row, field=name, value=said)
