"""The environment in which variants are played. They repeat most of each other's calls."""

from typing import Any

from envgen.engine.state import State
from envgen.episode.environment import Environment
from envgen.episode.tools.layer import Response, Scene
from envgen.episode.tools.service import Service
from envgen.grading.task import Change


class _Remembering(Service):
    """No state in a trace is ever changed, so the same call on the same one needs no second run."""

    responses: dict[Any, Response]

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        key = scene.trace.state, scene.trace.ended, scene.user, name, repr(arguments)
        if (response := self.responses.get(key)) is None:
            response = self.responses[key] = super().call(scene, name, arguments)
        return response


class Rehearsal(Environment):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment.world)
        self.conventions, self.untouched = environment.conventions, environment.untouched
        self.handbook = environment.handbook
        self.service = remembering = _Remembering(self.program, self.handbook)
        self.responses = remembering.responses = {}
        self.setup: list[Change] = []
        self.begin([])

    def begin(self, setup: list[Change]) -> None:
        """Forgets the last task, unless this is the same list."""
        if setup is not self.setup:
            self.responses.clear()
            self.setup, self.start = setup, super().start_state(setup)

    def start_state(self, setup: list[Change]) -> State:
        return self.start if setup == self.setup else super().start_state(setup)
