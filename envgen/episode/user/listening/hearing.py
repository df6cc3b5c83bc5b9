"""What an agent's message asks, offers and claims, as far as its words say so exactly."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from envgen.grading.canonical import tidy
from envgen.languages.language import Language
from envgen.lazy import lazy

_SENTENCE_END = re.compile(r" (?<=[.!?\u3002] )(?<!\b[dm]r\. )(?<!\bms\. )(?<!\bmrs\. ) *|\n")
_UNSPACED_END = re.compile(r"(?<=[\u3002\u0964])(?![\u300d)])|(?<=[!?])(?![\u300d)!?\"])")
_LIST_MARK = re.compile(r"^[ \t]*(?:\d{1,2}[.)]|#+|>) +(?=\S)", re.MULTILINE)


def every_sentence(language: Language, text: str) -> list[str]:
    """Tidy, and without markup."""
    text = _LIST_MARK.sub("", tidy(text).replace("*", "").replace("`", "").replace("~", ""))
    if not language.english:  # Arabic has a question mark of its own
        text = _UNSPACED_END.sub("\n", text.replace("\u061f", "?"))
    return [*map(str.strip, _SENTENCE_END.split(text))]


@lru_cache(maxsize=64)
def sentences(language: Language, text: str) -> tuple[str, ...]:
    """Without such courtesies as "Anything else?"."""
    cues = language.cues
    return tuple(
        sentence
        for sentence in every_sentence(language, text)
        if sentence and (not cues["courtesy"].search(sentence) or cues["confirms"].search(sentence))
    )


class Reading:
    """Each finding is worked out when it is first needed. A model may give them all instead."""

    stated: str | None = None  # the answer alone, where a model has picked it out
    steps: list[str] | None = None  # likewise, what the user is to do on their device

    def __init__(
        self, language: Language, text: str = "", found: Mapping[str, Any] | None = None
    ) -> None:
        self.cues, self.said = language.cues, sentences(language, text)
        self.whole = "\n".join(self.said)
        vars(self).update(found or {})

    def has(self, cue: str, where: str | None = None) -> bool:
        return self.cues[cue].search(self.whole if where is None else where) is not None

    @lazy
    def asking(self) -> list[str]:
        return [s for s in self.said if "?" in s or self.has("asks", s)]

    @lazy
    def asks(self) -> bool:
        """For information."""
        return any(not (self.has("offers", s) or self.has("confirms", s)) for s in self.asking)

    @lazy
    def identity(self) -> bool:
        """It asks who the user is."""
        return self.has("identity", None if self.asks else " ".join(self.asking))

    @lazy
    def confirms(self) -> bool:
        """It asks leave to go ahead."""
        return any(self.has("confirms", s) and not self.has("open", s) for s in self.asking)

    @lazy
    def offers(self) -> bool:
        return any(self.has("offers", sentence) for sentence in self.asking)

    @lazy
    def done(self) -> bool:
        """It says that something was done."""
        return any(self.has("done", s) for s in self.said if s not in self.asking)

    @lazy
    def claims_done(self) -> bool:
        """It says so in so many words."""
        return not self.doubts and self.has("claims_done")

    @lazy
    def doubts(self) -> bool:
        """It has some word that could deny an outcome."""
        return self.has("doubts")

    @lazy
    def refuses(self) -> bool:
        """Beyond doubt, and not just for now."""
        final = (self.has("refuses", s) and not self.has("for_now", s) for s in self.said)
        return self.doubts and any(final) and not self.has("trouble")

    @lazy
    def says(self) -> bool | None:
        """Yes or no, unless it says both."""
        yes, no = self.has("yes"), self.has("no")
        if not (yes or no) or self.has("wavers"):
            return None
        return None if any(self.has("no" if yes else "yes", s) for s in self.said[1:]) else yes

    def __getattr__(self, cue: str) -> bool:
        """Any other cue of `phrases.yaml`, anywhere in the message."""
        if cue not in self.cues:
            raise AttributeError(cue)
        found = vars(self)[cue] = self.has(cue)
        return found


hear = lru_cache(maxsize=256)(Reading)
