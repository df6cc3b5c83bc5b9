"""Names that moved to `envgen.runtime`."""

from envgen.runtime.run import Fact, Query, Read, Run, allowance
from envgen.runtime.state import STEPS, STEPS_PER_ROW
from envgen.runtime.stops import Crash, Discarded, Refused, Skipped, Stop

__all__ = [
    "STEPS",
    "STEPS_PER_ROW",
    "Crash",
    "Discarded",
    "Fact",
    "Query",
    "Read",
    "Refused",
    "Run",
    "Skipped",
    "Stop",
    "allowance",
]
