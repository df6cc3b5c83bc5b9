"""In a conversation a happening comes between turns. Otherwise the agent waits by calling it."""

from typing import Any

from envgen.episode.options import Options
from envgen.episode.tools.layer import Layer, Response, Scene, Schema, failure
from envgen.templates import phrases

ORDER = 6
_SAYS = phrases(__file__)["waiting"]


def applies(options: Options) -> bool:
    return options.dialogue or options.spoken


def how_to_wait(layer: Layer) -> list[str]:
    """For the system message, where there is no conversation."""
    language, names = (
        layer.program.language,
        sorted(layer.program.waits.intersection(layer.offered)),
    )
    return [language.prompt("wait", tools=language.joined("or", names))] if names else []


class Tools(Layer):
    def tools(self, options: Options) -> list[Schema]:
        shown = self.below.tools(options)
        return [tool for tool in shown if tool["function"]["name"] not in self.program.waits]

    def instructions(self) -> list[str]:
        lines, lent = self.below.instructions(), how_to_wait(self)
        own = [self.program.language.prompt("news")] if lent else []
        return own + [line for line in lines if line not in lent]

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        waits = isinstance(name, str) and name in self.program.waits and name in self.offered
        if waits and not scene.trace.ended:
            return failure(_SAYS["between_turns"])
        return self.below.call(scene, name, arguments)
