"""What a tool layer is. It keeps nothing, so all episodes share it: its memory is the trace."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, Protocol

from envgen.engine.program import Program
from envgen.engine.schemas import function_schema
from envgen.episode.handbook.handbook import Handbook
from envgen.episode.options import Options
from envgen.grading.task import Task
from envgen.grading.trace import Result, Served, Trace
from envgen.runtime.scalars import as_object
from envgen.runtime.values import Row

Schema = dict[str, Any]


class Scene(Protocol):
    """The episode that makes a call."""

    task: Task | None
    options: Options
    user: Row | None
    trace: Trace


class Response(NamedTuple):
    """A call's result, what took effect in the service, and what layers wish to remember."""

    result: Result
    served: Served | None = None
    notes: tuple[Any, ...] = ()
    plain: bool = False  # the result is just what the service returned


class Layer:
    """Passes everything on. `name` may be anything that an agent sends."""

    def __init__(self, below: "Layer", program: Program) -> None:
        self.below, self.program = below, program
        self.handbook: Handbook = below.handbook
        self.offered: Collection[str] = below.offered  # the service's tools, for this task

    def tools(self, options: Options) -> list[Schema]:
        """The service's tools, as this layer shows them."""
        return self.below.tools(options)

    def fixed(self) -> list[Schema]:
        """Tools that are always listed, after the others."""
        return self.below.fixed()

    def instructions(self) -> list[str]:
        """Lines for the system message."""
        return self.below.instructions()

    def read_only(self, options: Options, name: str) -> bool:
        return self.below.read_only(options, name)

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        return self.below.call(scene, name, arguments)


def failure(error: object) -> Response:
    return Response(Result(False, error=str(error)))


class Added:
    """A tool that a layer adds. Its name gives way to those of the blueprint's own tools."""

    def __init__(
        self, name: str, taken: Iterable[str], about: str, required: list[str], /, **properties: Any
    ) -> None:
        while name in taken:
            name += "_"
        self.name, self._properties = name, properties
        parameters = {"type": "object", "properties": properties, "required": required}
        self.schema = function_schema(name, about, parameters | {"additionalProperties": False})

    def read(self, arguments: Any, /, **types: Any) -> dict[str, Any]:
        """Raises ValueError."""
        given = as_object(arguments)
        if given.keys() - types.keys() or not all(
            isinstance(given.get(key), wanted) for key, wanted in types.items()
        ):
            takes = ", ".join(f"{key} ({value['type']})" for key, value in self._properties.items())
            raise ValueError(f"Invalid arguments. {self.name} takes: {takes}.")
        return given
