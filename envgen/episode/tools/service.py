"""The blueprint's own tools, below every other layer."""

import copy
from collections.abc import Collection
from typing import Any, Self

from envgen.engine.calls import call
from envgen.engine.program import Program
from envgen.engine.schemas import tool_schema
from envgen.episode.handbook.handbook import Handbook
from envgen.episode.options import Options
from envgen.episode.tools.layer import Layer, Response, Scene, Schema, failure
from envgen.episode.tools.waiting import how_to_wait
from envgen.grading.trace import Result, Served, freeze
from envgen.lazy import lazy
from envgen.runtime.envelope import Envelope


class Service(Layer):
    def __init__(self, program: Program, handbook: Handbook) -> None:
        self.program, self.handbook, edition = program, handbook, program.service.edition
        envelope = Envelope(edition.results, edition.errors)
        self.envelope = None if envelope == Envelope() else envelope
        self.offered = program.tools

    def only(self, names: Collection[str]) -> Self:
        """The service of a task that lists these tools. To it the others do not exist."""
        other = copy.copy(self)
        other.offered = names
        other.schemas = [tool for tool in self.schemas if tool["function"]["name"] in names]
        return other

    @lazy
    def schemas(self) -> list[Schema]:
        return [tool_schema(tool, self.program) for tool in self.program.tools.values()]

    def tools(self, options: Options) -> list[Schema]:
        return list(self.schemas)

    def fixed(self) -> list[Schema]:
        return []

    def instructions(self) -> list[str]:
        lent = self.program.lent.intersection(self.offered)
        lines = [self.program.language.prompt("repairs")] if lent else []
        return lines + how_to_wait(self)

    def read_only(self, options: Options, name: str) -> bool:
        return name in self.offered and name not in self.program.writers

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        before, program = scene.trace.state, self.program
        if scene.trace.ended:
            return failure(f"{scene.trace.ended} has ended the conversation.")
        writer = isinstance(name, str) and name in program.writers
        state = before.fork() if writer else before
        outcome = call(state, scene.user, name, arguments, among=self.offered)
        run, ok = outcome.run, outcome.stop is None
        served = Served(
            name if isinstance(name, str) else "",
            freeze(arguments),
            before,
            run.state if ok else before,
            tuple(run.before),
            tuple(outcome.violations) if run.broken else (),
            ok and program.tools[name].ends,
            outcome.value,
            run.consents if ok else (),
        )
        if self.envelope and ok:
            return Response(Result(True, self.envelope.result(outcome.json)), served)
        if self.envelope:
            return Response(Result(False, error=self.envelope.error(outcome.error)), served)
        # A row that was deleted can be shown only by the run that deleted it.
        return Response(Result(ok, outcome.json, outcome.error), served, (), not run.gone)
