"""Ways of saying a request less plainly, all of which leave its meaning as it was."""

from collections.abc import Sequence
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import Any

Turn = dict[str, Any]

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)  # str.lower can change a text's length
_CORRECTIONS = (
    'Wait, I have changed my mind: not "{other}", but {phrase}.',
    'Actually, no. Where I said "{other}", make that {phrase}.',
    'On second thoughts, forget "{other}": make it {phrase} instead.',
)
_HEDGES = (
    "I'm not sure how these things work, or what you would call this.",
    "It's about that thing, you know the one. I'll try to explain.",
    "I've been meaning to sort out this and that for a while.",
)
_SLIPS = (
    "I wrote to you about this before. No, sorry, that was somebody else entirely.",
    "I'm in a terrible hurry. Well, no, I'm not really.",
    "I have the paperwork here somewhere. Actually no, I don't think there ever was any.",
)
_REPEATS = (
    'Just so that it\'s clear, I did say "{phrase}".',
    'Sorry to repeat myself, but that was "{phrase}".',
)
_PADDING = (
    "That is what I'm writing about, as I say, and it's the reason for this message.",
    "I know that I've just said all that, but it is what I'm after.",
)
_ASIDES = (
    "It hasn't stopped raining here all week, by the way.",
    "My neighbour has been drilling since breakfast, so forgive me if I seem distracted.",
    "I'm typing this on the train, and the person opposite is eating an enormous sandwich.",
    "My sister has just taken up the trombone, which has nothing to do with anything.",
    "I watched a wonderful film about lighthouses last night.",
    "My tomatoes have done badly again, but that's my own problem.",
)


def occurrences(phrase: str, text: str) -> list[int]:
    """Where a phrase stands whole, in any case: "Max" does not in "Maxine"."""
    phrase, text = phrase.translate(_LOWER), text.translate(_LOWER)
    found, at = [], text.find(phrase)
    while at >= 0:
        end = at + len(phrase)
        if not (text[at - 1 : at].isalnum() or text[end : end + 1].isalnum()):
            found.append(at)
        at = text.find(phrase, at + 1)
    return found


def swapped(text: str, phrase: str, other: str) -> str | None:
    """`text` with `other` for `phrase`, or None unless each then points at one place."""
    found = occurrences(phrase, text)
    if len(found) != 1:
        return None
    text = text[: found[0]] + other + text[found[0] + len(phrase) :]
    return text if len(occurrences(other, text)) == 1 else None


def corrected(text: str, detail: dict[str, str], random: Random) -> str | None:
    """The message with a wrong detail, which its last sentence puts right."""
    wrong = swapped(text, detail["phrase"], detail["other"]) if "other" in detail else None
    return wrong and f"{wrong} {random.choice(_CORRECTIONS).format_map(detail)}"


def _blurred(text: str, detail: dict[str, str]) -> str | None:
    vague = swapped(text, detail["phrase"], detail["vague"])
    lead = "Found it:" if detail["vague"].startswith("(") else f'By "{detail["vague"]}" I mean'
    return vague and f"{vague} {lead} {detail['phrase']}."


def muddled(text: str, turns: Sequence[Turn], level: float, random: Random) -> str:
    """A message that holds `turns` in full, as a vague, self-correcting or chatty user sends it."""
    vague, correcting, redundant, off_topic = (random.random() < level / 2 for _ in range(4))
    details = [turn["detail"] for turn in turns if "detail" in turn]
    phrases = [phrase for turn in turns for phrase in turn.get("stated", ())]
    detail = random.choice(details) if details else None
    if correcting and detail and (other := corrected(text, detail, random)):
        text, detail = other, None  # a detail is garbled in one way at most
    elif correcting:
        text = f"{random.choice(_SLIPS)} {text}"
    if vague:
        text = (detail and _blurred(text, detail)) or f"{random.choice(_HEDGES)} {text}"
    if redundant and phrases:
        text += " " + random.choice(_REPEATS).format(phrase=random.choice(phrases))
    elif redundant:
        text += " " + random.choice(_PADDING)
    return f"{text} {random.choice(_ASIDES)}" if off_topic else text
