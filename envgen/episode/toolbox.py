"""The tools that options add to a pack's own: distractors, search, and the check on a time-out."""

import math
import re
from collections.abc import Iterable
from typing import Any

from envgen.engine.program import Program
from envgen.engine.scalars import as_object
from envgen.engine.schemas import function_schema
from envgen.episode.options import Options
from envgen.episode.result import Result

Schema = dict[str, Any]
_MAX_DISTRACTORS = 12
_PAGE = 5
_MAX_QUERY = 500
_FORBIDDEN = Result(False, error="Only database administrators may do this. Nothing was changed.")


class Toolbox:
    """`schemas` are the pack's own tools, with `submit_report` last."""

    def __init__(self, program: Program, schemas: list[Schema]) -> None:
        *self._own, self._report = schemas
        self.names = {
            role: _free(name, program.tools)
            for role, name in (
                ("check", "check_call"),
                ("search", "search_tools"),
                ("call", "call_tool"),
            )
        }
        self._check = _schema(
            self.names["check"],
            "Find out whether a call that timed out was carried out, and get its result if it was.",
            ["reference"],
            reference={"type": "string", "description": "As given in the time-out's message."},
        )
        self._search = _schema(
            self.names["search"],
            f"Find the service's tools by keywords, {_PAGE} a page, the best first. An empty query "
            "pages through them all.",
            ["query"],
            query={"type": "string"},
            page={"type": "integer", "default": 1},
        )
        self._call = _schema(
            self.names["call"],
            f"Call a tool that {self.names['search']} has shown.",
            ["name"],
            name={"type": "string"},
            arguments={"type": "object", "description": "As the tool's parameters describe."},
        )
        # None of these shows or changes a record, so none is another way to do a task.
        self.distractors: dict[str, tuple[Schema, Result]] = {}
        for table in program.entities.values():
            stem, what = table.shape.table[:40], f"the {table.name} table"
            fields, pattern = ", ".join(f.wire for f in table.fields), table.shape.pattern
            for name, description, result in (
                (f"describe_{stem}_columns", f"Name the columns of {what}.", Result(True, fields)),
                (
                    f"get_{stem}_id_format",
                    f"Give the pattern of ids in {what}.",
                    Result(True, pattern),
                ),
                (f"rebuild_{stem}_index", f"Rebuild the search index of {what}.", _FORBIDDEN),
                (f"back_up_{stem}_table", f"Copy {what} to cold storage.", _FORBIDDEN),
            ):
                if name not in program.tools:
                    note = " For database maintenance: it shows and changes no record."
                    self.distractors[name] = _schema(name, description + note, []), result

    def distracting(self, options: Options) -> list[str]:
        count = min(math.ceil(options.noise * _MAX_DISTRACTORS), len(self.distractors))
        return options.random("distractors").sample(list(self.distractors), count)

    def _service(self, options: Options) -> list[Schema]:
        schemas, random = list(self._own), options.random("places")
        for name in self.distracting(options):
            schemas.insert(random.randint(0, len(schemas)), self.distractors[name][0])
        return schemas

    def listed(self, options: Options) -> list[Schema]:
        schemas = [self._search, self._call] if options.search else self._service(options)
        return [*schemas, *[self._check] * bool(options.noise), self._report]

    def search(self, options: Options, arguments: Any) -> dict[str, Any]:
        """A page of the tools that match. Raises ValueError on bad arguments."""
        given = self.read("search", arguments, query=str, page=int | None)
        query, page = given["query"][:_MAX_QUERY], given.get("page")
        page = 1 if page is None else page
        if page < 1:
            raise ValueError("Invalid arguments. The first page is 1.")
        words, ranked = _words(query), []
        for tool in (schema["function"] for schema in self._service(options)):
            score = 3 * len(words & _words(tool["name"])) + len(words & _words(tool["description"]))
            if score or not words:
                ranked.append((tool["name"] != query.strip(), -score, tool["name"], tool))
        ranked.sort(key=lambda entry: entry[:3])
        tools = [entry[3] for entry in ranked[(page - 1) * _PAGE : page * _PAGE]]
        return {"tools": tools, "pages": math.ceil(len(ranked) / _PAGE)}

    def read(self, role: str, arguments: Any, /, **types: Any) -> dict[str, Any]:
        """The arguments of one of the extra tools. Raises ValueError."""
        given = as_object(arguments)
        if given.keys() - types.keys() or not all(
            isinstance(given.get(key), wanted) for key, wanted in types.items()
        ):
            schema = {"check": self._check, "search": self._search, "call": self._call}[role]
            properties = schema["function"]["parameters"]["properties"]
            takes = ", ".join(f"{key} ({value['type']})" for key, value in properties.items())
            raise ValueError(f"Invalid arguments. {self.names[role]} takes: {takes}.")
        return given


def _free(name: str, taken: Iterable[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _schema(tool: str, description: str, required: list[str], /, **properties: Any) -> Schema:
    parameters = {"type": "object", "properties": properties, "required": required}
    return function_schema(tool, description, parameters | {"additionalProperties": False})


def _words(text: str) -> set[str]:
    """Cut to stems, so that "cancelling" finds "cancel", and "pets" "pet"."""
    return {word.removesuffix("s")[:5] for word in re.findall(r"[^\W_]{2,}", text.casefold())}
