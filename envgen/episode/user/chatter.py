"""Ways of saying a request less plainly, all of which leave its meaning as it was."""

from collections.abc import Sequence
from random import Random
from string import ascii_lowercase, ascii_uppercase

from envgen.grading.task import Detail, Turn
from envgen.templates import phrases

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)  # str.lower can change a text's length
_SAYS = phrases(__file__)


def occurrences(phrase: str, text: str) -> list[int]:
    """Where a phrase stands whole, in any case: "Max" does not in "Maxine"."""
    phrase, text = (t.lower() if t.isascii() else t.translate(_LOWER) for t in (phrase, text))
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


def corrected(text: str, detail: Detail, random: Random) -> str | None:
    """The message with a wrong detail, which its last sentence puts right."""
    wrong = swapped(text, detail["phrase"], detail["other"]) if "other" in detail else None
    return wrong and f"{wrong} {random.choice(_SAYS['corrections']).format_map(detail)}"


def _blurred(text: str, detail: Detail) -> str | None:
    vague = swapped(text, detail["phrase"], detail["vague"])
    line = _SAYS["found" if detail["vague"].startswith("(") else "meant"]
    return vague and f"{vague} {line.format_map(detail)}"


def muddled(text: str, turns: Sequence[Turn], level: float, random: Random) -> str:
    """A message that holds `turns` in full, as a vague, self-correcting or chatty user sends it."""
    vague, correcting, redundant, off_topic = (random.random() < level / 2 for _ in range(4))
    details = [turn["detail"] for turn in turns if "detail" in turn]
    stated = [phrase for turn in turns for phrase in turn.get("stated", ())]
    detail = random.choice(details) if details else None
    if correcting and detail and (other := corrected(text, detail, random)):
        text, detail = other, None  # a detail is garbled in one way at most
    elif correcting:
        text = f"{random.choice(_SAYS['slips'])} {text}"
    if vague:
        text = (detail and _blurred(text, detail)) or f"{random.choice(_SAYS['hedges'])} {text}"
    if redundant and stated:
        text += " " + random.choice(_SAYS["repeats"]).format(phrase=random.choice(stated))
    elif redundant:
        text += " " + random.choice(_SAYS["padding"])
    return f"{text} {random.choice(_SAYS['asides'])}" if off_topic else text
