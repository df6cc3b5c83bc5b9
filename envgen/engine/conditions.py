"""The conditions that a user sets, as they show while a request is handled."""

from dataclasses import dataclass, field
from typing import Any

from envgen.runtime.run import current


@dataclass
class Conditions:
    """`tests` has the line and the result of each `if` of the handling, but for those in loops.

    `mismatches` has the amounts that a tool compared with `==` and found to differ.
    """

    inverted: int | None = None  # the test that is to go the other way
    tests: list[tuple[int, bool]] = field(default_factory=list)
    mismatches: list[tuple[Any, Any]] = field(default_factory=list)


def equal(first: Any, second: Any) -> bool:
    if first != second and (conditions := current().conditions):
        conditions.mismatches += [(first, second), (second, first)]
    return bool(first == second)


def tested(line: int, value: Any) -> bool:
    conditions: Conditions | None = current().conditions
    if conditions is None:
        return bool(value)
    conditions.tests.append((line, bool(value)))
    return bool(value) != (conditions.inverted == len(conditions.tests) - 1)
