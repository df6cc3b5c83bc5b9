"""Words in pieces, literal text and filled slots, and how they are printed."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

_TAKES_AN = re.compile(r"(?!u[bcfhjkqrst][aeiou]|uni|eu|one)[aeiou]|(8|11\b|18\b)")


class Slot(NamedTuple):
    """A pair of braces, filled in: a value or a row, and the words for it."""

    value: Any
    words: str
    money: bool = False  # the words are an amount, with its currency
    capital: bool = False  # they begin a sentence
    english: bool = True

    @property
    def text(self) -> str:
        return self.words[0].upper() + self.words[1:] if self.capital else self.words


Piece = str | Slot


def printed(pieces: Iterable[Piece]) -> str:
    """The text, with "a" and "an" mended before a slot, "me's" made "my", and no 円 twice."""
    text, last, unit = "", "", ""
    for piece in pieces:
        if isinstance(piece, Slot):
            if piece.english and _TAKES_AN.match(piece.text) and re.search(r"(^|\s)[Aa] $", text):
                text = text[:-1] + "n "
            text, last = text + piece.text, piece.text
            unit = re.split(r"\d", last)[-1] if piece.money and not piece.english else ""
        elif last == "me" and piece.startswith("'s"):
            text, last = text.removesuffix(last) + "my" + piece[2:], ""
        else:
            text, last, unit = text + piece.removeprefix(unit), "", ""
    return text
