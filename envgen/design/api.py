"""The tools of an existing API that a mock is to keep."""

import json
import keyword
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.design.api_file import read_documents
from envgen.design.arguments import Reader
from envgen.design.draft import RESERVED
from envgen.design.operations import Operation, operations_in
from envgen.design.references import Inexpressible, Schema, TooLarge, mapping, text
from envgen.design.responses import Outline, read_shape
from envgen.design.selection import chosen
from envgen.errors import EnvgenError

MOST_TOOLS = 60
MOST_LISTED = 50_000
LONG_OUTLINE = 150_000  # characters, past which a model's reply is unlikely to hold the code
_MOST_GROUPS = 80


@dataclass(frozen=True)
class ApiTool:
    name: str  # what agents call it
    description: str
    schema: Schema
    function: str  # its name in the blueprint
    result: Schema  # empty where the API does not say


@dataclass(frozen=True)
class Api:
    about: str
    tools: list[ApiTool]
    notes: list[str]  # what the language cannot express

    def outline(self) -> str:
        lines, shapes = [], Outline()
        for tool in self.tools:
            mark = f' (@tool(name="{tool.name}"))' if tool.name != tool.function else ""
            lines.append(f"- {tool.function}{mark}: {tool.description}")
            lines.append(f"  {json.dumps(tool.schema, ensure_ascii=False)}")
            if tool.result:
                lines.append(f"  returns {shapes.write(tool.result)}")
        return "\n".join(lines + shapes.definitions())


def read_api(path: Path, only: Sequence[str] = ()) -> Api:
    documents, notes = read_documents(path), list[str]()
    try:
        if not documents:
            raise ValueError("it is empty")
        found = (each for document in documents for each in operations_in(document, notes))
        operations = list(islice(found, MOST_LISTED + 1))
    except ValueError as error:
        raise EnvgenError(
            f"{path} is not an MCP tools/list result, a list of functions, an OpenAPI or Swagger "
            f"file or a SQLite database: {error}."
        ) from None
    if len(operations) > MOST_LISTED:
        raise EnvgenError(f"{path} has more tools than the limit of {MOST_LISTED:,}.")
    last = mapping(mapping(documents[-1]).get("result", documents[-1]))
    if last.get("nextCursor"):
        notes.append(
            f"{path} ends with a nextCursor, so the server has more tools. To keep them, put each "
            "further page on a line of its own."
        )
    operations = chosen(operations, only, _labels, "tool's name, tag or path")
    if len(operations) > MOST_TOOLS:
        raise EnvgenError(_too_many(operations, "--only picks" if only else "The API has"))
    info = mapping(mapping(documents[0]).get("info"))
    about = f"{text(info.get('title'))}. {text(info.get('description'), 8000)}"
    api = Api(about.strip(". "), [], notes)
    names = {_wire_name(operation.name) for operation in operations}
    for operation in operations:
        _add(api, operation, names)
    if not api.tools:
        raise EnvgenError("\n".join([f"{path} has no tool that can be mocked.", *notes]))
    if refused := [op.name for op in operations if op.name != _wire_name(op.name)]:
        others = f", and {len(refused) - 1} more change likewise" if refused[1:] else ""
        notes.append(
            "Model APIs take names of up to 64 letters, digits, _ and -, so "
            f"{refused[0]} becomes {_wire_name(refused[0])}{others}."
        )
    if headers := dict.fromkeys(name for operation in operations for name in operation.headers):
        notes.append(f"Headers and cookies are left out, as transport: {', '.join(headers)}.")
    if (length := len(api.outline())) > LONG_OUTLINE:
        notes.append(
            f"These tools take {length:,} characters to describe, and a model may not fit their "
            "code in one reply. Pick fewer with --only."
        )
    return api


def _labels(operation: Operation) -> list[str]:
    return [operation.name, _wire_name(operation.name), *operation.tags, operation.path]


def _add(api: Api, operation: Operation, names: set[str]) -> None:
    """`names` are those of all the API's tools, which no other's function may take."""
    given = operation.name
    try:
        resolver, schema = operation.arguments()
        reader = Reader(resolver)
        plain = reader.arguments(schema)
    except (Inexpressible, TooLarge, RecursionError) as error:
        cause = TooLarge() if isinstance(error, RecursionError) else error
        api.notes.append(f"{given} is left out: {cause}.")
        return
    try:
        result = read_shape(*operation.result())
    except (TooLarge, RecursionError):
        operation.notes.append("its response is too large a schema, so the mock has its own")
        result = {}
    taken = {REPORT_TOOL, *(name for tool in api.tools for name in (tool.name, tool.function))}
    name = _free(_wire_name(given), lambda name: name in taken)
    taken |= names - {name}
    function = name.replace("-", "_") if name[0].isalpha() else f"tool_{name.replace('-', '_')}"
    function = _free(function, lambda name: name in taken | RESERVED or keyword.iskeyword(name))
    if name != _wire_name(given):
        api.notes.append(f"{given} becomes {name}, as its name is taken.")
    api.notes.extend(f"{given}: {note}." for note in [*operation.notes, *reader.notes])
    # Little may be left of a name in another script.
    about = operation.description if given.isascii() else f"{given}: {operation.description}"
    api.tools.append(ApiTool(name, about, plain, function, result))


def _wire_name(given: str) -> str:
    """Model APIs take up to 64 letters, digits, `_` and `-`."""
    return re.sub(r"[^\w-]+", "_", given, flags=re.ASCII)[:64]


def _free(name: str, is_taken: Callable[[str], bool]) -> str:
    options = (f"{name[:60]}_{number}" for number in range(2, 1000))
    return next(option for option in (name, f"{name[:63]}_", *options) if not is_taken(option))


def _too_many(operations: list[Operation], lead: str) -> str:
    """Lists the coarsest groups that are small enough, each as the pattern that picks it."""

    def under(operation: Operation, depth: int) -> str:
        steps = operation.path.split("/")
        return "/".join(steps[: depth + 1]) + ("*" if len(steps) > depth else "")

    def first_word(operation: Operation) -> str:
        return re.split(r"(?<=.)[\W_]|(?<=[a-z])(?=[A-Z])", operation.name)[0] + "*"

    groupings = [
        Counter(tag for operation in operations for tag in operation.tags),
        *(Counter(under(operation, depth) for operation in operations) for depth in range(1, 6)),
        Counter(map(first_word, operations)),
    ]
    useful = [g for g in groupings if len(g) > 1 and max(g.values()) < 0.7 * len(operations)]
    groups = useful[0] if useful else Counter(operation.name for operation in operations)
    # `/pet*` picks `/pets` too, so a pattern is counted by what it picks.
    patterns = sorted(label for label, _ in groups.most_common(_MOST_GROUPS) if label)
    labels = [set(_labels(operation)) for operation in operations]
    counts = {label: len(chosen(labels, [label], iter, "tool")) for label in patterns}
    lines = [f"  {count:>5,}  {label}" for label, count in counts.items()]
    if len(groups) > _MOST_GROUPS:
        lines.append(f"  and {len(groups) - _MOST_GROUPS:,} smaller groups")
    return "\n".join(
        [
            f"{lead} {len(operations):,} tools, and one service holds at most {MOST_TOOLS}. Pick "
            "some by name, tag or path with --only 'PATTERN', which can be repeated:",
            *lines,
        ]
    )
