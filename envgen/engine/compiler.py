"""Compiles what only the engine runs: requests, mentions, and the reads that rules depend on."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from envgen.blueprint.annotations import loose_type
from envgen.blueprint.effects import Analysis
from envgen.blueprint.model import Blueprint, Request
from envgen.blueprint.placement import stated
from envgen.runtime.rewriter import Rewriter, guard, taking, variable
from envgen.runtime.shapes import ANY
from envgen.runtime.syntax import body_of, bound, callee, children, free, keyword, parameters, walk


def _tuple(items: Iterable[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), ast.Load())


def _phrase(pieces: ast.expr, options: Sequence[ast.expr] = ()) -> ast.expr:
    return guard("phrase", _tuple([pieces, *(options or [ast.Constant(None) for _ in range(3)])]))


def _conditions(body: list[ast.stmt]) -> Iterator[ast.expr]:
    """The tests of a handling's `if`s, but for those in loops and those that try a call."""
    for node in body:
        if isinstance(node, ast.If):
            if not any(callee(inner) == "attempt" for inner in walk(node.test)):
                yield node.test
            yield from _conditions(node.body + node.orelse)


class Compiler(Rewriter):
    def __init__(self, blueprint: Blueprint) -> None:
        rules = {name: rule.enforced for name, rule in blueprint.rules.items()}
        super().__init__(blueprint.tree, blueprint.shapes.values(), rules)
        self.blueprint = blueprint
        self.analysis = Analysis(blueprint)
        self.conditions = {
            test
            for request in blueprint.requests.values()
            if request.answer is None
            for test in _conditions(request.handling)
            if blueprint.types.get(test, ANY).kind != "list"  # `if found:` only guards what follows
        }

    def function(self, node: ast.FunctionDef, method: bool = False) -> ast.FunctionDef:
        self.watched = set(self.analysis.feeding(node))
        if not method or node.name == "valid":
            return super().function(node)
        *body, last = body_of(node)
        assert isinstance(last, ast.Return) and isinstance(last.value, ast.List)
        code = [*self.block(body), ast.copy_location(ast.Return(self.phrases(last.value)), last)]
        return self.define(node, self.signature(node), code)

    def request(self, request: Request) -> tuple[ast.FunctionDef, ast.expr, ast.FunctionDef]:
        """The draws, which return their locals; wordings, a preference last; and the handling."""
        drawn = bound(request.draws) | {request.user}
        held = [request.preference] if request.preference else []
        used = sorted({name.id for name in stated(request)} | {request.user})
        kept = sorted(
            {n.id for w in (*request.wordings, *held) for n in free(w)} & drawn | set(used)
        )
        result = ast.Return(ast.Dict([ast.Constant(n) for n in kept], [variable(n) for n in kept]))
        draws = [*self.block(request.draws), ast.copy_location(result, request.wordings[0])]
        signature = taking(used)
        signature.kwarg = ast.arg("$others")
        return (
            self.define(request.node, taking([request.user]), draws),
            _tuple(_phrase(self.pieces(text, drawn)) for text in (*request.wordings, *held)),
            self.define(request.node, signature, self.block(request.handling)),
        )

    def expr(self, node: ast.expr) -> ast.expr:
        new = super().expr(node)
        if node in self.conditions:
            return ast.copy_location(guard("tested", ast.Constant(node.lineno), new), node)
        return new

    def compare(self, node: ast.Compare) -> ast.expr:
        new, types = super().compare(node), self.blueprint.types
        names = [side for side in (node.left, *node.comparators) if isinstance(side, ast.Name)]
        amount = any(types.get(name, ANY).bare.kind == "Money" for name in names)
        if amount and isinstance(new, ast.Compare) and list(map(type, node.ops)) == [ast.Eq]:
            return guard("equal", new.left, *new.comparators)
        return new

    def rewrite(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Subscript(value=ast.Name(id="Literal")):
                return _tuple(map(ast.Constant, loose_type(self.blueprint, node).values))
        return super().rewrite(node)

    def call(self, node: ast.Call) -> ast.expr:
        new = super().call(node)
        given = keyword(node, "mentions")
        if (
            callee(node) in ("choose", "some")
            and isinstance(given, ast.Lambda)
            and isinstance(given.body, ast.List)
        ):
            assert isinstance(new, ast.Call)
            option = next(k for k in new.keywords if k.arg == "mentions")
            names = [arg.arg for arg, _ in parameters(given)]
            option.value = ast.Lambda(taking(names), self.phrases(given.body))
        return new

    def phrases(self, listed: ast.List) -> ast.expr:
        found = []
        for node in listed.elts:
            text = node.args[0] if isinstance(node, ast.Call) else node
            options = [
                keyword(node, n) if isinstance(node, ast.Call) else None
                for n in ("when", "least", "most")
            ]
            thunks = [self.thunk(value, []) if value else ast.Constant(None) for value in options]
            found.append(_phrase(self.pieces(text, set()), thunks))
        return _tuple(found)

    def thunk(self, node: ast.expr, names: list[str]) -> ast.expr:
        return ast.copy_location(ast.Lambda(taking(names), self.paid(node, self.expr(node))), node)

    def pieces(self, text: ast.expr, drawn: set[str]) -> ast.expr:
        found: list[ast.expr] = []
        for piece in text.values if isinstance(text, ast.JoinedStr) else [text]:
            if not isinstance(piece, ast.FormattedValue):
                found.append(self.expr(piece))
                continue
            value = (
                piece.value if len(list(children(piece))) == 1 and piece.conversion == -1 else piece
            )
            names = list(dict.fromkeys(name.id for name in free(value) if name.id in drawn))
            money = any(t.kind == "Money" for t in self.blueprint.types.get(value, ANY).walk())
            alone = isinstance(value, ast.Name) and bool(names)
            facts = [_tuple(map(ast.Constant, names)), ast.Constant(alone), ast.Constant(money)]
            found.append(guard("brace", _tuple([self.thunk(value, names), *facts])))
        return _tuple(found)
