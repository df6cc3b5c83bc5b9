"""The numbers, dates and times in a text that `tidy` has prepared."""

import re
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_DAYS = "mon tue wed thu fri sat sun".split()  # noqa: SIM905
_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? (?:the )?$")
_YEAR = r"(?:,? (?P<year>[12]\d{3})(?![\d:]))?"
_DATES = [
    re.compile(r"(?<![\d-])(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)t?"),
    re.compile(
        rf"(?<![\w:.])(?P<day>\d\d?)(?:st|nd|rd|th)?(?: of)?[ -](?P<month>{_MONTH})\b\.?{_YEAR}"
    ),
    re.compile(
        rf"\b(?P<month>{_MONTH})\.? (?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?(?![\w:]){_YEAR}"
    ),
    re.compile(r"(?<![\d./-])(?P<day>\d\d?)[-/.](?P<either>\d\d?)[-/.](?P<year>\d{4})(?!\d)"),
]
_NUMERIC_DATE = re.compile(r"[-/.](?<=\d.)\d\d?[-/.]\d")
_TIME = re.compile(
    r"(\d(?<![\d:.+-]\d)\d?)(?:[:.](\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m\b|(?<=:\d\d))"
)
_WORD = re.compile(r"[^\W\d_]+(?:['.][^\W\d_]{1,2}\b)?")
_NEAR = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
# An id, a code, an email address, a phone number or an ordinal holds digits, and is no quantity.
_CODE = re.compile(
    r"(?<![\w#@.-])(?:[a-z#][a-z_.#@-]{0,40}\d[\w.@-]*|\d{1,20}[a-z]{1,20}\d\w*|"
    r"\d{1,20}(?:-\d{1,20}){2,9}|\d\d?(?:st|nd|rd|th)\b)"
)
_NUMBER = re.compile(
    r"(?=[-mn\u00a4\d.])(?<![\w.])((?:-|minus |negative )?)(\u00a4 ?)?(-?)"
    r"(\d{1,3}(?:[, .']\d{3}){1,5}(?:[.,]\d{1,20})?(?!\d)|"
    r"\d{1,18}(?:\.\d{1,20}|,\d\d?(?!\d))?|\.\d{1,20})"
    r"(?!\d)( ?\u00a4)?"
)
_CURRENCIES = (
    r"us\$|[$\u20ac\u00a3\u00a5\u5186]|(?<![a-z])(?:usd|eur|gbp|jpy|dollars?|euros?)(?![a-z])"
)
_UNITS = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
SPELLED = {word: n for n, word in enumerate(_UNITS)} | {"once": 1, "twice": 2, "single": 1}
SPELLED |= {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_POINTERS = {"that", "this", "which", "the", "each", "any", "no", "another", "every", "at"}
SCALES = {"k", "m", "hundred", "thousand", "million", "billion", "dozen", "half", "cent", "cents"}


class Day(NamedTuple):
    """Without `sure` its year was left out, or its day and month could be either way round."""

    date: date
    sure: bool


class Number(NamedTuple):
    value: Decimal
    money: bool  # it has a currency's sign or name


class Quantities(NamedTuple):
    days: list[Day]
    times: list[time]
    numbers: list[Number]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.replace("n't", " not"))


@lru_cache(maxsize=16)
def quantities(text: str, today: date, currency: str) -> Quantities:
    """Each kind in the order of the text. The digits of a date or a time are not numbers too."""
    days, times, words = list[tuple[int, Day]](), list[time](), words_of(text)

    def take_day(match: re.Match[str]) -> str:
        days.extend((match.start(), day) for day in _days(match, today))
        return " " * len(match[0])

    def take_time(match: re.Match[str]) -> str:
        hour = int(match[1]) % 12 + 12 * (match[4] == "p") if match[4] else int(match[1])
        with suppress(ValueError):
            times.append(time(hour, int(match[2] or 0), int(match[3] or 0)))
        return " "

    named = any(word[:3] in MONTHS for word in set(words))
    numeric = _NUMERIC_DATE.search(text)
    for pattern, likely in zip(_DATES, (numeric, named, named, numeric), strict=True):
        text = pattern.sub(take_day, text) if likely else text
    found = [day for _, day in sorted(days)]
    found += [Day(today + timedelta(_NEAR[word]), True) for word in words if word in _NEAR]
    text = _TIME.sub(take_time, text)
    times += [time(12 * (word != "midnight")) for word in words if word in ("noon", "midnight")]
    if currency := currency.strip().casefold():
        text = re.sub(rf"(?<![a-z]){re.escape(currency)}(?![a-z])", "\u00a4", text)
    text = _CODE.sub(" ", re.sub(_CURRENCIES, "\u00a4", text))
    numbers = [
        Number(-_decimal(digits) if sign or inner else _decimal(digits), bool(before or after))
        for sign, before, inner, digits, after in _NUMBER.findall(text)
    ]
    return Quantities(found, times, numbers + _spelled(words))


def _days(match: re.Match[str], today: date) -> list[Day]:
    parts = match.groupdict()
    day, month = int(parts["day"]), parts.get("month") or parts["either"]
    number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
    readings = {(number, day), (day, number)} if "either" in parts else {(number, day)}
    years = [int(parts["year"])] if parts["year"] else [today.year + n for n in (0, 1, -1)]
    found = []
    for year in years:
        for reading in sorted(readings):
            with suppress(ValueError):
                found.append(date(year, *reading))
    if parts["year"] or not found:
        return [Day(day, len(found) == 1) for day in found]
    # A weekday settles the year, if it fits this one or the nearest.
    nearest = min(found, key=lambda day: abs(day - today))
    said = _WEEKDAY.search(match.string[max(match.start() - 16, 0) : match.start()])
    fits = [day for day in (found[0], nearest) if said and _DAYS[day.weekday()] == said[1]]
    return [Day(fits[0], True) if fits else Day(found[0], False)]


def _decimal(digits: str) -> Decimal:
    """The last mark is the decimal one, unless it can only be grouping, as in 1,742."""
    if digits.isdecimal():
        return Decimal(digits)
    *groups, last = re.split(r"[, .']", digits)
    marks = re.findall(r"[, .']", digits)
    grouping = len(last) == 3 and len(set(marks)) == 1 and marks != ["."] and groups[0] != "0"
    return Decimal("".join(groups) + ("." if marks and not grouping else "") + last)


def _spelled(words: list[str]) -> list[Number]:
    found: list[Number] = []
    for before, word in zip(["", *words], words, strict=False):
        if word in SPELLED and not (word in ("one", "once") and before in _POINTERS):
            tens = found.pop().value if before in _TENS and SPELLED[word] < 10 else 0
            found.append(Number(Decimal(SPELLED[word]) + tens, False))
    return found
