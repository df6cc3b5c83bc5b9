"""Joining requests into one person's message, in words that give their order."""

from collections.abc import Sequence
from random import Random

from envgen.tasks.wording.sentences import Wording

_GREETINGS = ("", "", "Hi.", "Hello.", "Hi there.", "Good day.", "Hello there.", "Hey.")
_CLOSINGS = (
    "",
    "",
    "Thanks.",
    "Thank you.",
    "Thanks a lot.",
    "Much appreciated.",
    "Many thanks.",
    "Cheers.",
)
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight")
_LISTED = (
    "I have {} things, in this order:",
    "Could you take these {} in order?",
    "There are {} things to go through, one after the other:",
)
_OPENERS = ("", "", "I have {} things for you.", "There are {} things today.")
_FIRST = ("First, ", "To start with, ", "First of all, ")
_NEXT = ("Next, ", "After that, ", "Then, ", "Once that's dealt with, ", "Following that, ")
_LAST = ("Finally, ", "Last of all, ", "And after that, ", "Lastly, ")
MAX_REQUESTS = len(_COUNTS) + 1


def message(introduction: str, wordings: Sequence[Wording], layout: int, courtesy: int) -> str:
    """Every message gives the order, since doing so only where it matters would be a hint."""
    random = Random(f"layout/{layout}")
    greeting = _GREETINGS[courtesy % len(_GREETINGS)]
    closing = _CLOSINGS[courtesy // len(_GREETINGS) % len(_CLOSINGS)]
    opening = [greeting, introduction]
    if len(wordings) == 1:
        return _spaced([*opening, wordings[0].text, closing])
    count = _COUNTS[len(wordings) - 2]
    if random.random() < 0.1 * len(wordings):
        lines = [f"{number}. {wording.text}" for number, wording in enumerate(wordings, 1)]
        return "\n".join(
            [_spaced([*opening, random.choice(_LISTED).format(count)]), *lines, closing]
        ).strip()
    middle = random.sample(_NEXT, len(_NEXT)) * 2
    last = random.choice(_LAST if len(wordings) > 2 else _NEXT)
    links = [random.choice(_FIRST), *middle[: len(wordings) - 2], last]
    sentences = [link + wording.inner for link, wording in zip(links, wordings, strict=True)]
    return _spaced([*opening, random.choice(_OPENERS).format(count), *sentences, closing])


def _spaced(sentences: Sequence[str]) -> str:
    return " ".join(filter(None, sentences))
