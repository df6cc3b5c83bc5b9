"""What users say they believe. Some of it is false, and the records decide."""

import re
from contextlib import suppress
from datetime import date
from random import Random
from typing import Any

from envgen.engine.state import State
from envgen.grading.task import Claim
from envgen.runtime.run import Fact, Query
from envgen.runtime.stops import Discarded, Stop
from envgen.runtime.values import Row
from envgen.runtime.wire import exact
from envgen.tasks.context import Context
from envgen.tasks.requests.handling import Draw, Handling, handle
from envgen.tasks.scenario.boundaries import edited
from envgen.tasks.scenario.field_stats import NUMBERS, TIMES
from envgen.tasks.wording import PHRASES
from envgen.tasks.wording.sentences import Wording

_WORDS = PHRASES["claims"]
_PARTICIPLE = re.compile(r"(\w+ed|born)( on| at)?")
_NO_NOUN = re.compile(r"(ed|[^su]s|\b(on|at|in|out|by|until|since|left|from|to|today|due|paid))$")
_TRUE_SHARE = 0.5  # at any other share, what is claimed would be a sign of what is so


def _claimable(drawn: Draw, handling: Handling, wording: Wording) -> dict[Fact, str]:
    """The facts that the agent must look up anyway, each with the words for its row."""
    names = {
        ref.value: ref.text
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
                if other.decision() != handling.decision():
                    said = truth if random.random() < _TRUE_SHARE else value
                    return Claim(
                        row=row.id,
                        field=row.table.fields[position].name,
                        value=exact(said),
                        hedge=random.randrange(len(_WORDS["hedges"])),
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
            hedge = _WORDS["hedges"][claim["hedge"] % len(_WORDS["hedges"])]
            statement = _statement(name, field.name.replace("_", " "), value, said)
            return hedge.format(claim=statement), value != state.get(row, position)
    raise Discarded("its claim is about nothing that the agent looks up")


def _statement(row: str, label: str, value: Any, said: str) -> str:
    """`row` is empty for the user. A field's name may be a noun, a participle or anything else."""
    form = "plain"
    if isinstance(value, bool):
        form = "marked" if value else "unmarked"
    elif row and isinstance(value, date) and (verb := _PARTICIPLE.fullmatch(label)):
        form, label = "dated", verb[1]
    elif _NO_NOUN.search(label):
        form = "recorded"
    phrase: str = _WORDS["about_row" if row else "about_user"][form]
    return phrase.format(row=row, field=label, value=said)
