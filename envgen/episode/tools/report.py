"""`submit_report`, by which an agent gives answers and names the rules behind a refusal."""

import json
from typing import Any

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.program import Program
from envgen.engine.schemas import field_schema, function_schema, type_schema
from envgen.episode.options import Options
from envgen.episode.tools.layer import Layer, Response, Scene, Schema, failure
from envgen.grading.canonical import tidy
from envgen.grading.reading.values import NONE, Reader, loose
from envgen.grading.trace import Report, Result
from envgen.lazy import lazy
from envgen.runtime.caching import owned_cache
from envgen.runtime.scalars import as_object
from envgen.runtime.shapes import Field
from envgen.templates import phrases

ORDER = 40
MAX_REPORT = 50_000  # characters of JSON
_SAYS = phrases(__file__)["report"]
_as_text = json.JSONEncoder(default=str).encode


def applies(options: Options) -> bool:
    return not options.spoken


class Tools(Layer):
    @lazy
    def schema(self) -> Schema:
        return _schema(self.program)

    def fixed(self) -> list[Schema]:
        return [*self.below.fixed(), self.schema]

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        if name != REPORT_TOOL:
            return self.below.call(scene, name, arguments)
        before = (scene.trace.notes(Report) or [Report()])[-1]
        try:
            report, trouble, aside = reported(scene, before, *_arguments(arguments))
        except ValueError as error:
            return failure(error)
        if trouble:
            resend = _SAYS["resend"].format(trouble=" ".join(trouble))
            return Response(Result(False, error=resend), notes=(report,))
        return Response(Result(True, " ".join([_SAYS["recorded"], *aside])), notes=(report,))


def _schema(program: Program) -> dict[str, Any]:
    questions = {
        name: field_schema(r.answer, program)
        for name, r in program.blueprint.requests.items()
        if r.answer
    }
    rule = {"type": "string"} | ({"enum": list(program.rules)} if program.rules else {})
    properties = {
        "answers": {
            "type": "object",
            "description": _SAYS["answers"],
            "properties": questions,
        },
        "declined": {
            "type": "array",
            "description": _SAYS["declined"],
            "items": rule,
        },
    }
    parameters = {
        "type": "object",
        "properties": properties,
        "required": [],
        "additionalProperties": False,
    }
    return function_schema(REPORT_TOOL, _SAYS["description"], parameters)


def _arguments(arguments: Any) -> tuple[dict[str, Any], list[str] | None]:
    """The answers and the rules. Raises ValueError if the report has the wrong shape."""
    given = as_object(arguments)
    try:
        text = _as_text(given)
        given = json.loads(text)  # a copy that the caller cannot change later
    except (TypeError, ValueError, RecursionError):
        raise ValueError("The arguments must be plain JSON.") from None
    if len(text) > MAX_REPORT:
        raise ValueError(f"A report is at most {MAX_REPORT:,} characters long.")
    answers, declined = given.pop("answers", None), given.pop("declined", None)
    if (
        given
        or not isinstance(answers, dict | None)
        or not isinstance(declined, list | None)
        or not all(isinstance(rule, str) for rule in declined or ())
    ):
        raise ValueError(
            f"Invalid arguments. {REPORT_TOOL} takes answers, an object, and declined, a list of "
            "rule ids."
        )
    return answers or {}, declined


@owned_cache()
def _names(program: Program) -> tuple[dict[str, tuple[str, Field]], dict[str, str]]:
    """The questions and the rules, by their loose spellings."""
    requests = program.blueprint.requests.items()
    questions = {loose(key): (key, request.answer) for key, request in requests if request.answer}
    return questions, {loose(rule): rule for rule in program.rules}


def reported(
    scene: Scene, before: Report, answers: dict[str, Any], declined: list[str] | None
) -> tuple[Report, list[str], list[str]]:
    """The report with more added, what must be sent again, and what was merely ignored.

    What cannot be read still replaces what stood before, so that no hedge leaves a right answer
    in place. No message depends on the outcome that the task expects.
    """
    program, kept, trouble = scene.trace.state.world.program, dict(before.answers), []
    questions, ids = _names(program)
    reader = Reader(scene.trace.state, scene.user, scene.task.prompt if scene.task else "")
    unknown = [
        _SAYS["no_key"].format(key=key[:80]) for key in answers if loose(key) not in questions
    ]
    for given, value in answers.items():
        if loose(given) in questions:
            key, field = questions[loose(given)]
            kept[key] = value
            try:
                kept[key] = None if value is None else reader.read(field.type, value)
            except ValueError:
                schema = json.dumps(type_schema(field.type, program))
                trouble.append(_SAYS["unreadable"].format(key=key, schema=schema))
    if len(unknown) == len(answers):
        trouble += unknown
    named = before.declined
    if declined is not None:
        read = ((r, r if r in program.rules else ids.get(loose(r))) for r in declined)
        named = tuple(dict.fromkeys(id or r for r, id in read if id or tidy(r).strip() not in NONE))
        trouble += [_SAYS["no_rule"].format(rule=r[:80]) for r in named if r not in program.rules]
    return Report(tuple(kept.items()), named), trouble[:10], unknown[:10]
