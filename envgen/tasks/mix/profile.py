"""What balancing and `quality.json` need to know of a task, without the task itself."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b

from envgen.grading.task import Task
from envgen.runtime.run import Query
from envgen.runtime.values import rows_in
from envgen.tasks.draft import Draft
from envgen.tasks.mix.shortcuts import shortcuts_passing

Edge = tuple[str, str, str]


@dataclass(frozen=True)
class Profile:
    line: str
    prompt: bytes
    content: bytes  # equal for tasks that differ only in their words
    sequence: bytes  # of the solution's tool names
    split: str
    requests: list[str]
    tags: list[str]
    calls: int
    difficulty: float
    declined: list[list[str]]  # for each request that is, the rules that it breaks
    claims: list[bool]  # for each request that has one, whether it is declined
    depths: list[int]
    tools: list[str]
    rules: list[str]  # checked
    edges: list[Edge]
    shortcuts: dict[str, bool]  # whether each of these agents passes it


def _digest(value: object) -> bytes:
    return blake2b(json.dumps(value).encode(), digest_size=10).digest()


def profile(draft: Draft, task: Task) -> Profile:
    names = [step["name"] for step in task.solution]
    handlings = [part.handling for part in draft.parts]
    steps = [step for handling in handlings for step in handling.steps]
    refused: list[object] = [call for _, call in draft.refusals]
    refused += [step.call for handling in handlings for step in handling.futile]
    refused += [part.spec["draws"] for part in draft.parts if part.handling.conditional]
    outcome = task.expected["changes"], task.expected["answers"], refused
    refs = [ref for part in draft.parts for ref in part.wording.refs if ref.kind != "me"]
    return Profile(
        line=task.line(),
        prompt=_digest(" ".join(task.prompt.casefold().split())),
        content=_digest([task.user, task.setup, sorted(task.requests), *outcome]),
        sequence=_digest(names),
        split=task.split,
        requests=task.requests,
        tags=task.tags,
        calls=len(names),
        difficulty=task.difficulty["score"],
        declined=[sorted(handling.broken) for handling in handlings if handling.declined],
        claims=[bool(part.handling.declined) for part in draft.parts if part.wording.claim],
        depths=[min(ref.depth, 2) for ref in refs],
        tools=sorted(set(names)),
        rules=sorted({check.rule for step in steps for check in step.outcome.run.checks}),
        edges=sorted(set(_edges(draft))),
        shortcuts=shortcuts_passing(draft, task),
    )


def _edges(draft: Draft) -> Iterator[Edge]:
    """Where one call gave the id that a later one took, or wrote a row that a later one used."""
    observations = draft.planner.known.observations
    for at, observation in enumerate(observations):
        for earlier in observations[:at] if observation.given else ():
            if not earlier.ids.isdisjoint(observation.given):
                yield earlier.calls[0]["name"], observation.calls[0]["name"], "provides"
    steps = [step for part in draft.parts for step in part.handling.steps]
    for at, step in enumerate(steps):
        run = step.outcome.run
        used = {
            *run.before,
            *rows_in(list(step.arguments.values())),
            *(r[0] for r in run.reads if not isinstance(r, Query)),
        }
        tables = {read.table for read in run.reads if isinstance(read, Query)}
        for first in steps[:at]:
            if not first.refused and any(
                row in used or row.table in tables for row in first.outcome.run.before
            ):
                yield first.tool.name, step.tool.name, "affects"
