"""One language: its phrases, and how it writes dates, amounts and lists."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from envgen.languages.boundaries import LETTER, UNSPACED
from envgen.languages.catalogue import english, overlaid, shipped
from envgen.templates import read_yaml

if TYPE_CHECKING:
    from babel import Locale  # an English service never imports it

_OPENING = ("yes", "no")  # cues that count only as a reply's first words, standing alone


class Language:
    """`language["user"]` is a section of the catalogue, with English for whatever `own` lacks."""

    def __init__(self, code: str, given: dict[str, Any] | None = None) -> None:
        """`given` are a blueprint's phrases, which go over any that are shipped."""
        self.code, self.given, self.base = code, given, code.partition("_")[0]
        path = None if code == "en" else shipped().get(self.base)
        self.own: dict[str, Any] = overlaid(read_yaml(path) if path else {}, given or {})
        self.english = code == "en"
        self.gap = "" if self.base in ("ja", "zh") else " "  # between sentences
        self._sections: dict[str, dict[str, Any]] = {}

    def __getitem__(self, section: str) -> dict[str, Any]:
        if section not in self._sections:
            self._sections[section] = overlaid(english(section), self.own.get(section, {}))
        return self._sections[section]

    def join(self, *sentences: str | None) -> str:
        return self.gap.join(filter(None, sentences))

    def prompt(self, name: str, /, **values: object) -> str:
        """A part of the agent's system message."""
        return str(self["prompts"][name].format_map(values))

    def joined(self, word: str, items: Iterable[str]) -> str:
        """With "and" or "or" between each two."""
        return str(self["common"][word]).join(items)

    @cached_property
    def locale(self) -> Locale:
        """Raises `LookupError` for a code that Babel does not know."""
        from babel import Locale, UnknownLocaleError

        try:
            return Locale.parse(self.code)
        except (UnknownLocaleError, ValueError):
            raise LookupError(self.code) from None

    @property
    def likeliest(self) -> str:
        """With the country where it is most spoken, as in de_DE."""
        from babel.core import get_global

        return f"{self.base}_{get_global('likely_subtags').get(self.base, '').split('_')[-1]}"

    @cached_property
    def cues(self) -> dict[str, re.Pattern[str]]:
        """What the listener listens for, in a sentence that `tidy` has prepared."""
        given = self["listening"]["cues"] | self.own.get("common", {}).get("cues", {})
        return {name: _pattern(cue, name) for name, cue in given.items()}

    @cached_property
    def meanings(self) -> dict[str, re.Pattern[str]]:
        """Its words for those that values are read by, such as "not" and "tomorrow"."""
        return {name: _pattern(words) for name, words in self["common"]["meanings"].items()}

    def day(self, value: date, year: bool = True, weekday: bool = False) -> str:
        """Without its year it always has its weekday."""
        from babel.dates import format_date, format_skeleton

        if year:
            return _plain(format_date(value, "full" if weekday else "long", self.locale))
        return _plain(format_skeleton("MMMMEd", value, locale=self.locale))

    def figures(self, number: str) -> str:
        """A number with English marks, in those of the locale."""
        if self.english:
            return number
        from babel.numbers import get_decimal_symbol, get_group_symbol

        marks = {",": get_group_symbol(self.locale), ".": get_decimal_symbol(self.locale)}
        return _plain(number.translate(str.maketrans(marks)))

    def amount(self, value: Decimal, places: int, currency: str) -> str:
        sign, digits = "-" * (value < 0), self.figures(f"{abs(value):,.{places}f}")
        if not self.english and UNSPACED.match(currency):  # a word, such as 円, and no sign
            return sign + digits + currency
        if not self.english and "\u00a4" in self.locale.currency_formats["standard"].suffix[0]:
            return f"{sign}{digits} {currency}".strip()
        return f"{sign}{currency}{' ' * currency[-1:].isalpha()}{digits}"

    def duration(self, count: int, unit: str) -> str:
        from babel.units import format_unit

        return _plain(format_unit(count, f"duration-{unit}", locale=self.locale)).replace(
            " ", self.gap
        )

    def series(self, items: Sequence[str]) -> str:
        from babel.lists import format_list

        return format_list(items, locale=self.locale)


def _plain(text: str) -> str:
    """With spaces that a keyboard has."""
    return " ".join(text.split())


def _pattern(cue: str | list[str], name: str = "") -> re.Pattern[str]:
    """A text is a regular expression, and a list holds literal phrases."""
    if isinstance(cue, str):
        return re.compile(cue.replace("\n", ""))
    phrases = sorted((_literal(phrase) for phrase in cue), key=len, reverse=True)
    either = f"(?:{'|'.join(phrases) or '(?!)'})"
    if name in _OPENING:
        return re.compile(rf"^\W*{either}(?= ?(?:[^\w\s]|$|\n))")
    return re.compile(rf"^\W*{either}" if name == "open" else either)


def _literal(phrase: str) -> str:
    phrase = normalize("NFKC", phrase).replace("\u2019", "'").casefold().strip()
    before = rf"(?<!(?!\d){LETTER})" if re.match(LETTER, phrase) else ""
    after = rf"(?!(?!\d){LETTER})" if re.match(LETTER, phrase[-1:]) else ""
    return before + re.escape(phrase) + after


ENGLISH = Language("en")
