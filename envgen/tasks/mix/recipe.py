"""Recipes: the mix of tasks, as validated YAML. `recipes/default.yaml` leads to each setting."""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from envgen.episode.handbook.handbook import ARTICLES, MAX_ARTICLES
from envgen.errors import EnvgenError, UsageError, suggest
from envgen.files import read_text
from envgen.resources import bundled
from envgen.tasks.mix.dial import DEEPEST, settings_at
from envgen.tasks.wording.message import MAX_REQUESTS

MAX_BYTES = 100_000
Proportion = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1e6)]
Size = Annotated[int, Field(ge=1, le=100)]

Rows = Annotated[int, Field(ge=1, le=250)]
Floor = Literal[
    "close_call", "interaction", "false_claim", "choice", "investigation", "plan", "duty",
    "needs_rules", "needs_consent", "needs_verifying", "needs_comparing", "needs_thoroughness",
    "needs_ordering", "needs_duties", "needs_handbook", "needs_amendments",
]  # fmt: skip


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Caps(Settings):
    request: Proportion
    blind: Proportion
    guessable: Proportion
    telltale: Proportion
    revealed: Proportion
    careless: Proportion = 1


class Conversation(Settings):
    withheld: Proportion
    corrected: Proportion
    revised: Proportion
    events: Proportion


class Design(Settings):
    entities: Size
    tools: Size
    rules: Size
    requests: Size
    library: bool = False


class Curriculum(Settings):
    levels: Annotated[list[Annotated[float, Field(gt=0, le=1)]], Field(min_length=1)]
    gap: Proportion
    window: Annotated[int, Field(ge=1)]


class Filter(Settings):
    band: tuple[Proportion, Proportion]
    samples: Annotated[int, Field(ge=1, le=128)]
    judges: Annotated[int, Field(ge=0, le=15)]
    top: Annotated[float, Field(gt=0, le=1)]
    hints: bool

    @field_validator("band")
    @classmethod
    def _in_order(cls, band: tuple[float, float]) -> tuple[float, float]:
        if band[0] > band[1]:
            raise ValueError("should give the lower rate first")
        return band


class Portion(Settings):
    """A share of an export's rows. Its other keys are options of an episode."""

    model_config = ConfigDict(extra="allow")
    share: Annotated[float, Field(gt=0, le=1e6)]


class Recipe(Settings):
    depth: int | None = None  # the recipes of older packs have none
    calls: Annotated[int, Field(ge=1)] | None = None
    tools: Annotated[int, Field(ge=1)] | None = None
    lengths: dict[Annotated[int, Field(ge=1, le=MAX_REQUESTS)], Weight]
    depths: dict[Annotated[int, Field(ge=0, le=2)], Weight]
    declined: Proportion
    nothing_to_do: Proportion = 0.15  # the recipes of older packs lack it
    impostors: Proportion = 0.06
    problems: Proportion = 0.55
    size: tuple[Rows, Rows] = (6, 20)
    articles: Annotated[int, Field(ge=0, le=MAX_ARTICLES)] = ARTICLES
    interacting: Proportion
    close_calls: Proportion
    twins: Proportion
    look_alikes: Proportion
    claims: Proportion
    variants: Proportion
    test: Proportion
    caps: Caps
    floors: dict[Floor, Proportion]
    conversation: Conversation
    requests: dict[str, Weight]
    rules: dict[str, Weight]
    design: Design
    curriculum: Curriculum
    filter: Filter
    export: list[Portion] = Field([], exclude=True)  # it has no bearing on a pack

    @field_validator("size")
    @classmethod
    def _least_first(cls, size: tuple[int, int]) -> tuple[int, int]:
        if size[0] > size[1]:
            raise ValueError("should give the lower number first")
        return size

    @field_validator("lengths", "depths")
    @classmethod
    def _some_weight(cls, weights: dict[int, float]) -> dict[int, float]:
        if not any(weights.values()):
            raise ValueError("needs a weight above 0")
        return {key: weight for key, weight in sorted(weights.items()) if weight}


def load_recipe(name: str = "default", depth: int | None = None) -> Recipe:
    """A built-in recipe or a YAML file, laid over what its depth gives and over the default."""
    known = {path.stem: path for path in sorted(bundled("recipes").glob("*.yaml"))}
    path = known[name] if name in known and not Path(name).is_file() else Path(name)
    if not path.exists():
        raise UsageError(
            f'"{name}" is neither a file nor a built-in recipe. {suggest(name, known)}'
        )
    base, given = _read(known["default"]), _read(path)
    own = given.pop("depth", None)
    own = base["depth"] if own is None else own
    if type(own) is not int or not 0 <= own <= DEEPEST:
        raise EnvgenError(f"{path}: depth should be a whole number from 0 to {DEEPEST}.")
    depth = own if depth is None else depth
    base |= {"depth": depth, **settings_at(depth)}
    settings = dict(base)
    for key, value in given.items():
        section = getattr(Recipe.model_fields.get(key), "annotation", None)
        nested = (
            isinstance(section, type) and issubclass(section, Settings) and isinstance(value, dict)
        )
        settings[key] = base[key] | value if nested else value
    try:
        return Recipe.model_validate(settings)
    except ValidationError as error:
        faults = []
        for fault in error.errors()[:10]:
            *outer, last = map(str, fault["loc"])
            message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ") + "."
            if fault["type"] == "extra_forbidden":
                message = f"is not a setting. {suggest(last, base[outer[0]] if outer else base)}"
            faults.append(f"{path}: {'.'.join([*outer, last]).removesuffix('.[key]')} {message}")
        raise EnvgenError("\n".join(faults)) from None


def _read(path: Path) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(read_text(path, MAX_BYTES))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise EnvgenError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict | None):
        raise EnvgenError(f"{path} should hold settings such as `declined: 0.2`, one a line.")
    return settings or {}
