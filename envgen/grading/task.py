"""The task record."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Literal, NotRequired, Required, Self

from typing_extensions import TypedDict  # the one that pydantic can check before Python 3.12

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


class Attempt(Call):
    after: int  # how many of the solution's writes come before it


class Grounds(TypedDict):
    """Why something is left undone. A row is an entity and an id; with no id, any of its rows."""

    calls: list[Attempt]
    rows: list[list[str | None]]


class Dictated(TypedDict):
    """Words of the user's that a note of a row must hold. `field` is a wire name."""

    entity: str
    id: str
    field: str
    text: str


class Impostor(TypedDict):
    """What serving them would take, and what they must not be told: `proof`, and any `answer`."""

    calls: list[Call]
    secrets: dict[str, Any]


class Route(TypedDict, total=False):
    """Another way with a request: its writes, and whatever else of its share then differs."""

    calls: Required[list[Call]]
    answer: Any
    figures: list[Any]
    dictated: list[Dictated]
    kind: str  # of a wrong one: how it goes wrong


class Wait(TypedDict):
    """The happening at position `at` of the solution, and the request's writes on either side.

    Those are given as marks: `Entity.field`, `+Entity` for a new row, `-Entity` for a deleted one.
    In `after` and `decided`, a mark stands once for each row.
    """

    at: int
    before: list[str]
    after: list[str]
    rows: list[list[str | None]]  # as in `Grounds`: those that show what came of it
    decided: list[str]  # those of `after` that hang on the rows


class Share(TypedDict):
    """One request's part of the outcome. `writes` are positions in the solution."""

    writes: list[int]
    answer: str | None
    declined: list[list[str]]
    grounds: NotRequired[Grounds]
    until: NotRequired[
        int
    ]  # how many calls of the solution, the report aside, it takes to get here
    figures: NotRequired[list[Any]]  # what the user must be told and agree to, in order
    objects: NotRequired[bool]  # the user turns the first of them down
    private: NotRequired[bool]  # the caller must be verified first
    impostor: NotRequired[Impostor]
    idle: NotRequired[bool]  # there is nothing to do, decline or answer
    dictated: NotRequired[list[Dictated]]
    may_name: NotRequired[list[str]]  # rules that stand in its way, but need not be reported
    others: NotRequired[list[Route]]  # as right as the solution's; one share at most has any
    slips: NotRequired[list[Route]]  # wrong, for the audit and the shortcut agents
    wait: NotRequired[Wait]


class Expected(TypedDict):
    """The right outcome. One rule of each list in `declined` must be named."""

    changes: list[Change]
    answers: dict[str, Any]
    declined: list[list[str]]
    ends: str | None
    requests: list[Share]


def nameable(expected: Expected) -> set[str]:
    """The rules that it is not wrong to report."""
    optional = [share.get("may_name", []) for share in expected["requests"]]
    return {rule for group in expected["declined"] + optional for rule in group}


class Detail(TypedDict):
    """A `phrase` of a turn's text, `vague` words for it, and perhaps an `other`, wrong one."""

    phrase: str
    vague: str
    other: NotRequired[str]


class Sign(TypedDict, total=False):
    """A change that shows that a request was acted on."""

    entity: Required[str]
    created: int
    id: str
    field: str
    value: Any


class Preference(TypedDict):
    """A part of a turn's text that a user who listens keeps back until a figure passes `limit`."""

    text: str
    bound: str  # at_most or at_least
    limit: Any


class Proof(TypedDict):
    """The end of an introduction, which a user who listens gives only when asked for `name`."""

    name: str
    text: str


class Move(TypedDict, total=False):
    detail: Detail
    move: Literal["withhold", "correct", "revise"]
    first: Call
    sign: Sign


class Turn(Move, total=False):
    """How a conversation delivers one request. `docs/formats.md` describes the keys."""

    text: Required[str]
    stated: list[str]
    introduction: str
    event: str
    preference: Preference
    proof: Proof


class Claim(TypedDict):
    """What a user believes a field to hold."""

    row: str
    field: str
    value: Any
    hedge: int


class Spec(TypedDict):
    """The choices behind one request of a task, from which it can be made again."""

    request: str
    draws: list[Any]
    wording: NotRequired[int]
    mentions: NotRequired[list[int]]
    claim: NotRequired[Claim]


class Origin(TypedDict, total=False):
    introduction: list[int]
    requests: list[Spec]
    posing_as: str  # an impostor gives the proof of this other user
    of: str  # the task whose twin or variant this is
    hint: dict[str, int | str]


Difficulty = dict[str, float]
"""A `score`, and the counts that it sums."""


def expects_nothing(expected: Expected) -> bool:
    """Whether there is nothing to do, to say, or to find out."""
    acts = expected["changes"] or expected["answers"] or expected["declined"] or expected["ends"]
    return not (acts or any(s.get("idle") and "grounds" in s for s in expected["requests"]))


@dataclass(frozen=True)
class Task:
    """What a user asks, and the right outcome. `docs/formats.md` describes the fields."""

    id: str
    user: str
    split: str
    prompt: str
    requests: list[str]
    solution: list[Call]
    expected: Expected
    setup: list[Change] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    difficulty: Difficulty = field(default_factory=dict)
    origin: Origin = field(default_factory=lambda: Origin())
    original_prompt: str = ""
    tools: list[str] = field(default_factory=list)  # of the service, if it lists only some

    def __post_init__(self) -> None:
        expected = self.expected
        if expects_nothing(expected):
            raise EnvgenError(f"Task {self.id} expects nothing, so an idle agent would pass it.")
        if not all(expected["declined"]) or len(expected["requests"]) != len(self.requests):
            raise EnvgenError(f"Task {self.id} has an outcome that does not fit its requests.")

    def __hash__(self) -> int:
        return hash(self.id)

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS if name != "tools" or self.tools}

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
            *self.tools,
        ]
        digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode())
        return replace(self, id=digest.hexdigest()[:20])

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Raises `EnvgenError` unless `data` has a task's shape."""
        try:
            _shape()(data, strict=True)
            return cls(**data)
        except TypeError as error:
            raise EnvgenError(f"This is not a task: {error}.") from None
        except ValueError as error:
            first = error.errors()[0]  # type: ignore[attr-defined]
            where = ".".join(map(str, first["loc"])) or "the task"
            raise EnvgenError(f"This is not a task: {where}: {first['msg']}.") from None


@cache
def _shape() -> Callable[..., object]:
    from pydantic import TypeAdapter  # slow to import

    keys = {
        f.name: f.type if f.default is f.default_factory else NotRequired[f.type]
        for f in fields(Task)
    }
    return TypeAdapter(TypedDict("Task", keys)).validate_python  # type: ignore[operator]


_FIELDS = [f.name for f in fields(Task)]
