"""Dates and times as people write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_CLOCK = re.compile(
    r"(?:t|,? (?:at )?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?|(?= ?[ap]\.?m))"
    r" ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|[-+]\d\d(?::?\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_NO_DATE = "is not a date. Write one such as 2026-03-31, or 2026-03-31 15:00"
SERIAL = (
    "is a number, which may count days or seconds from any of several starts. Format the column "
    "as dates, such as 2026-03-31"
)


def date_readings(text: str) -> dict[str, datetime]:
    """What the text means with the day first and with the month first, where it means anything.

    A time keeps its offset. Raises ValueError if the text is no date in either order.
    """
    if len(text) > 60:
        raise ValueError(_NO_DATE)
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    clock = _CLOCK.search(text)
    day = _WEEKDAY.sub("", text[: clock.start()] if clock else text)
    found = {}
    for style, (year, month, number) in _orders(day).items():
        with suppress(ValueError):
            found[style] = datetime.combine(date(year, month, number), _time(clock))
    if not found:
        raise ValueError("is a day or a time that does not exist. Correct it")
    return found


def _time(clock: re.Match[str] | None) -> time:
    if clock is None:
        return time()
    hour, minute, second, fraction, half, zone = clock.groups("")
    if half and not 1 <= int(hour) <= 12:
        raise ValueError(hour)
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    zone = "Z" if zone.isalpha() else zone
    return time.fromisoformat(f"{hours:02}:{minute:0>2}:{second:0>2}.{fraction or 0}{zone}")


def _orders(text: str) -> dict[str, tuple[int, int, int]]:
    """Year, month and day."""
    if compact := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text):
        text = "-".join(compact.groups())
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        raise ValueError(SERIAL)
    parts = re.split(r"[-/., ]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b( of)?", "", text).rstrip("."))
    months = [n for p in parts for n, m in enumerate(_MONTHS, 1) if p[2:] and m.startswith(p)]
    digits = [part for part in parts if part.isascii() and part.isdigit()]
    if len(parts) != 3 or len(months) > 1 or len(months) + len(digits) != 3:
        raise ValueError(_NO_DATE)
    if len(digits[0]) == 4:
        year, *rest = map(int, digits)
    elif len(digits[-1]) == 4:
        *rest, year = map(int, digits)
    else:
        raise ValueError("does not say its century. Write the year with four digits")
    if max(rest) > 31:
        raise ValueError(_NO_DATE)
    if months or len(digits[0]) == 4:
        month, day = months + rest
        return dict.fromkeys((DAY_FIRST, MONTH_FIRST), (year, month, day))
    return {DAY_FIRST: (year, rest[1], rest[0]), MONTH_FIRST: (year, rest[0], rest[1])}
