"""The reward: 1 if no criterion finds a fault."""

from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any

from envgen.grading.case import Case, Fault
from envgen.grading.progress import progress
from envgen.seams import members


def criteria() -> list[Any]:
    return members("envgen.grading.criteria")


def verdicts(case: Case) -> dict[str, list[Fault]]:
    """Each criterion's faults, by its name."""
    return {c.__name__.rpartition(".")[2]: list(c.faults(case)) for c in criteria()}


@dataclass(frozen=True)
class Grade:
    """`reward` is 1 or 0, `progress` the share of requests handled right; `reasons` say why."""

    reward: float
    progress: float
    reasons: list[str]

    def __reduce__(self) -> tuple[Any, ...]:
        return Grade, astuple(self)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """A 0 is explained only on demand: that costs many times as much as finding it."""
            if name not in ("progress", "reasons"):
                raise AttributeError(f"A grade has no {name}.")
            faults = [fault for found in verdicts(self._case).values() for fault in found]
            # A harm is told once, however many steps did it.
            told = {f.reason if f.harm else number: f.reason for number, f in enumerate(faults)}
            vars(self).update(progress=progress(self._case, faults), reasons=[*told.values()])
            return vars(self)[name]


def grade(case: Case) -> Grade:
    for criterion in criteria():
        for _ in criterion.faults(case):
            failed = object.__new__(Grade)
            vars(failed).update(reward=0.0, _case=case)
            return failed
    return Grade(1.0, 1.0, [])
