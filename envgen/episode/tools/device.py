"""In a spoken conversation the user's own tools are theirs alone. Otherwise they are lent."""

from typing import Any

from envgen.episode.options import Options
from envgen.episode.tools.layer import Layer, Response, Scene, Schema, failure
from envgen.grading.device import steps
from envgen.runtime.stops import no_such_tool

ORDER = 5


def applies(options: Options) -> bool:
    return options.spoken


class Tools(Layer):
    def tools(self, options: Options) -> list[Schema]:
        shown = self.below.tools(options)
        return [tool for tool in shown if tool["function"]["name"] not in self.program.lent]

    def instructions(self) -> list[str]:
        """In place of the service's line, which lends the tools."""
        language, prompt = self.program.language, self.program.language.prompt
        names: dict[str, list[str]] = {}
        for step in steps(self.program):
            if step.tool.name in self.offered:
                names.setdefault(step.tool.name, []).append(f'"{step.name}"')
        tools = self.program.tools
        lines = [
            f"- {language.joined('or', phrases)}: {' '.join(tools[name].description.split())}"
            for name, phrases in names.items()
        ]
        return [prompt("repairs"), prompt("device", steps="\n".join(lines))] if lines else []

    def read_only(self, options: Options, name: str) -> bool:
        return name not in self.program.lent and self.below.read_only(options, name)

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        tools, lent = self.offered, self.program.lent
        if lent and not scene.trace.ended and isinstance(name, str):
            if name not in tools:
                return failure(no_such_tool(name, [other for other in tools if other not in lent]))
            if name in lent:
                return failure(f"Only the user can do that. Ask them to {_named(self, name)}.")
        return self.below.call(scene, name, arguments)


def _named(layer: Layer, name: str) -> str:
    return " or ".join(step.name for step in steps(layer.program) if step.tool.name == name)
