"""Keeping a user's rows out of the findings that a model is sent."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from envgen.data.sheet import Sheet

MARK = "…"
_WORD = re.compile(r"[^\W_]+")
# The parts of envgen whose sentences a finding is made of.
_SPEAKERS = ("blueprint", "check", "data", "design", "engine", "grading", "runtime", "tasks")
_COUNTS = r"(?<=Of )\d+(?= draws)|\d+(?= because )|(?<= scores )[01]\b"


class Screen:
    """Lets through the words that envgen or the blueprint wrote, and nothing else.

    Code may cut up or recase a value before a message quotes it, so it would not do to look only
    for the values themselves. They are looked for too, since a value may be a common word.
    """

    def __init__(self, sheets: Iterable[Sheet]) -> None:
        lines = (line for sheet in sheets for line in sheet.lines)
        self._texts = {text for line in lines for text in _texts(line.cells) if len(text) > 2}

    def __call__(self, message: str, source: str) -> str:
        """`source` is the blueprint that the message is about, which the model has seen."""
        quoted = [text for text in self._texts if text in message and text not in source]
        for text in sorted(quoted, key=lambda text: (-len(text), text)):
            message = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", MARK, message)
        known = _own_words() | {
            word for word in _WORD.findall(source.lower()) if not word.isdigit()
        }

        def screened(match: re.Match[str]) -> str:
            code = match["code"]
            if code is not None:
                return match[0] if code in source else f"`{MARK}`"
            return match[0] if match["count"] or match[0].lower() in known else MARK

        kept = re.sub(rf"`(?P<code>[^`]+)`|(?P<count>{_COUNTS})|{_WORD.pattern}", screened, message)
        return re.sub(rf"{MARK}(?:[ .,:@_-]{{0,2}}{MARK})+", MARK, kept)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value.strip()
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


@cache
def _own_words() -> set[str]:
    package = Path(__file__).parents[1]
    files = [file for part in _SPEAKERS for file in (package / part).rglob("*.py")]
    return {
        word for file in files for word in re.findall("[a-z]+", file.read_text("utf-8").lower())
    }
