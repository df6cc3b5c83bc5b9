"""Joining requests into one person's message, in words that give their order."""

from collections.abc import Sequence
from random import Random

from envgen.tasks.wording import PHRASES
from envgen.tasks.wording.sentences import Wording

_WORDS = PHRASES["message"]
MAX_REQUESTS: int = max(_WORDS["counts"])


def message(introduction: str, wordings: Sequence[Wording], layout: int, courtesy: int) -> str:
    """Every message gives the order, since doing so only where it matters would be a hint."""
    random = Random(f"layout/{layout}")
    greetings, closings = _WORDS["greetings"], _WORDS["closings"]
    opening = [greetings[courtesy % len(greetings)], introduction]
    closing = closings[courtesy // len(greetings) % len(closings)]
    if len(wordings) == 1:
        return _spaced([*opening, wordings[0].text, closing])
    count = _WORDS["counts"][len(wordings)]
    if random.random() < 0.1 * len(wordings):
        opening.append(random.choice(_WORDS["before_list"]).format(count=count))
        lines = [f"{number}. {wording.text}" for number, wording in enumerate(wordings, 1)]
        return "\n".join([_spaced(opening), *lines, closing]).strip()
    middle = random.sample(_WORDS["next"], len(_WORDS["next"])) * 2
    last = random.choice(_WORDS["last" if len(wordings) > 2 else "next"])
    joins = [random.choice(_WORDS["first"]), *middle[: len(wordings) - 2], last]
    opening.append(random.choice(_WORDS["before_prose"]).format(count=count))
    sentences = [join.format(request=w.inner) for join, w in zip(joins, wordings, strict=True)]
    return _spaced([*opening, *sentences, closing])


def _spaced(sentences: Sequence[str]) -> str:
    return " ".join(filter(None, sentences))
