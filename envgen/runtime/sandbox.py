"""The tables and the names that rewritten code runs among. It can reach nothing else."""

import ast
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from typing import Any

from envgen.runtime import guards, rows
from envgen.runtime.built_ins import BUILT_INS
from envgen.runtime.language import account_in, caller, now, require
from envgen.runtime.members import ask, attribute
from envgen.runtime.run import FILENAME, Check, current, spend
from envgen.runtime.shapes import Field, Shape, held
from envgen.runtime.stops import Refused
from envgen.runtime.values import Codec, Table
from envgen.runtime.wire import CENT, codec

_GUARDS = (
    guards.add, guards.add_to, guards.assignable, guards.container, guards.divide,
    guards.floor_divide, guards.formatted, guards.frozen, guards.joined, guards.listed,
    guards.modulo, guards.multiply, guards.mutable, guards.prepaid, guards.sized, guards.subtract,
    guards.weigh, ask, attribute, spend,
)  # fmt: skip
_check = partial(tuple.__new__, Check)  # a named tuple's own constructor is slow
_LANGUAGE = (account_in, caller, now, require, rows.delete)


class Sandbox(ABC):
    """The engine fills it from a blueprint, and an emitted service from its own files."""

    now: datetime

    def __init__(self, shapes: Mapping[str, Shape]) -> None:
        self.tables = {name: Table(shape) for name, shape in shapes.items()}
        self.entities = {n: t for n, t in self.tables.items() if t.shape.pattern is not None}
        self.rules: dict[str, str] = {}  # the text of each rule, by its id
        self.enforced: set[str] = set()
        self._codecs: dict[Field, Codec] = {}
        self._names: dict[str, Any] = {"__builtins__": {}, **BUILT_INS}
        self._names |= {f"${guard.__name__}": guard for guard in _GUARDS}
        self._names |= {function.__name__: function for function in _LANGUAGE}
        self._names |= {"$watch": _watch, "$unwatch": _unwatch}
        self._names |= {"$applies": _applies, "$check": self._check, "$consent": self._consent}
        for table in self.tables.values():
            table.codecs = [self.codec(field) for field in table.fields]
            self._names[table.name] = rows.equip(table, self.tables, self.default)
        for table in self.entities.values():
            for position, field in enumerate(table.fields):
                if linked := held(field.type, shapes):
                    table.links.append(position)
                for name in linked:
                    self.entities[name].referrers.append((table, position))

    def identify(self, user: str, people: str) -> None:
        """Names the entity of users and, in a fusion, the one that links a person's accounts."""
        self.user, self.people = self.entities[user], self.entities.get(people)
        self.accounts = [self.user]
        if self.people:
            self.accounts = [self.entities[field.type.name] for field in self.people.fields]

    @abstractmethod
    def default(self, field: Field) -> Any:
        """The value of a field that has a default and was not given."""

    def codec(self, field: Field) -> Codec:
        if field not in self._codecs:
            self._codecs[field] = codec(field.type, self)
        return self._codecs[field]

    def _define(self, node: ast.FunctionDef) -> Callable[..., Any]:
        module = ast.fix_missing_locations(ast.Module([node], []))
        scope: dict[str, Callable[..., Any]] = {}
        exec(compiled(module, "exec"), self._names, scope)
        return scope[node.name]

    def _check(self, rule: str, condition: Any) -> None:
        run = current()
        run.watch -= 1
        run.checks.append(_check((rule, bool(condition), run.marks.pop(), len(run.reads))))
        if not condition:
            if rule not in run.broken:
                run.broken.append(rule)
            if rule in self.enforced and not run.probing:
                raise Refused(self.rules[rule])

    def _consent(self, rule: str, figure: Any) -> None:
        """No call breaks such a rule, but what the figure follows from must be open to an agent."""
        self._check(rule, True)
        if figure:
            run = current()
            cents = figure.quantize(CENT, ROUND_HALF_UP) if type(figure) is Decimal else figure
            run.consents = (*run.consents, (rule, cents))


def compiled(tree: Any, mode: str) -> Any:
    for node in ast.walk(tree):  # rewritten nodes mix the spans of several sources
        if hasattr(node, "lineno"):
            node.end_lineno, node.col_offset, node.end_col_offset = node.lineno, 0, 0  # type: ignore[attr-defined]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        return compile(tree, FILENAME, mode, dont_inherit=True)


def _watch() -> None:
    current().watch += 1


def _unwatch(_: None, value: Any) -> Any:
    current().watch -= 1
    return value


def _applies(enforced: bool) -> bool:
    run = current()
    if run.user is None and not enforced:
        return False
    run.watch += 1
    run.marks.append(len(run.reads))
    return True
