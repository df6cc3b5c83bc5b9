"""How hard a task is, as a weighted count of the things that an agent can get wrong."""

from collections.abc import Mapping
from typing import Any

WEIGHTS = {
    "requests": 1.0,
    "writes": 0.5,
    "look_ups": 0.25,
    "hops": 0.5,
    "look_alikes": 0.25,
    "computed": 1.0,
    "declines": 1.0,
    "interactions": 2.0,
    "close_calls": 1.5,
    "false_claims": 1.5,
    "choices": 2.0,
    "faults": 1.0,
    "rows_weighed": 0.125,
    "needs": 1.5,
    "duties": 1.5,
    "waits": 2.0,
}


def difficulty(counts: Mapping[str, int]) -> dict[str, Any]:
    parts = {name: counts[name] for name in WEIGHTS}
    return {"score": sum(WEIGHTS[name] * count for name, count in parts.items()), **parts}
