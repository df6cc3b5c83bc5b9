"""The numbers in a rule's text, and others that could as well have stood there."""

import re
from decimal import Decimal
from random import Random
from typing import NamedTuple

# With up to two decimals, and not a part of a time, a date or a name such as 2G.
_FIGURE = re.compile(
    r"(?<![0-9A-Za-z_:/-])(?<![0-9][.,])"
    r"((?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3}|[1-9][0-9]{0,11}|0(?=\.0?[1-9]))(?:\.[0-9]{1,2})?)"
    r"(?![0-9A-Za-z_/]|[.,:-][0-9]| ?[ap]\.?m\b)"
)
_PERCENT = re.compile(r" ?(%|\uff05|per ?cent)")
_CHOICES = 4


class Figure(NamedTuple):
    value: Decimal  # with as many decimals as the text gives it
    percent: bool


def figures(text: str) -> list[Figure]:
    """Each once, in order."""
    found: dict[Decimal, bool] = {}
    for match in _FIGURE.finditer(text):
        value = _value(match)
        found[value] = found.get(value, False) or bool(_PERCENT.match(text, match.end()))
    return [Figure(*pair) for pair in found.items()]


def written(value: Decimal, text: str) -> str:
    """With commas between the thousands, unless the text goes without."""
    return f"{value:f}" if re.search("[0-9]{4}", text) else f"{value:,f}"


def changed(text: str, value: Decimal, other: Decimal) -> str:
    """The text with another figure wherever one stands."""
    return _FIGURE.sub(lambda m: written(other, text) if _value(m) == value else m[0], text)


def alternatives(figure: Figure, text: str, random: Random) -> list[Decimal]:
    """Figures as round as this one, which keep its order among the text's others.

    The true one is as likely to be the least or the greatest of them as to be in the middle.
    """
    value, others = figure.value, [other.value for other in figures(text)]
    least = Decimal(0 if value % 1 else 1)  # "1 days" would not read
    low = max([least, *(other for other in others if other < value)])
    high = min([Decimal(10**15), *(other for other in others if other > value)])
    high = min(high, Decimal(100)) if figure.percent and value < 100 else high
    step = _step(value)
    near = (value + step * n for n in range(1 - _CHOICES, _CHOICES))
    ladder = [other for other in near if other == value or low < other < high]
    at, size = ladder.index(value), min(_CHOICES, len(ladder))
    start = random.randint(max(at - size + 1, 0), min(at, len(ladder) - size))
    bare = text.replace(",", "")
    taken = set(map(Decimal, re.findall("[0-9]+", bare) + re.findall(r"[0-9]+\.[0-9]+", bare)))
    found = [other for other in ladder[start : start + size] if other not in taken]
    # Each must be found again where it is put, and must give the text back when it is taken out.
    return [other for other in found if changed(changed(text, value, other), other, value) == text]


def _step(value: Decimal) -> Decimal:
    if value % 1:
        unit = Decimal(1).scaleb(-len(f"{value:f}".partition(".")[2]))
        return _roundest(int(value / unit)) * unit
    if value % 365 == 0:
        return Decimal(365)
    for period in (12, 7):  # hours, and days
        if value % period == 0 and value % 10 and value > period:
            return Decimal(period)
    return Decimal(_roundest(int(value)))


def _roundest(value: int) -> int:
    round_ones: list[int] = [unit * 10**power for power in range(12) for unit in (1, 5)]
    return max(step for step in round_ones if value % step == 0 and step <= max(value / 3, 1))


def _value(match: re.Match[str]) -> Decimal:
    return Decimal(match[1].replace(",", ""))
