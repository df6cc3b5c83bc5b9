"""`submit_report`, by which an agent gives answers and names the rules behind a refusal."""

import json
from typing import Any

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.program import Program
from envgen.engine.schemas import field_schema, function_schema
from envgen.episode.options import Options
from envgen.episode.tools.layer import Layer, Response, Scene, Schema, failure
from envgen.grading.trace import Report, Result
from envgen.lazy import lazy
from envgen.runtime.scalars import as_object
from envgen.templates import phrases

ORDER = 40
MAX_REPORT = 50_000  # characters of JSON
_SAYS = phrases(__file__)["report"]
_as_text = json.JSONEncoder(default=str).encode


def applies(options: Options) -> bool:
    return True


class Tools(Layer):
    @lazy
    def schema(self) -> Schema:
        return _schema(self.program)

    def fixed(self) -> list[Schema]:
        return [*self.below.fixed(), self.schema]

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        if name != REPORT_TOOL:
            return self.below.call(scene, name, arguments)
        try:
            report = reported(
                self.program, (scene.trace.notes(Report) or [Report()])[-1], arguments
            )
        except ValueError as error:
            return failure(error)
        return Response(Result(True, "Recorded."), notes=(report,))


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


def reported(program: Program, report: Report, arguments: Any) -> Report:
    """`report` with more added. Raises ValueError if the report has the wrong shape."""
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
    kept = {
        key: value for key, value in (answers or {}).items() if key in program.blueprint.requests
    }
    named = report.declined if declined is None else [rule.strip().lower() for rule in declined]
    return Report(tuple((dict(report.answers) | kept).items()), tuple(dict.fromkeys(named)))
