"""Tool noise. Every fault can be recovered from, and none strikes the same call twice."""

import json
import math
import zlib
from random import Random
from typing import Any, NamedTuple

from envgen.engine.program import Program
from envgen.episode.options import Options
from envgen.episode.tools.layer import Added, Layer, Response, Scene, Schema, failure
from envgen.grading.trace import Result
from envgen.runtime.scalars import as_object
from envgen.templates import phrases

ORDER = 10
_SAYS = phrases(__file__)["noise"]
UNAVAILABLE, TIMED_OUT, CUT = _SAYS["unavailable"], _SAYS["timed_out"], _SAYS["cut"]
_MAX_DISTRACTORS = 12
# A time-out strikes on either side of the commit, or an agent would learn that it means success.
_OF_WRITES = ("unavailable", "lost", "late", "late", "padded", "hint")
_OF_READS = ("unavailable", "cut", "padded", "hint")
_OF_ENDINGS = ("unavailable",)


class Noise(NamedTuple):
    """What noise did to a call of the service. With no `kind` it was spared."""

    kind: str = ""
    mark: int | None = None  # the same for equal calls
    reference: str | None = None
    status: str = ""  # what checking that reference gives, as JSON


def applies(options: Options) -> bool:
    return bool(options.noise)


class Tools(Layer):
    def __init__(self, below: Layer, program: Program) -> None:
        super().__init__(below, program)
        reference = {"type": "string", "description": _SAYS["reference"]}
        self.check = Added(
            "check_call", program.tools, _SAYS["check"], ["reference"], reference=reference
        )
        self.distractors: dict[str, tuple[Schema, Result]] = {}
        for table in program.entities.values():
            results = {
                "columns": Result(True, ", ".join(f.wire for f in table.fields)),
                "pattern": Result(True, table.shape.pattern),
                "forbidden": Result(False, error=_SAYS["forbidden"]),
            }
            for form, (gives, about) in _SAYS["distractors"].items():
                if (name := form.format(stem=table.shape.table[:40])) not in program.tools:
                    tool = Added(
                        name, (), about.format(table=table.name) + _SAYS["maintenance"], []
                    )
                    self.distractors[name] = tool.schema, results[gives]

    def distracting(self, options: Options) -> list[str]:
        count = min(math.ceil(options.noise * _MAX_DISTRACTORS), len(self.distractors))
        return options.random("distractors").sample(list(self.distractors), count)

    def tools(self, options: Options) -> list[Schema]:
        schemas, random = self.below.tools(options), options.random("places")
        for name in self.distracting(options):
            schemas.insert(random.randint(0, len(schemas)), self.distractors[name][0])
        return schemas

    def fixed(self) -> list[Schema]:
        return [*self.below.fixed(), self.check.schema]

    def instructions(self) -> list[str]:
        return [
            *self.below.instructions(),
            self.program.language.prompt("noise", check=self.check.name),
        ]

    def read_only(self, options: Options, name: str) -> bool:
        if name in self.distractors:
            return name in self.distracting(options)
        return name == self.check.name or self.below.read_only(options, name)

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        if scene.trace.ended:
            return self.below.call(scene, name, arguments)
        options, past = scene.options, scene.trace.notes(Noise)
        if name == self.check.name:
            return self.status(past, arguments)
        if isinstance(name, str) and name in self.distractors and self.read_only(options, name):
            return Response(self.distractors[name][1])
        random = options.random(scene.task and scene.task.id, "call", len(past) + 1)
        response = self.below.call(scene, name, arguments)
        spared, served = response._replace(notes=(*response.notes, Noise())), response.served
        # Noise neither hides an agent's own error nor spares it a violation.
        spare = not (served and response.result.ok) or served.violations
        if random.random() >= options.noise / 2 or spare:
            return spared
        text = json.dumps([name, as_object(arguments)], sort_keys=True, default=str)
        mark = zlib.crc32(text.encode())
        if any(noise.mark == mark for noise in past):
            return spared
        kinds = _OF_WRITES if name in self.program.writers else _OF_READS
        noise = Noise(random.choice(_OF_ENDINGS if self.program.tools[name].ends else kinds), mark)
        result, noise = self.spoiled(noise, response.result.value, len(past) + 1, random, options)
        if noise.kind in ("unavailable", "lost"):
            return Response(result, notes=(noise,))
        return Response(result, served, (*response.notes, noise))

    def spoiled(
        self, noise: Noise, value: Any, number: int, random: Random, options: Options
    ) -> tuple[Result, Noise]:
        if noise.kind == "unavailable":
            return Result(False, error=UNAVAILABLE), noise
        if noise.kind in ("lost", "late"):
            reference, done = f"call-{random.getrandbits(24):06x}-{number}", noise.kind == "late"
            status = json.dumps({"carried_out": done} | ({"result": value} if done else {}))
            noise = noise._replace(reference=reference, status=status)
            return Result(False, error=f"{TIMED_OUT}{reference}."), noise
        if noise.kind == "cut":
            whole = json.dumps(value, ensure_ascii=False)
            return Result(True, whole[: int(len(whole) * random.uniform(0.2, 0.8))] + CUT), noise
        if noise.kind == "hint":
            hint = _hint(self, value, random, rules=not options.handbook)
            return Result(True, {"result": value, "hint": hint}), noise
        return Result(True, {"result": value, "meta": _meta(random)}), noise

    def status(self, past: list[Noise], arguments: Any) -> Response:
        try:
            reference = self.check.read(arguments, reference=str)["reference"].strip(" .")
        except ValueError as error:
            return failure(error)
        for noise in past:
            if noise.reference == reference:
                return Response(Result(True, json.loads(noise.status)))
        return failure(_SAYS["no_reference"])


def _hint(layer: Layer, value: Any, random: Random, rules: bool) -> str:
    program = layer.program
    hints: list[str] = [_SAYS["hint"]]
    if rules and program.rules:
        rule = random.choice(list(program.rules))
        hints += [hint.format(rule=rule) for hint in _SAYS["rule_hints"]]
    if writers := program.writers.intersection(layer.offered):
        hints.append(_SAYS["tool_hint"].format(tool=random.choice(sorted(writers))))
    if isinstance(value, list) and len(value) > 1:
        hints += [_SAYS["entry_hint"].format(number=random.randint(1, len(value)))] * 2
    return random.choice(hints)


def _meta(random: Random) -> dict[str, Any]:
    stages = ("gateway", "throttle", "session", "router", "cache", "replica", "encoder", "audit")
    return {
        "trace": f"{random.getrandbits(128):032x}",
        "served_by": f"node-{random.randint(1, 64)}",
        "spans": [
            {"stage": stage, "ms": random.randint(1, 90), "span": f"{random.getrandbits(48):012x}"}
            for stage in stages[: random.randint(4, len(stages))]
        ],
        "notice": _SAYS["notice"],
    }
