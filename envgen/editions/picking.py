"""Giving each edition a combination of choices that no earlier one has."""

from collections.abc import Sequence
from math import prod
from random import Random


def pick(sizes: Sequence[int], edition: int, purpose: str) -> list[int]:
    """An index below each size. They are all 0, as in edition 0, only if there is no choice.

    Editions run through the combinations in a seeded order, and repeat only once all are used.
    """
    others = prod(sizes) - 1
    if not others:
        return [0] * len(sizes)
    random, drawn = Random(purpose), dict[int, None]()
    while len(drawn) <= (edition - 1) % others:
        drawn[1 + random.randrange(others)] = None
    number, indexes = drawn.popitem()[0], []
    for size in sizes:
        number, index = divmod(number, size)
        indexes.append(index)
    return indexes
