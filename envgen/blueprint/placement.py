"""Checks that each part of the language is used where it has a meaning."""

import ast
from collections.abc import Iterator, Sequence

from envgen.blueprint.consent import check_consent
from envgen.blueprint.effects import Analysis, checked_rule
from envgen.blueprint.model import Blueprint, Request
from envgen.blueprint.vocabulary import DRAWS
from envgen.runtime.shapes import ANY
from envgen.runtime.syntax import bound, braces, callee, free, inherited, walk
from envgen.runtime.vocabulary import MUTATORS


def check_placement(blueprint: Blueprint) -> None:
    checker = _Placement(blueprint)
    for function in blueprint.code():
        checker.function(function)
        checker.analysis.feeding(function)  # the compiler's turn at this then has a known bound
    for tool in blueprint.tools.values():
        checker.tool(tool.node)
    for request in blueprint.requests.values():
        checker.request(request)
    for duty in blueprint.duties.values():
        checker.handling([], duty.node.body, duty.node)
    check_consent(blueprint)
    for shape in blueprint.shapes.values():
        for method in shape.methods.values():
            for node, home in checker.reach(method.body, method):
                if checker.writes(node) or checker.uses(node, home) in DRAWS:
                    blueprint.error(
                        node,
                        f"{shape.name}.{method.name} may only read. Remove this change or draw.",
                    )


def stated(request: Request) -> list[ast.Name]:
    """Where the handling reads a local from before `say`."""
    drawn = bound(request.draws)
    return [name for name in inherited(request.handling) if name.id in drawn]


class _Placement:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.analysis = Analysis(blueprint)
        self.outer = {
            function: {name for name in free(function) if name.id not in local}
            for function, local in self.analysis.locals.items()
        }

    def reach(
        self, nodes: Sequence[ast.AST], home: ast.FunctionDef
    ) -> Iterator[tuple[ast.AST, ast.FunctionDef]]:
        """Every node of `nodes` and of the helpers that they call, with its function."""
        yield from ((node, home) for node in walk(*nodes))
        for name in self.analysis.reached(
            self.analysis.own(nodes, home).names, through_tools=False
        ):
            if name not in self.blueprint.tools:
                helper = self.blueprint.functions[name]
                yield from ((node, helper) for node in walk(*helper.body))

    def uses(self, node: ast.AST, home: ast.FunctionDef) -> str | None:
        """The top-level or imported name that `node` is."""
        if isinstance(node, ast.Name) and node in self.outer[home]:
            known = node.id in self.blueprint.imported or node.id not in DRAWS
            return node.id if known else None
        return None

    def writes(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute):
            return isinstance(node.ctx, ast.Store)
        return callee(node) == "delete" or callee(node) in self.blueprint.entities

    def function(self, function: ast.FunctionDef) -> None:
        blueprint, name = self.blueprint, function.name
        if blueprint.functions.get(name) is function and name in self.analysis.total(name).names:
            blueprint.error(
                function, f"{name} calls itself, and recursion is not allowed. Use a loop."
            )
            blueprint.refused.add(function)
        request = blueprint.requests.get(name)
        nodes = list(walk(*function.body))
        checks = {
            n.func.value
            for n in nodes
            if checked_rule(blueprint, n)
            and isinstance(n, ast.Call)
            and isinstance(n.func, ast.Attribute)
            and len(n.args) == 1
            and not n.keywords
        }
        for node in nodes:
            used = self.uses(node, function)
            if used in blueprint.rules and node not in checks:
                blueprint.error(node, f"A rule can only be checked. Write {used}.check(condition).")
                blueprint.refused.add(function)
            elif used in blueprint.duties:
                blueprint.error(
                    node, f"{used} is a duty, which follows its tools unasked. Remove this."
                )
                blueprint.refused.add(function)
            elif used in blueprint.requests:
                blueprint.error(
                    node,
                    f"{used} is a request, which cannot be called. Move the shared part to a "
                    "helper.",
                )
                blueprint.refused.add(function)
            elif (
                isinstance(node, ast.Call)
                and callee(node) == "say"
                and function not in blueprint.refused
                and (not request or node.args is not request.wordings)
            ):
                blueprint.error(
                    node,
                    "say(...) stands once in a request, outside any `if` or loop. Remove this one.",
                )
                blueprint.refused.add(function)
            self.in_place(node, function)

    def in_place(self, node: ast.AST, home: ast.FunctionDef) -> None:
        blueprint = self.blueprint
        match node:
            case ast.Subscript(value=changed, ctx=ast.Store()):
                pass
            case ast.Call(func=ast.Attribute(value=changed, attr=method)) if method in MUTATORS:
                pass
            case ast.Attribute(value=row, attr=name, ctx=ast.Store()):
                shape = blueprint.shapes.get(blueprint.types.get(row, ANY).bare.name)
                if shape and shape.pattern is None:
                    blueprint.error(node, f"A record is immutable. Make a new {shape.name}(...).")
                elif shape and (name == "id" or name in shape.backs):
                    blueprint.error(
                        node,
                        f"{shape.name}.{name} is not stored, so it cannot be assigned. Change the "
                        "rows themselves.",
                    )
                return
            case ast.AugAssign(target=ast.Name(id=name)) if (
                name in blueprint.constants
                and name in {n.id for n in inherited(home.body)} - {a.arg for a in home.args.args}
            ):
                blueprint.error(
                    node,
                    f"{name} is a top-level constant, which never changes. Keep state in a row.",
                )
                return
            case _:
                return
        if self.uses(changed, home) in blueprint.constants:
            blueprint.error(
                node,
                f"{ast.unparse(changed)} is a top-level constant, which never changes. Change a "
                "copy.",
            )
        elif isinstance(changed, ast.Attribute):
            shape = blueprint.shapes.get(blueprint.types.get(changed.value, ANY).bare.name)
            if shape and changed.attr in shape.fields:
                text = ast.unparse(changed)
                blueprint.error(
                    node, f"{text} cannot be changed in place. Assign a new value: {text} = ..."
                )

    def tool(self, function: ast.FunctionDef) -> None:
        blueprint = self.blueprint
        for node, home in self.reach(function.body, function):
            if (used := self.uses(node, home)) in DRAWS or used == "attempt":
                blueprint.error(
                    node,
                    f"A tool cannot use {used}, but {function.name} does. Take the value as a "
                    "parameter.",
                )
        if not blueprint.service.signed_in:
            self.anonymous(function, set())

    def anonymous(self, function: ast.FunctionDef, seen: set[str]) -> None:
        """Reports `caller()` anywhere but in the condition of an unenforced rule."""
        blueprint = self.blueprint
        excused: set[ast.AST] = set()
        for node in walk(*function.body):
            if (rule := checked_rule(blueprint, node)) and not blueprint.rules[rule].enforced:
                excused.update(walk(node))
            elif node not in excused and (used := self.uses(node, function)):
                if used == "caller":
                    blueprint.error(
                        node,
                        "The service does not know who is calling. Use caller() only inside the "
                        "check of an unenforced rule, take the user as a parameter, or set "
                        "signed_in=True.",
                    )
                elif used in blueprint.functions and used not in seen:
                    seen.add(used)
                    self.anonymous(blueprint.functions[used], seen)

    def request(self, request: Request) -> None:
        blueprint, home = self.blueprint, request.node
        for node, inside in self.reach([*request.draws, *request.wordings], home):
            used = self.uses(node, inside) or ""
            if (
                self.writes(node)
                or used == "attempt"
                or (used in blueprint.tools and self.analysis.total(used).writes)
            ):
                blueprint.error(
                    node,
                    f"Nothing may change before say in {request.name}. Make the change after it, "
                    "through a tool.",
                )
            elif isinstance(node, ast.Return) and inside is home:
                blueprint.error(node, "A request cannot return before say. Use assume(condition).")
                blueprint.refused.add(home)
        self.handling(request.wordings, request.handling, home)
        for node in walk(*request.handling) if request.answer is None else ():
            if isinstance(node, ast.Return) and node.value and ast.unparse(node.value) != "None":
                blueprint.error(
                    node, f"{request.name} returns an answer. Give its type: `-> int`, for example."
                )
        held = [request.preference] if request.preference else []
        for wording in request.wordings:
            said = {
                name.id
                for text in (wording, *held)
                for brace in braces(text)
                for name in free(brace)
            }
            for name in dict.fromkeys(n.id for n in stated(request) if n.id not in said):
                blueprint.error(
                    wording,
                    f'This wording does not state "{name}", which the handling uses. Put '
                    f"{{{name}}} "
                    "in it, or work the value out after say.",
                )

    def handling(
        self, wordings: list[ast.expr], body: list[ast.stmt], home: ast.FunctionDef
    ) -> None:
        """What follows a request's draws, or the whole of a duty."""
        blueprint = self.blueprint
        for node, inside in self.reach([*wordings, *body], home):
            if (used := self.uses(node, inside) or "") == "assume":
                blueprint.error(
                    node,
                    'assume belongs before say. After it, write require(condition, "why"), which '
                    "discards the draw too.",
                )
            elif used in DRAWS:
                blueprint.error(
                    node,
                    f"{used} is a draw, and belongs before say. Draw into a local, and state that "
                    "in every wording.",
                )
        for node, _ in self.reach(body, home):
            if self.writes(node) or checked_rule(blueprint, node):
                blueprint.error(
                    node,
                    f"The handling of {home.name} changes things and checks rules only through "
                    "tools. Call one.",
                )
