"""Other conventions for the names of tools, parameters and fields.

Only the names that agents see change. Python's stay, and with them all that users say.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from envgen.blueprint.annotations import read_type
from envgen.blueprint.declarations import REPORT_TOOL
from envgen.blueprint.model import Blueprint, Tool
from envgen.editions.picking import pick
from envgen.editions.texts import Texts, is_code
from envgen.fusion.renaming import MAX_NAME
from envgen.runtime.shapes import Field, wire_name
from envgen.runtime.syntax import callee, keyword, parameters

Names = dict[str, str]  # new names by old ones
_CASES: dict[str, Callable[[Sequence[str]], str]] = {
    "snake": "_".join,
    "camel": lambda words: words[0] + "".join(map(str.capitalize, words[1:])),
    "pascal": lambda words: "".join(map(str.capitalize, words)),
    "kebab": "-".join,
}
_FIELD_CASES = ("snake", "camel", "pascal")  # some model APIs refuse a dash in a parameter
_REFERENCES = ("id", "ref", "key")
_SYNONYMS: tuple[Names, ...] = (
    {},
    {"get": "fetch", "find": "search", "search": "query"},
    {"get": "retrieve", "find": "lookup", "list": "show"},
)
# A name reads as well with one of these last, unless it has a particle: `pet_add`, not `up_top`.
_VERBS = (
    "add", "apply", "assign", "book", "cancel", "change", "close", "create", "delete", "extend",
    "fetch", "find", "get", "list", "lookup", "move", "pay", "query", "remove", "retrieve",
    "search", "set", "show", "update",
)  # fmt: skip
_PARTICLES = {
    "and", "as", "at", "back", "by", "for", "from", "in", "of", "off", "on", "out", "over", "to",
    "up", "with",
}  # fmt: skip


def rename(blueprint: Blueprint, texts: Texts, edition: int, keep_references: bool) -> None:
    """Edits the blueprint's tree. With `keep_references`, `pet_id` changes only its case."""
    tools = {tool.name for tool in blueprint.tools.values()}
    wires = {field.wire for group in _groups(blueprint) for field in group}
    kept = set(filter(is_code, texts.quoted() | (tools & wires)))
    endings = _REFERENCES[: 1 if keep_references else None]
    listed = {f.wire for tool in blueprint.tools.values() for f in tool.parameters.values()}
    for_tools = _distinct(tools, _tool_conventions(blueprint, kept), tools)
    for_fields = _distinct(wires, _field_conventions(blueprint, kept, endings), listed)
    at, other = pick([len(for_tools), len(for_fields)], edition, f"names/{blueprint.service.name}")
    new_tools, new_wires = for_tools[at], for_fields[other]
    texts.rename(new_wires | new_tools)
    for tool in blueprint.tools.values():
        _name_tool(tool, new_tools[tool.name])
    _name_fields(blueprint, new_wires)


def _distinct(names: set[str], conventions: Iterable[Names], listed: set[str]) -> list[Names]:
    """The names as written, then each convention that gives the `listed` ones others."""
    same, found = {name: name for name in names}, dict[tuple[str, ...], Names]()
    for new in [same, *conventions]:
        found.setdefault(tuple(new.get(name, name) for name in sorted(listed)), same | new)
    return list(found.values())


def _words(name: str) -> list[str]:
    """There are none in a name that follows no convention, such as `page[size]`."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*", name):
        return []
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|-", "_", name).lower().split("_")


def _tool_conventions(blueprint: Blueprint, kept: set[str]) -> Iterator[Names]:
    fused = bool(blueprint.service.people)
    prefixes = [[], ["api"]] if fused else [[], _words(blueprint.service.name), ["api"]]
    for case, prefix, synonyms, verb_last in product(_CASES, prefixes, _SYNONYMS, (False, True)):
        names: Names = {}
        taken = {REPORT_TOOL, *blueprint.functions, *(t.name for t in blueprint.tools.values())}
        for tool in blueprint.tools.values():
            # The name of a fused service stays in front, since its own server goes by it.
            service = "".join(tool.name.partition("__")[:2]) if fused else ""
            if tool.name in kept or not (words := _words(tool.name.removeprefix(service))):
                continue
            verb, rest = synonyms.get(words[0], words[0]), words[1:]
            turned = verb_last and verb in _VERBS and _PARTICLES.isdisjoint(rest)
            name = service + _CASES[case]([*prefix, *([*rest, verb] if turned else [verb, *rest])])
            if name not in taken and len(name) <= MAX_NAME:
                taken.add(name)
                names[tool.name] = name
        yield names


def _groups(blueprint: Blueprint) -> list[list[Field]]:
    """The fields of each entity or record, and the parameters of each tool."""
    groups = [shape.fields for shape in blueprint.shapes.values()]
    groups += [tool.parameters for tool in blueprint.tools.values()]
    return [list(group.values()) for group in groups]


def _field_conventions(
    blueprint: Blueprint, kept: set[str], endings: Sequence[str]
) -> Iterator[Names]:
    fields = [field for group in _groups(blueprint) for field in group]
    references = {f.wire for f in fields if wire_name(f.name, f.type) != f.name}
    for case, ending in product(_FIELD_CASES, endings):
        names: Names = {}
        taken = {"id", *(field.wire.lower() for field in fields)}
        for wire in dict.fromkeys(field.wire for field in fields):
            if wire in kept or wire == "id" or not (words := _words(wire)):
                continue
            if wire in references and words[-1] in ("id", "ids"):
                words[-1] = words[-1].replace("id", ending)
            name = _CASES[case](words)
            if len(name) <= MAX_NAME and name.lower() not in taken - {wire.lower()}:
                taken.add(name.lower())
                names[wire] = name
        yield names


def _name_tool(tool: Tool, name: str) -> None:
    if name == tool.name:
        return
    mark = tool.node.decorator_list[0]
    call = mark if isinstance(mark, ast.Call) else ast.Call(mark, [], [])
    call.keywords = [option for option in call.keywords if option.arg != "name"]
    call.keywords.append(ast.keyword("name", ast.Constant(name)))
    tool.node.decorator_list[0] = ast.copy_location(call, mark)


def _name_fields(blueprint: Blueprint, names: Names) -> None:
    declared: list[tuple[ast.AnnAssign | ast.arg, Field]] = [
        (node, shape.fields[name])
        for shape in blueprint.shapes.values()
        for node in shape.node.body
        if isinstance(node, ast.AnnAssign) and (name := ast.unparse(node.target)) in shape.fields
    ]
    for tool in blueprint.tools.values():
        declared += [(arg, tool.parameters[arg.arg]) for arg, _ in parameters(tool.node)]
    for call in ast.walk(blueprint.tree):
        if isinstance(call, ast.Call) and callee(call) == "Wire":
            given = keyword(call, "name", 0)
            if isinstance(given, ast.Constant):
                given.value = names.get(str(given.value), given.value)
    for node, field in declared:
        if names[field.wire] != field.wire and read_type(blueprint, node.annotation)[1] is None:
            assert node.annotation
            text = f"Annotated[{ast.unparse(node.annotation)}, Wire({names[field.wire]!r})]"
            node.annotation = ast.parse(text, mode="eval").body
