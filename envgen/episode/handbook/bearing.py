"""Where each rule bears on the code: the tools that it concerns, and its figures' literals."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from envgen.blueprint.effects import Cell, checked_rule
from envgen.engine.program import Program
from envgen.episode.handbook.figures import Figure, figures
from envgen.runtime.syntax import callee, children, walk

_MOST_TOOLS = 6  # a rule that more tools check is a general one
Form = Callable[[Decimal], Decimal]
Figures = dict[tuple[str, Decimal], Decimal]  # by a rule and a figure of it, one in its place
_SHARES: tuple[Form, ...] = (
    lambda n: n / 100,
    lambda n: 1 + n / 100,
    lambda n: 1 - n / 100,
    lambda n: 100 + n,
    lambda n: 100 - n,
)
_COMMON = (0, 1, 2, 100)  # what code has for reasons of its own


class Site(NamedTuple):
    """A literal that is a figure of a rule, or is worked out from one, as 1.02 is from 2%."""

    node: ast.Constant
    form: Form

    def literal(self, figure: Decimal) -> int | str:
        """What it would be with another figure."""
        value = self.form(figure)
        return int(value) if isinstance(self.node.value, int) else str(value)


class _Code(NamedTuple):
    """A rule's checks and duties, or a request's handling, with helpers but no tools."""

    parts: list[list[ast.Constant]]  # the numbers of each function
    reads: set[Cell]

    @property
    def literals(self) -> list[ast.Constant]:
        return [node for part in self.parts for node in part]


class Bearing:
    """All of it is read from the code, so none of it depends on a task."""

    def __init__(self, program: Program) -> None:
        self.program, self.blueprint = program, program.blueprint
        self.figures = {rule: figures(text) for rule, text in program.rules.items()}

    @cached_property
    def tools(self) -> dict[str, list[str]]:
        """The tools before which each rule must be known. With none, it is for every request.

        So it is with a rule that no tool checks, since nothing says which requests follow it; with
        one that a request works from without calling any tool that checks it; and with one that
        comes with a look-up, a step of the user's or a happening, for which nobody would search.
        """
        program, found = self.program, {}
        weighed = program.writers - program.lent - program.waits
        checks = {tool: self._rules_of(tool) for tool in program.tools}
        for rule in program.rules:
            tools = [tool for tool in program.tools if rule in checks[tool]]
            aside = (name for name, own in self.called.items() if not set(own) & set(tools))
            general = len(tools) > _MOST_TOOLS or not weighed.issuperset(tools)
            found[rule] = [] if general or any(self._echoes(n, rule) for n in aside) else tools
        return found

    @cached_property
    def called(self) -> dict[str, list[str]]:
        """The tools that each request may call, for its duties too."""
        analysis, tools, found = self.program.analysis, self.blueprint.tools, {}
        for name, request in self.blueprint.requests.items():
            names = analysis.own(request.handling, request.node).names
            reached = analysis.reached(names, through_tools=False)
            found[name] = called = [tools[each].name for each in reached if each in tools]
            for tool in called:  # which grows
                owed = (duty.node.name for duty in self.program.duties.get(tool, ()))
                reached = analysis.reached(owed, through_tools=False)
                called += [
                    tools[n].name for n in reached if n in tools and tools[n].name not in called
                ]
        return found

    @cached_property
    def sites(self) -> dict[tuple[str, Decimal], list[Site]]:
        """The literals of each figure of each rule, unless another figure may own one of them."""
        found: dict[tuple[str, Decimal], list[Site]] = {}
        checked = {node for code in self._checks.values() for node in code.literals}
        for rule in self.program.rules:
            nodes = self._checks[rule].literals if rule in self._checks else []
            for name, code in self._handlings.items():
                if any(rule in self._rules_of(tool) for tool in self.called[name]):
                    nodes += [node for node in code.literals if node not in checked]
                elif rule not in self._checks or self._echoes(name, rule):
                    parts = (part for part in code.parts if self._explains(rule, part))
                    nodes += [node for part in parts for node in part if node not in checked]
            for figure in self.figures[rule]:
                sites = [s for node in dict.fromkeys(nodes) if (s := _site(node, figure))]
                whole = figure.value == 100 and any(f.percent for f in self.figures[rule])
                if sites and figure.value != 1 and not whole:
                    found[rule, figure.value] = sites
        claims = Counter(site.node for sites in found.values() for site in sites)
        return {
            key: sites for key, sites in found.items() if all(claims[s.node] < 2 for s in sites)
        }

    def reaches(self, request: str, nodes: Iterable[ast.Constant], tools: bool) -> bool:
        """Whether a request's handling may come to such a literal; with `tools`, within one too."""
        own = self.blueprint.requests[request]
        duties = (
            d.node for tool in self.called[request] for d in self.program.duties.get(tool, ())
        )
        codes = [self._code(list(own.handling), own.node, tools)]
        codes += [self._code(list(node.body), node, tools) for node in duties]
        return not set(nodes).isdisjoint(node for code in codes for node in code.literals)

    def _rules_of(self, tool: str) -> set[str]:
        owed = {duty.rule for duty in self.program.duties.get(tool, ())}
        return owed | {rule.lower() for rule in self.program.analysis.total(tool).rules}

    @cached_property
    def _checks(self) -> dict[str, _Code]:
        found: dict[str, _Code] = {}
        analysis = self.program.analysis

        def add(rule: str, nodes: list[ast.AST], function: ast.FunctionDef) -> None:
            code, known = self._code(nodes, function), found.setdefault(rule, _Code([], set()))
            known.parts.extend(code.parts)
            known.reads.update(code.reads)

        for name, function in self.blueprint.functions.items():
            for node in walk(function) if analysis.direct[name].rules else ():
                if rule := checked_rule(self.blueprint, node):
                    add(rule.lower(), [node, *analysis.feeding(function, only=node)], function)
        for duty in self.blueprint.duties.values():
            add(duty.rule, list(duty.node.body), duty.node)
        return found

    @cached_property
    def _handlings(self) -> dict[str, _Code]:
        requests = self.blueprint.requests.items()
        return {name: self._code(list(each.handling), each.node) for name, each in requests}

    def _code(self, nodes: list[ast.AST], function: ast.FunctionDef, tools: bool = False) -> _Code:
        analysis, blueprint = self.program.analysis, self.blueprint
        own = analysis.own(nodes, function)
        reached = analysis.reached(own.names, through_tools=tools)
        helpers = [name for name in reached if tools or name not in blueprint.tools]
        parts: list[Sequence[ast.AST]] = [
            nodes,
            *(blueprint.functions[name].body for name in helpers),
        ]
        reads = own.reads.union(*(analysis.direct[name].reads for name in helpers))
        return _Code([[n for node in part for n in self._numbers(node)] for part in parts], reads)

    def _numbers(self, node: ast.AST) -> Iterator[ast.Constant]:
        """Those that are quantities, in the constants that the code names too."""
        inner = list(children(node))
        match node:
            case ast.Constant(value=int()) if not isinstance(node.value, bool):
                yield node
            case ast.Call(args=[value, *_]) if callee(node) == "varies":
                inner = [value]
            case ast.Call(args=[ast.Constant(value=str(text)) as digits]):
                if callee(node) in ("Decimal", "Money") and re.fullmatch(r"\d+(\.\d+)?", text):
                    yield digits
            case ast.Call(args=[value, _]) if callee(node) == "round":
                inner = [value]
            case ast.Call(func=ast.Attribute(value=value, attr="quantize")):
                inner = [value]
            case ast.Subscript(value=value):
                inner = [value]
            case ast.Name(id=name) if name in self.blueprint.constants:
                definition = self.blueprint.constants[name].value
                inner = [definition] if definition else []
        for child in inner:
            yield from self._numbers(child)

    def _explains(self, rule: str, part: list[ast.Constant]) -> bool:
        """Whether the rule gives all of a function's telling numbers, or at least two of them."""
        telling = [node for node in part if _amount(node) not in _COMMON]
        given = [node for node in telling if any(_site(node, f) for f in self.figures[rule])]
        return bool(given) and (given == telling or len(set(map(_amount, given))) > 1)

    def _echoes(self, request: str, rule: str) -> bool:
        """Whether a handling has a rule's figure, and reads something that its check reads."""
        code, check = self._handlings[request], self._checks.get(rule)
        if check is None:
            return False
        given = [n for n in code.literals if any(_site(n, f) for f in self.figures[rule])]
        return not set(given).isdisjoint(check.literals) or (
            any(_amount(node) not in _COMMON for node in given) and bool(code.reads & check.reads)
        )


def _amount(node: ast.Constant) -> Decimal:
    return Decimal(str(node.value))


def _site(node: ast.Constant, figure: Figure) -> Site | None:
    forms = (Decimal, *_SHARES) if figure.percent else (Decimal,)
    fitting = (form for form in forms if form(figure.value) == _amount(node))
    return next((Site(node, form) for form in fitting), None)
