"""One ordinary blueprint from several, so that every command takes a fused pack as it is."""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from envgen.blueprint.happenings import moving_the_clock
from envgen.blueprint.model import Blueprint, defined_name
from envgen.blueprint.problems import Problem
from envgen.errors import UsageError
from envgen.fusion import people
from envgen.fusion.bridges import BRIDGE, Bridge
from envgen.fusion.renaming import Part, by_table, define_as, for_account, prefixed, renamed
from envgen.runtime.syntax import body_of, callee, walk

_NEEDED = {
    "__future__": ["annotations"],
    "typing": ["Any"],
    "envgen.blueprint": ["Entity", "Mention", "Service", "account_in", "fake", "field", "world"],
}


@dataclass(frozen=True)
class Fused:
    """`origins` gives, for a line of `source`, the file, line and definition that it came from."""

    source: str
    filename: str
    origins: dict[int, tuple[str, int, str]]

    def located(self, problem: Problem) -> Problem:
        """A problem of the fused blueprint, at the place where its author can mend it."""
        if problem.file != self.filename:
            return problem
        unmoved = (problem.file, problem.line, problem.definition)
        file, line, definition = self.origins.get(problem.line, unmoved)

        def cited(match: re.Match[str]) -> str:
            other, at = self._origin(int(match[1]))
            return f"(line {at})" if other == file else f"({other}:{at})"

        message = re.sub(r"\(line ([0-9]+)\)", cited, problem.message)
        return Problem(file, line, problem.severity, message, definition)

    def located_in(self, message: str) -> str:
        """A message in which each `(file:line)` of the fused blueprint is its author's."""
        return re.sub(
            rf"\({re.escape(self.filename)}:([0-9]+)\)",
            lambda match: "({}:{})".format(*self._origin(int(match[1]))),
            message,
        )

    def _origin(self, line: int) -> tuple[str, int]:
        return self.origins[line][:2] if line in self.origins else (self.filename, line)


def fuse(blueprints: Sequence[Blueprint], bridges: Sequence[tuple[str, str]] = ()) -> Fused:
    """`bridges` are the texts and file names of bridges between these services."""
    parts = [Part(blueprint) for blueprint in blueprints]
    _check(parts)
    first = parts[0]
    spans = [
        Bridge(source, filename, parts, f"{BRIDGE}{number + 1 if number else ''}")
        for number, (source, filename) in enumerate(bridges)
    ]
    name = "-".join(part.name for part in parts)[:64]
    body: list[tuple[ast.stmt, Blueprint | None]] = []
    for part in parts:
        body += [(node, part.blueprint) for node in _service(part, first)]
    for bridge in spans:
        body += [(node, bridge.file) for node in bridge.body]
    defined: dict[str | None, Any] = {defined_name(node): node for node, _ in body}
    for tool, call in reversed([check for bridge in spans for check in bridge.checks]):
        defined[tool].body.insert(1, _placed(ast.parse(call).body[0], defined[tool]))
    signed_in = any(part.blueprint.service.signed_in for part in parts)
    if not signed_in:
        user = defined[first.account]
        user.body.append(_placed(people.introductions(parts), user))
    now = renamed(first.blueprint.service.now, by_table(first.names))
    added = [
        people.declaration(parts),
        f"SERVICE = Service(name={name!r}, now={ast.unparse(now)}, user={first.account}, "
        f"currency={first.blueprint.service.currency!r}, people={people.PEOPLE}, "
        f"signed_in={signed_in}{_language(first)})",
        *_world(parts, spans),
    ]
    body += [(node, None) for node in ast.parse("\n".join(added)).body]
    imports = [n for p in parts for n in p.blueprint.tree.body if isinstance(n, ast.ImportFrom)]
    head = ast.Module([ast.Expr(ast.Constant(_description(parts, spans)))], [])
    head.body += _imports([*imports, *(node for bridge in spans for node in bridge.imports)])
    return written(f"{name}.py", ast.unparse(head), body)


def _check(parts: list[Part]) -> None:
    names = [part.name for part in parts]
    for part in parts:
        service, file = part.blueprint.service, part.blueprint.filename
        if service.people:
            raise UsageError(f"{file} is fused already. Give the blueprints that it was made of.")
        if names.count(part.name) > 1 or part.name.rstrip("0123456789") == BRIDGE:
            raise UsageError(
                f'{file}: the name "{part.name}" is taken in this fusion. Give each service once, '
                "under a name of its own."
            )
        if service.currency != parts[0].blueprint.service.currency:
            raise UsageError(
                f"{file} counts in {service.currency}, and {parts[0].blueprint.filename} in "
                f"{parts[0].blueprint.service.currency}. Give the services one currency."
            )
        if service.language.code != (code := parts[0].blueprint.service.language.code):
            raise UsageError(
                f'{file} is in "{service.language.code}", and {parts[0].blueprint.filename} in '
                f'"{code}". Give the services one language.'
            )


def _language(first: Part) -> str:
    """The options of `Service` by which the whole speaks as its first service does."""
    language = first.blueprint.service.language
    named = "" if language.english else f", language={language.code!r}"
    return named + (f", phrases={language.given!r}" if language.given is not None else "")


def _service(part: Part, first: Part) -> Iterable[ast.stmt]:
    blueprint = part.blueprint
    rename, timed = by_table(part.names), moving_the_clock(blueprint)
    for old in body_of(blueprint.tree):
        name = defined_name(old)
        if name is None or callee(getattr(old, "value", old)) == "Service":
            continue
        if name in blueprint.rules and blueprint.rules[name].verifies:
            continue  # one service's proof says nothing of a person's other accounts
        if name in timed:
            continue  # nor does its night say what becomes of the other services' rows
        node = renamed(old, rename)
        define_as(node, part.names[name])
        if part is not first:
            node = _Caller(part.account).visit(node)
        for text in _for_agents(node, name in blueprint.rules):
            text.value = part.reworded(str(text.value))
        if name in blueprint.tools and isinstance(mark := node.decorator_list[0], ast.Call):
            for option in [option for option in mark.keywords if option.arg == "name"]:
                option.value = ast.Constant(prefixed(part.name, blueprint.tools[name].name))
        if old is blueprint.world:
            node.decorator_list = []
        elif name == part.user.name:
            kept = [s for s in node.body if defined_name(s) != "introductions"]
            node.body = kept or [ast.Pass()]
        elif name in blueprint.requests:
            for_account(node, part.account, first.account)
            _name_service(node, part)
        yield node


class _Caller(ast.NodeTransformer):
    """`caller()` is the user's row in the first service, so the others ask for their own."""

    def __init__(self, account: str) -> None:
        self.account = account

    def visit_Call(self, node: ast.Call) -> Any:
        if callee(node) != "caller":
            return self.generic_visit(node)
        return _placed(ast.parse(f"account_in(caller(), {self.account})", mode="eval").body, node)


def _for_agents(node: ast.stmt, rule: bool) -> Iterable[ast.Constant]:
    """The texts that may name a tool: rules, docstrings, descriptions and error messages."""
    texts: list[ast.AST] = [node] if rule else []
    for inner in ast.walk(node):
        match inner:
            case ast.Expr(value=ast.Constant() as text):
                texts.append(text)
            case ast.keyword(arg="description", value=value) if isinstance(node, ast.ClassDef):
                texts.append(value)
            case ast.Call(func=ast.Name(id="require"), args=[_, message]):
                texts.append(message)
    return [n for n in walk(*texts) if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def _name_service(request: ast.FunctionDef, part: Part) -> None:
    """A new phone number could be for any service, so each wording says which."""
    say = next(n for n in walk(request) if isinstance(n, ast.Call) and callee(n) == "say")
    which = part.blueprint.service.language["fusion"]["request"].format(service=part.title)
    for at, wording in enumerate(say.args):
        pieces = wording.values if isinstance(wording, ast.JoinedStr) else [wording]
        say.args[at] = ast.JoinedStr([ast.Constant(which), *pieces])


def _world(parts: list[Part], bridges: list[Bridge]) -> list[str]:
    worlds = [part.names[world.name] for part in parts if (world := part.blueprint.world)]
    if len(worlds) < len(parts):
        return []
    calls = [call for name in worlds for call in (f"{name}(scale)", "fake.unique.clear()")]
    calls += ["join_people()", *(call for bridge in bridges for call in bridge.filling)]
    return [
        people.joining(parts),
        "\n    ".join(["@world\ndef populate(scale: int) -> None:", *calls]),
    ]


def _description(parts: list[Part], bridges: list[Bridge]) -> str:
    language = parts[0].blueprint.service.language
    blocks = [
        language["fusion"]["preface"].format(services=", ".join(f"`{part.name}`" for part in parts))
    ]
    blocks += [f"`{part.name}`: {part.reworded(part.blueprint.description)}" for part in parts]
    for bridge in bridges:
        text = " ".join(filter(None, bridge.description))
        blocks.append(
            language.join(text, language["fusion"]["bridge"].format(prefix=BRIDGE)).strip()
        )
    return "\n\n".join(blocks)


def _imports(nodes: list[ast.ImportFrom]) -> list[ast.stmt]:
    wanted = {module: set(names) for module, names in _NEEDED.items()}
    for node in nodes:
        module = "." * node.level + (node.module or "")
        wanted.setdefault(module, set()).update(map(ast.unparse, node.names))
    lines = [f"from {module} import {', '.join(sorted(names))}" for module, names in wanted.items()]
    return ast.parse("\n".join(lines)).body


def _placed(node: Any, at: ast.AST) -> Any:
    for part in ast.walk(node):
        ast.copy_location(part, at)
    return node


def written(filename: str, head: str, body: Sequence[tuple[ast.stmt, Blueprint | None]]) -> Fused:
    """The source of some statements, each with the blueprint whose line numbers it has."""
    chunks, origins, offset = [head], {}, head.count("\n") + 2
    for node, file in body:
        text = ast.unparse(ast.fix_missing_locations(node))
        old, new = (
            [s for s in ast.walk(tree) if isinstance(s, ast.stmt)]
            + getattr(tree, "decorator_list", [])
            for tree in (node, ast.parse(text).body[0])
        )
        for before, after in zip(old, new, strict=True):
            if file:
                origin = (file.filename, before.lineno, file.definition_at(node.lineno))
                origins[offset + after.lineno] = origin
        chunks.append(text)
        offset += text.count("\n") + 2
    return Fused("\n\n".join(chunks) + "\n", filename, origins)
