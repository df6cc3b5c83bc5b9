"""Ways of saying a request less plainly, all of which leave its meaning as it was."""

from collections.abc import Sequence
from random import Random

from envgen.grading.task import Detail, Turn
from envgen.languages.boundaries import occurrences
from envgen.languages.language import Language


def swapped(text: str, phrase: str, other: str) -> str | None:
    """`text` with `other` for `phrase`, or None unless each then points at one place."""
    found = occurrences(phrase, text)
    if len(found) != 1:
        return None
    text = text[: found[0]] + other + text[found[0] + len(phrase) :]
    return text if len(occurrences(other, text)) == 1 else None


def corrected(language: Language, text: str, detail: Detail, random: Random) -> str | None:
    """The message with a wrong detail, which its last sentence puts right."""
    wrong = swapped(text, detail["phrase"], detail["other"]) if "other" in detail else None
    return wrong and language.join(
        wrong, random.choice(language["user"]["corrections"]).format_map(detail)
    )


def _blurred(language: Language, text: str, detail: Detail) -> str | None:
    vague = swapped(text, detail["phrase"], detail["vague"])
    line = language["user"]["found" if detail["vague"].startswith(("(", "\uff08")) else "meant"]
    return vague and language.join(vague, line.format_map(detail))


def muddled(
    language: Language, text: str, turns: Sequence[Turn], level: float, random: Random
) -> str:
    """A message that holds `turns` in full, as a vague, self-correcting or chatty user sends it."""
    says, join = language["user"], language.join
    vague, correcting, redundant, off_topic = (random.random() < level / 2 for _ in range(4))
    details = [turn["detail"] for turn in turns if "detail" in turn]
    stated = [phrase for turn in turns for phrase in turn.get("stated", ())]
    detail = random.choice(details) if details else None
    if correcting and detail and (other := corrected(language, text, detail, random)):
        text, detail = other, None  # a detail is garbled in one way at most
    elif correcting:
        text = join(random.choice(says["slips"]), text)
    if vague:
        text = (detail and _blurred(language, text, detail)) or join(
            random.choice(says["hedges"]), text
        )
    if redundant and stated:
        text = join(text, random.choice(says["repeats"]).format(phrase=random.choice(stated)))
    elif redundant:
        text = join(text, random.choice(says["padding"]))
    return join(text, random.choice(says["asides"])) if off_topic else text
