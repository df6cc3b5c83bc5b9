"""The pack's descriptive files, checked for every part that the page draws."""

import json
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, ValidationError, model_validator

from envgen.files import read_text
from envgen.pack.pack import Pack

_MAX_BYTES = 200_000_000
Counts = dict[str, int]


class _Field(BaseModel):
    wire: str
    type: str
    description: str
    unique: bool


class _Shape(BaseModel):
    name: str
    description: str
    fields: list[_Field]
    id: str | None = None


class _Link(BaseModel):
    source: str = Field(validation_alias="from")
    target: str = Field(validation_alias="to")


class _Relation(_Link):
    field: str
    many: bool


class Ontology(BaseModel):
    user: str
    entities: list[_Shape]
    records: list[_Shape]
    relations: list[_Relation]

    @model_validator(mode="after")
    def _joined(self) -> Self:
        names = {entity.name for entity in self.entities}
        if any(not {link.source, link.target} <= names for link in self.relations):
            raise ValueError("a relation names no entity")
        return self


class _Tool(BaseModel):
    name: str
    read_only: bool
    ends: bool
    writes: list[str]
    rules: list[str]


class _Edge(_Link):
    kind: Literal["provides", "affects"]
    via: list[str]


class Graph(BaseModel):
    tools: list[_Tool]
    edges: list[_Edge]

    @model_validator(mode="after")
    def _joined(self) -> Self:
        names = {tool.name for tool in self.tools}
        if any(not {link.source, link.target} <= names for link in self.edges):
            raise ValueError("an edge names no tool")
        return self


class _Mix(BaseModel):
    requests: Counts
    lengths: Counts
    calls: Counts
    mention_depths: Counts
    tags: Counts
    difficulty_deciles: list[FiniteFloat]
    declined_share: FiniteFloat
    interacting_share: FiniteFloat
    tool_sequences: int
    caps_held: bool


class _Rule(BaseModel):
    kind: str
    checked: int
    broken: int
    only_reason: int


class _Used(BaseModel):
    used: int
    of: int


class _Coverage(BaseModel):
    tools: Counts
    edges: dict[str, _Used]
    rules: dict[str, _Rule]


class _Audit(BaseModel):
    variants: Counts
    misgraded: Counts


class _Filter(BaseModel):
    dropped: Counts


class Quality(BaseModel):
    wanted: int
    shortfall: str | None
    splits: Counts
    mix: _Mix
    coverage: _Coverage
    blind_agent_score: FiniteFloat
    shortcuts: dict[str, FiniteFloat] | None = None  # format 1 has none
    discarded_draws: Counts
    dropped_tasks: Counts
    audit: _Audit
    warnings: list[str]
    filter: _Filter | None = None


Side = TypeVar("Side", bound=BaseModel)


def read_side(pack: Pack, name: str, shape: type[Side]) -> Side:
    if name not in pack._manifest["files"]:
        raise pack._damaged(name, "is not listed in pack.json")
    pack._check([name])
    try:
        data: Any = json.loads(read_text(pack.path / name, _MAX_BYTES))
        return shape.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "its top level"
        raise pack._damaged(name, f"is wrong at {where} ({first['msg']})") from None
    except (ValueError, RecursionError) as error:
        raise pack._damaged(name, f"is not JSON ({error})") from None
