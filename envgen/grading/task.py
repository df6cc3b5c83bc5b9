"""The task record."""

import hashlib
import json
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self, TypedDict

from envgen.errors import EnvgenError


class Call(TypedDict):
    name: str
    arguments: dict[str, Any]


class Change(TypedDict):
    """What happened to one row. `fields` has wire names, and decimals as text."""

    entity: str
    id: str
    op: Literal["create", "update", "delete"]
    fields: dict[str, Any]


class Share(TypedDict):
    """One request's part of the outcome. `writes` are positions in the solution."""

    writes: list[int]
    answer: str | None
    declined: list[list[str]]


class Expected(TypedDict):
    """The right outcome. One rule of each list in `declined` must be named."""

    changes: list[Change]
    answers: dict[str, Any]
    declined: list[list[str]]
    ends: str | None
    requests: list[Share]


@dataclass(frozen=True)
class Task:
    """What a user asks, and the one right outcome. `docs/formats.md` describes the fields."""

    id: str
    user: str
    split: str
    prompt: str
    requests: list[str]
    solution: list[Call]
    expected: Expected
    setup: list[Change] = field(default_factory=list)
    turns: list[dict[str, Any]] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    difficulty: dict[str, Any] = field(default_factory=dict)
    origin: dict[str, Any] = field(default_factory=dict)
    original_prompt: str = ""

    def __post_init__(self) -> None:
        expected = self.expected
        if not (
            expected["changes"] or expected["answers"] or expected["declined"] or expected["ends"]
        ):
            raise EnvgenError(f"Task {self.id} expects nothing, so an idle agent would pass it.")
        if not all(expected["declined"]) or len(expected["requests"]) != len(self.requests):
            raise EnvgenError(f"Task {self.id} has an outcome that does not fit its requests.")

    def __hash__(self) -> int:
        return hash(self.id)

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}

    def line(self) -> str:
        """The task's line in `tasks.jsonl`."""
        return json.dumps(self.to_json(), separators=(",", ":")) + "\n"

    def identified(self, world: str) -> Self:
        """This task with the id that its content and its world's hash give it."""
        content = [
            world,
            self.user,
            self.prompt,
            self.solution,
            self.expected,
            self.setup,
            self.turns,
        ]
        digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode())
        return replace(self, id=digest.hexdigest()[:20])

    @classmethod
    def from_json(cls, data: Any) -> Self:
        try:
            return cls(**data)
        except (TypeError, KeyError) as error:
            raise EnvgenError(f"This is not a task: {error}.") from None


_FIELDS = [f.name for f in fields(Task)]
