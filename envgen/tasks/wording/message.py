"""Joining requests into one person's message, in their voice."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, Literal, NamedTuple

from envgen.languages.boundaries import word_count
from envgen.languages.language import ENGLISH, Language
from envgen.runtime.values import Row
from envgen.tasks.wording.pieces import Slot
from envgen.tasks.wording.sentences import Wording
from envgen.tasks.wording.values import that

MAX_REQUESTS: int = max(ENGLISH["wording"]["message"]["counts"])
_PARAGRAPH = 3  # requests


class Item(NamedTuple):
    """A request's words in the message, and how it stands to those before it."""

    wording: Wording
    link: Literal["also", "related", "then", "after"]


def message(
    language: Language, introduction: str, items: Sequence[Item], layout: int, courtesy: int
) -> str:
    """`layout` settles the voice and its phrases, and `courtesy` the greeting and the closing."""
    random = Random(f"layout/{layout}")
    words = language["wording"]["message"]
    voice: dict[str, Any] = words["voices"]["plain"] | random.choice([*words["voices"].values()])
    greetings, closings = voice["greetings"], voice["closings"]
    greeting = greetings[courtesy % len(greetings)]
    closing = closings[courtesy // len(greetings) % len(closings)]
    opening = [greeting + ("\n" if greeting.endswith(",") else ""), introduction]
    if len(items) == 1:
        return _spaced(language, [*opening, items[0].wording.text, closing])
    count = words["counts"][len(items)]
    if random.random() < voice["lists"] * (len(items) - 2) + 0.3 * (len(items) > 5):
        ordered = any(item.link in ("then", "after") for item in items)
        heading = random.choice(voice["before_steps" if ordered else "before_list"])
        lines = [f"{f'{n}.' if ordered else '-'} {i.wording.text}" for n, i in enumerate(items, 1)]
        return "\n".join(
            [_spaced(language, [*opening, heading.format(count=count)]), *lines, closing]
        ).strip()
    if len(items) > 2:
        opening.append(random.choice(voice["before_prose"]).format(count=count))
    sentences, used = [items[0].wording.text], set[str]()
    for at, (wording, link) in enumerate(items[1:], 1):
        join = random.choice([j for j in voice[link] if j not in used] or voice[link])
        used.add(join)
        gap = "\n\n" if at % _PARAGRAPH == 0 and link == "also" else ""
        sentences.append(gap + join.format(request=wording.text, inner=wording.inner))
    return _spaced(language, [*opening, *sentences, closing])


def shortened(wording: Wording, last: Wording) -> Wording:
    """With "that order" for a row that the last request has just described in the same words."""
    named = [slot.words for slot in last.slots]
    pieces = list(wording.pieces)
    for at, slot in enumerate(pieces):
        if isinstance(slot, Slot) and isinstance(row := slot.value, Row) and slot.words in named:
            described = word_count(slot.words) > 2 and not slot.words.startswith(("a ", "an "))
            short = that(wording.language, row.table)
            if short and described and last.only(row) and wording.only(row):
                pieces[at] = slot._replace(words=short)
    return replace(wording, pieces=pieces)


def repeated(language: Language, slot: Slot) -> Wording:
    """The last request again, for another row."""
    return Wording([language["wording"]["message"]["same"].format(row=slot.words)])


def _spaced(language: Language, sentences: Sequence[str]) -> str:
    return re.sub(r" ?\n ?", "\n", language.join(*sentences))
