"""Reading a bridge: a file of rules, requests and rows that lie between services."""

import ast
import re
from typing import Any

from envgen.blueprint.declarations import read_import
from envgen.blueprint.model import Blueprint, defined_name
from envgen.blueprint.parse import syntax_tree
from envgen.blueprint.problems import BlueprintError
from envgen.errors import suggest
from envgen.fusion.people import PEOPLE
from envgen.fusion.renaming import Part, by_table, define_as, for_account, prefixed, renamed
from envgen.runtime.shapes import Shape
from envgen.runtime.syntax import body_of, callee, keyword, parameters

BRIDGE = "bridge"
_OWN_MODULE = "envgen.blueprint.bridge"


def bridged_services(source: str) -> list[str]:
    """The services that a bridge imports; none if the source is an ordinary blueprint."""
    if re.search(r"^\w+ *(:.*)?= *Service\(", source, re.MULTILINE):
        return []
    lines = re.findall(r"^import +([\w, ]+)", source, re.MULTILINE)
    names = [name for line in lines for name in re.findall(r"\w+", line)]
    return list(dict.fromkeys(names)) if len(names) > 1 else []


class Bridge:
    """A bridge's code under the fused blueprint's names. Raises `BlueprintError`."""

    def __init__(self, source: str, filename: str, parts: list[Part], name: str) -> None:
        self.file = Blueprint(source, filename, ast.Module([], []))
        try:
            self.file.tree = syntax_tree(source, filename)
        except SyntaxError as error:
            self.file.error(error.lineno or 1, f"{error.msg.rstrip('.')}. Write plain Python 3.11.")
        self.parts = {part.name: part for part in parts}
        self.imported = bridged_services(source)
        self.description = [ast.get_docstring(self.file.tree) or ""]
        self.imports: list[ast.ImportFrom] = []
        self.body: list[ast.stmt] = []
        self.checks: list[tuple[str, str]] = []  # a tool, and the call that it begins with
        self.filling: list[str] = []  # statements that complete the world
        statements = body_of(self.file.tree)
        self.names = {own: prefixed(name, own) for own in map(defined_name, statements) if own}
        for node in statements:
            self.read(node, parts[0].account)
        if self.file.problems:
            raise BlueprintError(self.file.problems)

    def read(self, node: ast.stmt, user: str) -> None:
        name, value = defined_name(node), getattr(node, "value", None)
        if isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name not in self.parts or alias.asname:
                    hint = suggest(alias.name, self.parts)
                    self.file.error(node, f"Import only services of this fusion, by name. {hint}")
        elif isinstance(node, ast.ImportFrom):
            if node.module != _OWN_MODULE:
                read_import(self.file, node)  # here, since the fused imports have no origin
                self.imports.append(node)
        elif name is None or isinstance(node, ast.ClassDef):
            self.file.error(
                node, "A bridge holds only imports, constants, rules and functions. Remove this."
            )
        elif isinstance(value, ast.Call) and callee(value) == "same":
            self.same(self.names[name], value)
        else:
            new = renamed(node, self.rename)
            define_as(new, self.names[name])
            self.body.append(new)
            if isinstance(node, ast.FunctionDef) and node.decorator_list:
                self.marked(node, new, user)

    def rename(self, node: ast.expr) -> ast.expr | None:
        match node:
            case ast.Attribute(value=ast.Name(id=service), attr=name) if service in self.parts:
                names = self.parts[service].names
                if name not in names:
                    self.file.error(node, f'{service} has no "{name}". {suggest(name, names)}')
                return ast.Name(names.get(name, name), ast.Load())
        return by_table(self.names)(node)

    def marked(self, node: ast.FunctionDef, new: ast.FunctionDef, user: str) -> None:
        mark = node.decorator_list[0]
        kind = callee(mark) or ast.unparse(mark)
        taken = [arg.arg for arg, _ in parameters(node)]
        given = new.args.args[0].annotation if len(new.args.args) == 1 else None
        part = next(
            (p for p in self.parts.values() if given and p.account == ast.unparse(given)), None
        )
        if kind in ("request", "world") and part is None:
            users = " or ".join(f"{n}.{p.user.name}" for n, p in self.parts.items())
            self.file.error(node, f"A bridge's @{kind} takes one user. Annotate it as {users}.")
        elif part and kind == "request":
            for_account(new, part.account, user)
        elif part and kind == "world":
            new.decorator_list = []
            self.filling.append(
                f"for person in {PEOPLE}.all(): {new.name}(person.{part.name}_account)"
            )
        elif kind == "before":
            for mark in node.decorator_list:
                self.before(mark, new.name, taken)
            new.decorator_list = []
        else:
            self.file.error(
                mark,
                "A bridge's functions take @request, @before(service.tool) or @world. Tools belong "
                "in a service.",
            )

    def before(self, mark: ast.expr, function: str, taken: list[str]) -> None:
        match mark:
            case ast.Call(args=[ast.Attribute(value=ast.Name(id=service), attr=name)]) if (
                service in self.parts and name in self.parts[service].blueprint.tools
            ):
                part = self.parts[service]
                known = part.blueprint.tools[name].parameters
                for own in taken:
                    if own not in known:
                        hint = suggest(own, known)
                        self.file.error(mark, f'{name} has no parameter "{own}". {hint}')
                passed = ", ".join(f"{own}={own}" for own in taken)
                self.checks.append((part.names[name], f"{function}({passed})"))
            case _:
                self.file.error(mark, "Write @before(service.tool), with one of its tools.")

    def entity(self, node: ast.expr) -> tuple[Part, Shape] | None:
        match node:
            case ast.Attribute(value=ast.Name(id=service), attr=name) if service in self.parts:
                shape = self.parts[service].blueprint.entities.get(name)
                return (self.parts[service], shape) if shape else None
        return None

    def same(self, name: str, call: ast.Call) -> None:
        sides = [side for side in map(self.entity, call.args) if side]
        by, copied = _literal(keyword(call, "by")), _literal(keyword(call, "copy"))
        fields = [by, *(copied if isinstance(copied, list) else [])]
        extra = len(call.keywords) - 1 - isinstance(copied, list)
        if len(sides) != 2 or len(call.args) != 2 or extra or {type(f) for f in fields} != {str}:
            self.file.error(call, 'Write same(one.Entity, other.Entity, by="field", copy=[...]).')
            return
        (one, first), (other, second) = sides
        if (len(first.owner), len(second.owner)) not in ((0, 0), (1, 1)) or first is one.user:
            self.file.error(
                call,
                "same takes two shared entities, or two that refer straight to their users. The "
                "users themselves are the same already: use account_in(user, service.Entity).",
            )
            return
        for field in fields:
            pair = [shape.fields.get(field) for shape in (first, second)]
            if not (pair[0] and pair[1] and pair[0].type.kind == pair[1].type.kind) or any(
                part.name for part in pair[0].type.walk()
            ):
                self.file.error(call, f'"{field}" must be a plain field of one type in both.')
                return
        source, target = one.names[first.name], other.names[second.name]
        groups, owner = f"[({source}.all(), {target}.all())]", ""
        if first.owner:
            owner = f"{second.owner[0]}=account_in(row.{first.owner[0]}, {other.account}), "
            mine = f"{source}.where({first.owner[0]}=person.{one.name}_account)"
            theirs = f"{target}.where({second.owner[0]}=person.{other.name}_account)"
            groups = f"[({mine}, {theirs}) for person in {PEOPLE}.all()]"
        copies = "; ".join(f"twin.{field} = row.{field}" for field in fields)
        code = _SAME.format(
            name=name, source=source, target=target, owner=owner, by=by, groups=groups, copy=copies
        )
        for definition in ast.parse(code).body:
            for node in ast.walk(definition):
                ast.copy_location(node, call)
            self.body.append(definition)
        self.filling.insert(0, f"{name}_align()")
        whose = " belong to one person and" * bool(first.owner)
        self.description.append(
            f"A {first.name} in `{one.name}` and a {second.name} in `{other.name}` are the same "
            f"if they{whose} have the same {by}."
        )


# Rows that agree already are paired first, so that a copied key is never there twice.
_SAME = """
def {name}(row: {source}) -> list[{target}]:
    return {target}.where({owner}{by}=row.{by})

def {name}_align() -> None:
    for rows, twins in {groups}:
        by_key = {{row.{by}: row for row in rows}}
        keys = {{twin.{by}: True for twin in twins}}
        spare = [row for key, row in by_key.items() if key not in keys]
        for twin in twins:
            row = by_key.get(twin.{by}) or (spare.pop(0) if spare else None)
            if row is not None:
                {copy}
"""


def _literal(node: ast.expr | None) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        return [_literal(item) for item in node.elts]
    return node.value if isinstance(node, ast.Constant) else None
