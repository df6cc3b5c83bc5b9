"""The JSON bodies of the routes: they check requests, and describe both ways in OpenAPI."""

from dataclasses import fields
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from envgen.episode.options import Options
from envgen.errors import suggest
from envgen.host.wire import Refusal, parse


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Place(Body):
    task: str | None = Field(None, description="A task's id. Without one there is no user.")
    pack: str | None = Field(None, description="Needed only with no task and several packs.")


_OPTIONS: dict[str, Any] = {
    f.name: (f.type, Field(f.default, **f.metadata)) for f in fields(Options)
}
Start = create_model("Start", __base__=_Place, **_OPTIONS)


class Call(Body):
    name: str
    arguments: Any = Field({}, description="An object, or JSON text as a model wrote it.")


class Reply(Body):
    text: str


class Error(Body):
    error: str


class Health(Body):
    status: Literal["ok"]


class PackSummary(Body):
    name: str
    tasks: int


class Page(Body):
    total: int
    next: int | None = Field(description="The offset of the next page, if there is one.")


class Packs(Page):
    packs: list[PackSummary]


class Tasks(Page):
    tasks: list[dict[str, Any]] = Field(description="Lines of tasks.jsonl, solutions included.")


class Started(Body):
    id: str
    mcp_url: str
    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]]


class Result(Body):
    ok: bool
    value: Any
    error: str | None


class UserMessage(Body):
    text: str | None = Field(description="Null once the user has finished.")


class Grade(Body):
    reward: float
    progress: float
    reasons: list[str]


class Faults(Body):
    faults: dict[str, list[str]] = Field(description="The reasons for a 0, by criterion.")


class State(Started):
    pack: str
    task: str | None
    options: dict[str, Any]
    read_only: list[str] = Field(description="The tools that change nothing.")
    ended: bool
    graded: bool
    state_hash: str
    changes: Any


class TracedCall(Call):
    result: Result
    state_hash: str


class TracedReply(Reply):
    result: UserMessage
    state_hash: str


class Trace(Body):
    start_hash: str
    steps: list[TracedCall | TracedReply]


B = TypeVar("B", bound=Body)


def read(model: type[B], body: bytes, depth: int) -> B:
    value = parse(body, depth)
    if not isinstance(value, dict):
        raise Refusal(422, "The body must be a JSON object.")
    for key in value:
        if key not in model.__pydantic_fields__:
            raise Refusal(422, f'Unknown field "{key[:80]}". {suggest(key, model.model_fields)}')
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
