"""Works out the types of expressions, far enough to catch misspellings and to see what is read.

What cannot be inferred is `Any`, and is checked when it runs.
"""

import ast
from collections.abc import Iterable

from envgen.blueprint.annotations import loose_type
from envgen.blueprint.model import Blueprint, list_of
from envgen.blueprint.results import BOOL, STR, arithmetic, built_in, common, element, member
from envgen.blueprint.subset import top_level_expressions
from envgen.blueprint.vocabulary import BUILT_IN_ATTRIBUTES, FAKE, REAL_CLOCK
from envgen.errors import suggest
from envgen.runtime.shapes import ANY, NONE, Type
from envgen.runtime.syntax import callee, children, parameters
from envgen.runtime.vocabulary import CLASS_METHODS, METHODS, PROPERTIES

Scope = dict[str, Type]
_FAKE = Type("fake")


def infer(blueprint: Blueprint) -> None:
    """Fills in `blueprint.types`, and reports what they show to be wrong."""
    checker = _Inference(blueprint)
    for name, node in blueprint.constants.items():
        if node.value is not None:
            declared = loose_type(blueprint, getattr(node, "annotation", None))
            checker.globals[name] = common(
                declared, checker.expect(node.value, declared, {}), first=True
            )
    for expression in top_level_expressions(blueprint):
        checker.type(expression, {})
    for shape in blueprint.shapes.values():
        for field in shape.fields.values():
            if field.default is not None:
                checker.expect(field.default, field.type, {})
        for method in shape.methods.values():
            checker.function(method, shape.type)
    for name, function in blueprint.functions.items():
        checker.function(function, checker.user if name in blueprint.requests else None)


class _Inference:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        user = blueprint.service.user
        self.user = Type("entity", user) if user else ANY
        self.returns = ANY
        self.declared: Scope = {}
        self.globals: Scope = {"fake": _FAKE}
        self.globals |= {
            name: Type("class", name) for name in [*blueprint.shapes, *CLASS_METHODS, "str"]
        }
        self.globals |= {name: Type("rule") for name in blueprint.rules}
        for name, alias in blueprint.aliases.items():
            self.globals[name] = list_of(loose_type(blueprint, alias))
        self.fields = {"id"}.union(*([*s.fields, *s.backs] for s in blueprint.shapes.values()))

    def function(self, node: ast.FunctionDef, first: Type | None) -> None:
        scope: Scope = {}
        for arg, default in parameters(node):
            scope[arg.arg] = first or loose_type(self.blueprint, arg.annotation)
            if default is not None:
                self.expect(default, scope[arg.arg], {})
        self.declared = {}
        self.returns = loose_type(self.blueprint, node.returns)
        self.block(node.body, scope)

    def block(self, body: Iterable[ast.stmt], scope: Scope) -> None:
        for node in body:
            match node:
                case ast.Assign(targets=targets, value=value):
                    slot = targets[0]
                    wanted = self.type(slot, scope) if isinstance(slot, ast.Attribute) else ANY
                    type = self.expect(value, wanted, scope)
                    for target in targets:
                        self.bind(target, type, scope)
                case ast.AnnAssign(target=target, value=given):
                    type = loose_type(self.blueprint, node.annotation)
                    if given is not None:
                        self.expect(given, type, scope)
                    if isinstance(target, ast.Name):
                        self.declared[target.id] = type
                    self.bind(target, type, scope)
                case ast.AugAssign(target=target, value=value):
                    type = arithmetic(self.type(target, scope), node.op, self.type(value, scope))
                    self.bind(target, type, scope)
                case ast.For() | ast.If() | ast.While():
                    self.branches(node, scope)
                case ast.Return(value=ast.expr() as value):
                    self.expect(value, self.returns, scope)
                case ast.Expr(value=value):
                    self.type(value, scope)

    def branches(self, node: ast.For | ast.If | ast.While, scope: Scope) -> None:
        taken, other = dict(scope), dict(scope)
        if isinstance(node, ast.For):
            self.bind(node.target, element(self.type(node.iter, scope)), taken)
        else:
            self.type(node.test, scope)
        self.block(node.body, taken)
        self.block(node.orelse, other)
        for name, type in (taken | other).items():
            scope[name] = common(taken.get(name, type), type)

    def bind(self, target: ast.expr, type: Type, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope[target.id] = self.declared.get(target.id, type)
        elif isinstance(target, ast.Tuple | ast.List):
            exact = type.kind == "tuple" and len(type.items) == len(target.elts)
            for index, part in enumerate(target.elts):
                self.bind(part, type.items[index] if exact else element(type), scope)
        elif isinstance(target, ast.Starred):
            self.bind(target.value, list_of(type), scope)
        else:
            self.type(target, scope)

    def expect(self, node: ast.expr, wanted: Type, scope: Scope) -> Type:
        type = self.type(node, scope)
        self.spelling(node, wanted)
        return type

    def spelling(self, node: ast.expr, wanted: Type) -> None:
        """Checks the constants that `node` may give against the values of a `Literal`."""
        wanted = wanted.bare
        match node:
            case ast.Constant(value=str(text)) if (
                wanted.kind == "Literal" and text not in wanted.values
            ):
                self.blueprint.error(
                    node,
                    f'"{text}" is not a value of {wanted}. '
                    + suggest(text, map(str, wanted.values)),
                )
            case ast.IfExp():
                self.spelling(node.body, wanted)
                self.spelling(node.orelse, wanted)
            case ast.List(elts=items) | ast.Tuple(elts=items) if wanted.kind == "list":
                for item in items:
                    self.spelling(item, wanted.item)
            case ast.Call(func=ast.Name(id="choose"), args=[items]):
                self.spelling(items, list_of(wanted))
            case ast.Call(func=ast.Name(id="some"), args=[items, *_]):
                self.spelling(items, wanted)
            case ast.Name(id=name) if name in self.blueprint.constants:
                value = self.blueprint.constants[name].value
                if isinstance(value, ast.Constant):
                    self.spelling(value, wanted)

    def type(self, node: ast.expr, scope: Scope) -> Type:
        type = self.work_out(node, scope)
        if type.items and sum(1 for _ in zip(type.walk(), range(31), strict=False)) > 30:
            type = ANY
        self.blueprint.types[node] = type
        return type

    def work_out(self, node: ast.expr, scope: Scope) -> Type:
        match node:
            case ast.Constant(value=value):
                return NONE if value is None else Type(type(value).__name__)
            case ast.Name(id=name):
                return scope.get(name) or self.globals.get(name, ANY)
            case ast.Attribute():
                return self.attribute(node, self.type(node.value, scope).bare)
            case ast.Call():
                return self.call(node, scope)
            case ast.Subscript(value=ast.Name(id="Literal")):
                return list_of(loose_type(self.blueprint, node))
            case ast.Subscript(value=value, slice=index):
                base = self.type(value, scope).bare
                self.type(index, scope)
                if isinstance(index, ast.Slice):
                    return base
                return base.item if base.kind == "dict" else element(base)
            case ast.BinOp():
                return arithmetic(
                    self.type(node.left, scope), node.op, self.type(node.right, scope)
                )
            case ast.UnaryOp():
                inner = self.type(node.operand, scope)
                return BOOL if isinstance(node.op, ast.Not) else inner
            case ast.BoolOp(values=values):
                return common(*(self.type(value, scope) for value in values))
            case ast.IfExp():
                self.type(node.test, scope)
                return common(self.type(node.body, scope), self.type(node.orelse, scope))
            case ast.Compare():
                self.compare(node, scope)
                return BOOL
            case ast.List(elts=items):
                return list_of(common(*(self.type(item, scope) for item in items)))
            case ast.Tuple(elts=items):
                return Type("tuple", items=tuple(self.type(item, scope) for item in items))
            case ast.Dict():
                keys = common(*(self.type(key, scope) for key in node.keys if key))
                held = common(*(self.type(value, scope) for value in node.values))
                return Type("dict", items=(held,)) if keys == STR else ANY
            case ast.ListComp() | ast.GeneratorExp():
                return list_of(self.type(node.elt, self.loops(node.generators, scope)))
            case ast.DictComp():
                inside = self.loops(node.generators, scope)
                keys, held = self.type(node.key, inside), self.type(node.value, inside)
                return Type("dict", items=(held,)) if keys == STR else ANY
            case ast.Lambda():
                self.apply(node, ANY, scope)
                return ANY
            case ast.Starred():
                return element(self.type(node.value, scope))
        if not isinstance(node, ast.SetComp):
            for child in children(node):
                if isinstance(child, ast.expr):
                    self.type(child, scope)
        return STR if isinstance(node, ast.JoinedStr) else ANY

    def loops(self, loops: list[ast.comprehension], scope: Scope) -> Scope:
        scope = dict(scope)
        for loop in loops:
            self.bind(loop.target, element(self.type(loop.iter, scope)), scope)
            for test in loop.ifs:
                self.type(test, scope)
        return scope

    def apply(self, node: ast.Lambda, given: Type, scope: Scope) -> None:
        self.type(node.body, scope | {arg.arg: given for arg, _ in parameters(node)})

    def compare(self, node: ast.Compare, scope: Scope) -> None:
        sides = [(side, self.type(side, scope).bare) for side in [node.left, *node.comparators]]
        for op, (left, left_type), (right, right_type) in zip(
            node.ops, sides, sides[1:], strict=False
        ):
            if isinstance(op, ast.In | ast.NotIn):
                self.spelling(right, list_of(left_type))
                self.spelling(left, right_type.item if right_type.kind == "list" else ANY)
            elif isinstance(op, ast.Eq | ast.NotEq):
                self.spelling(right, left_type)
                self.spelling(left, right_type)
                if {left_type.kind, right_type.kind} == {"date", "datetime"}:
                    self.blueprint.error(
                        node, "A date never equals a datetime. Add .date() to the datetime."
                    )

    def attribute(self, node: ast.Attribute, base: Type) -> Type:
        name, blueprint = node.attr, self.blueprint
        kind = {"Money": "Decimal", "Note": "str"}.get(base.kind, base.kind)
        if kind == "Literal":
            kind = "str"
        known: Iterable[str]
        if kind in ("entity", "record"):
            shape = blueprint.shapes[base.name]
            if name in shape.fields:
                return shape.fields[name].type
            if name in shape.backs:
                return list_of(Type("entity", shape.backs[name].entity))
            if name == "id" and kind == "entity":
                return STR
            known = [*shape.fields, *shape.backs]
        elif kind == "fake":
            if name == "unique":
                return _FAKE
            known = [*FAKE, "clear"]
        elif kind == "class":
            known = (
                ["all", "where"]
                if base.name in blueprint.entities
                else CLASS_METHODS.get(base.name, {})
            )
        elif kind == "rule":
            known = ["check", "consent"]
        elif kind in ("Any", "None"):
            known = sorted(self.fields | BUILT_IN_ATTRIBUTES)
        elif name in PROPERTIES.get(kind, {}):
            return Type(PROPERTIES[kind][name])
        else:
            known = [*PROPERTIES.get(kind, {}), *METHODS.get(kind, {})]
        if name not in known and not name.startswith("_"):
            blueprint.error(node, _no_attribute(base, name, known))
        return ANY

    def call(self, node: ast.Call, scope: Scope) -> Type:
        self.type(node.func, scope)
        args = [self.type(arg, scope) for arg in node.args]
        receiver = ANY
        if isinstance(node.func, ast.Attribute):
            receiver = self.blueprint.types[node.func.value].bare
        for option in node.keywords:
            if isinstance(option.value, ast.Lambda) and option.arg in ("key", "mentions"):
                listed = (
                    args[0] if args and (len(args) == 1 or option.arg == "mentions") else receiver
                )
                self.apply(option.value, element(listed), scope)
            elif isinstance(option.value, ast.Lambda) and callee(node) in ("best", "faulty"):
                self.apply(option.value, element(args[0] if args else ANY), scope)
            else:
                self.type(option.value, scope)
        match node.func:
            case ast.Attribute(attr="where" | "all") if (
                receiver.name in self.blueprint.entities and receiver.kind == "class"
            ):
                self.arguments(node, receiver.name, [], self.stored(receiver.name), ())
                return list_of(Type("entity", receiver.name))
            case ast.Attribute(attr=method):
                return member(receiver, method)
            case ast.Name(id=name) if name not in scope:
                return self.named_call(node, name, args, scope)
        return ANY

    def named_call(self, node: ast.Call, name: str, args: list[Type], scope: Scope) -> Type:
        blueprint, given = self.blueprint, node.args
        if name == "attempt":
            name = ast.unparse(given[0]) if given else ""
            if name in blueprint.tools:
                self.function_call(node, name, given[1:], scope)
            else:
                blueprint.error(
                    node,
                    f"attempt takes a tool, then its arguments. {suggest(name, blueprint.tools)}",
                )
            return BOOL
        if name in blueprint.functions:
            self.function_call(node, name, given, scope)
            return loose_type(blueprint, blueprint.functions[name].returns)
        if shape := blueprint.shapes.get(name):
            if given and name in blueprint.entities:
                blueprint.error(node, f"{name}(...) takes keywords only. Write field=value.")
            else:
                needed = [f.name for f in shape.fields.values() if f.default is None]
                self.arguments(node, name, given, self.stored(name), needed)
            return shape.type
        if name == "varies":
            return common(*args)
        if name == "account_in":
            wanted = ast.unparse(given[1]) if len(given) == 2 else ""
            if wanted in blueprint.accounts:
                return Type("entity", wanted)
            accounts = ", ".join(blueprint.accounts)
            blueprint.error(node, f"account_in takes a user, then one of: {accounts}.")
        return self.user if name == "caller" else built_in(name, args)

    def stored(self, name: str) -> Scope:
        types = {f.name: f.type for f in self.blueprint.shapes[name].fields.values()}
        return types | {"id": STR} if name in self.blueprint.entities else types

    def function_call(self, node: ast.Call, name: str, given: list[ast.expr], scope: Scope) -> None:
        listed = parameters(self.blueprint.functions[name])
        types = {arg.arg: loose_type(self.blueprint, arg.annotation) for arg, _ in listed}
        needed = [arg.arg for arg, default in listed if default is None]
        for parameter, value in self.arguments(node, name, given, types, needed).items():
            if (
                isinstance(value, ast.Name)
                and types[parameter].bare.kind == "Money"
                and value.id in scope
            ):
                self.amounts(node, value.id)

    def amounts(self, call: ast.Call, local: str) -> None:
        """A local that a request passes as Money is written as Money in its wordings."""
        request = self.blueprint.requests.get(self.blueprint.definition_at(call.lineno))
        for wording in request.wordings if request else ():
            for node in ast.walk(wording):
                if isinstance(node, ast.Name) and node.id == local:
                    self.blueprint.types[node] = Type("Money")

    def arguments(
        self, node: ast.Call, name: str, given: list[ast.expr], types: Scope, needed: Iterable[str]
    ) -> dict[str, ast.expr]:
        if any(isinstance(a, ast.Starred) for a in given) or any(not k.arg for k in node.keywords):
            return {}
        passed = dict(zip(types, given, strict=False))
        if len(given) > len(types):
            self.blueprint.error(
                node, f"{name} is given too many arguments. It takes: {', '.join(types) or 'none'}."
            )
        for option in node.keywords:
            if option.arg in types:
                passed[option.arg] = option.value
            else:
                kind = "field" if name in self.blueprint.shapes else "parameter"
                self.blueprint.error(
                    option,
                    f'{name} has no {kind} "{option.arg}". {suggest(option.arg or "", types)}',
                )
                needed = ()
        if missing := [parameter for parameter in needed if parameter not in passed]:
            self.blueprint.error(
                node, f"{name}(...) lacks {', '.join(missing)}. Pass a value for each."
            )
        for parameter, value in passed.items():
            self.spelling(value, types[parameter])
        return passed


def _no_attribute(base: Type, name: str, known: Iterable[str]) -> str:
    if base.kind in ("entity", "record"):
        return f'{base.name} has no field "{name}". {suggest(name, known)}'
    if base.kind == "fake":
        return (
            f"fake.{name} is not available. Draw dates and amounts with choose(range(...)). "
            f"{suggest(name, known)}"
        )
    if name in REAL_CLOCK:
        return f".{name} uses the real clock or time zone. Use now()."
    if name in ("format", "format_map"):
        return "str.format is not allowed. Use an f-string."
    if base.kind in ("Any", "None"):
        return f'Nothing has a field or an allowed method "{name}". {suggest(name, known)}'
    if base == Type("class", "str"):
        return f"str.{name} is not allowed. Write lambda text: text.{name}()."
    return f'{base} has no allowed attribute "{name}". {suggest(name, known)}'
