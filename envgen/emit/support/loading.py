"""Reads the classes of models.py and the functions of server.py into the runtime's sandbox.

The functions are written as plain Python, and compiled again here as the engine compiles them.
"""

import ast
import inspect
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from envgen.emit.support.entity import Back, Entity, Link, Record, mapped
from envgen.emit.support.language import Rule
from envgen.runtime import shapes
from envgen.runtime.rewriter import Rewriter
from envgen.runtime.sandbox import Sandbox
from envgen.runtime.shapes import Field, Shape, Type, wire_name
from envgen.runtime.values import Row, Table, parts

_DATA = (str, int, Decimal, date, time, timedelta, list, tuple, dict, range, type(None), Record)


def prepare(classes: Sequence[Any]) -> None:
    """Ties entities and records together, once all of them are defined."""
    type.__setattr__(Entity, "__models__", Models(classes))


class Models(Sandbox):
    """For each field, `attributes` has its name in its class, and `columns` its column."""

    def __init__(self, classes: Sequence[Any]) -> None:
        self.attributes: dict[Field, str] = {}
        self.columns: dict[Field, Any] = {}
        module = vars(sys.modules[classes[0].__module__])
        nodes = {node.name: node for node in _parse(module).body if isinstance(node, ast.ClassDef)}
        super().__init__({c.__name__: self._shape(c, nodes[c.__name__], module) for c in classes})
        self.classes = {self.tables[cls.__name__]: cls for cls in classes}

    def _shape(self, cls: Any, node: ast.ClassDef, module: dict[str, Any]) -> Shape:
        shape, members = Shape(cls.__name__, node, getattr(cls, "__ids__", None)), vars(cls)
        links = {link.column: name for name, link in members.items() if isinstance(link, Link)}
        for attribute, text in inspect.get_annotations(cls).items():
            if attribute == "id" and shape.pattern is not None:
                continue
            link = links.get(attribute)
            name = cls.__renamed__.get(link or attribute, link or attribute)
            annotation = members[link].annotation() if link else eval(text, module)
            if shape.pattern is None:
                field = _field(name, annotation, members.get(attribute, ...))
            else:
                column, info = cls.__mapper__.columns[attribute], cls.model_fields[attribute]
                field = _field(name, annotation, ... if info.is_required() else info.default)
                field = replace(field, wire=column.name, unique=bool(column.unique))
                self.columns[field] = column
            shape.fields[name], self.attributes[field] = field, attribute
        for attribute, back in members.items():
            if isinstance(back, Back):
                name = cls.__renamed__.get(attribute, attribute)
                shape.backs[name] = shapes.Back(name, back.entity().__name__, back.via, 0)
        return shape

    def load(self, module: dict[str, Any]) -> dict[str, Callable[..., Any]]:
        """The functions of a module, given by its globals, in their guarded form."""
        rules = {}
        for name, value in module.items():
            if isinstance(value, Rule):
                rules[name], self.rules[name.lower()] = value.enforced, value.text
            elif get_origin(value) is Literal:
                self._names[name] = self._value(list(get_args(value)))
            elif not name.startswith("__") and all(isinstance(p, _DATA) for p in parts(value)):
                self._names[name] = self._value(value)
        self.enforced = {name.lower() for name, enforced in rules.items() if enforced}
        tree, functions = _parse(module), {}
        rewriter = Rewriter(tree, [table.shape for table in self.tables.values()], rules)
        for node in tree.body:
            if isinstance(node, ast.FunctionDef):
                written, spec = module[node.name], node.args
                spec.defaults, spec.kw_defaults = [], [None] * len(spec.kwonlyargs)
                function = self._define(rewriter.function(node))
                function.__defaults__ = self._value(written.__defaults__)
                function.__kwdefaults__ = dict(self._value(written.__kwdefaults__ or {}))
                functions[node.name] = self._names[node.name] = function
                if model := vars(written).get("model"):
                    table = self.tables[model.__name__]
                    table.methods["valid"], table.shape.methods["valid"] = function, node
                    for read in written.reads:
                        self.tables[read.__name__].dependants.append(table)
        return functions

    def parameters(self, tool: Any) -> list[Field]:
        return [
            _field(
                name,
                eval(p.annotation, tool.__globals__),
                ... if p.default is p.empty else p.default,
            )
            for name, p in inspect.signature(tool).parameters.items()
        ]

    def default(self, field: Field) -> Any:
        assert isinstance(field.default, ast.Constant)
        if field in self.columns:  # it is written as the column holds it
            return self.codec(field).load(field.default.value, _no_row)
        return self.codec(field).store(self._value(field.default.value))

    def _value(self, written: Any) -> Any:
        """A constant as tools have it."""

        def convert(part: Any) -> Any:
            if isinstance(part, Record):
                return self.tables[type(part).__name__].cls(self._value((*vars(part).values(),)))
            return part

        return mapped(written, convert)


def _parse(module: dict[str, Any]) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(Path(module["__file__"]).read_bytes(), module["__file__"])


def _field(name: str, annotation: Any, default: Any) -> Field:
    """A `default` of `...` stands for none."""
    type = _type(annotation)
    named = get_origin(annotation) is Annotated
    wire = get_args(annotation)[1].name if named else wire_name(name, type)
    return Field(name, wire, type, 0, None if default is ... else ast.Constant(default))


def _type(annotation: Any) -> Type:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _type(args[0])
    if origin is Literal:
        return Type("Literal", values=args)
    if origin in (list, dict):
        return Type(origin.__name__, items=(_type(args[-1]),))
    if origin is not None:
        return Type("optional", items=(_type(next(a for a in args if a is not type(None))),))
    if isinstance(annotation, type) and issubclass(annotation, Entity | Record):
        return Type("entity" if issubclass(annotation, Entity) else "record", annotation.__name__)
    return Type(annotation.__name__)


def _no_row(table: Table, id: str) -> Row:
    raise ValueError(f"A default cannot refer to the row {id}.")
