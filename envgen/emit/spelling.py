"""Names, types and values as Python source. Text only ever becomes a string literal."""

import json
import keyword
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from envgen.blueprint.annotations import loose_type
from envgen.blueprint.vocabulary import BUILT_INS, IMPORTS
from envgen.emit.support.entity import Entity
from envgen.engine.program import Program
from envgen.runtime.shapes import Field, Shape, Type, wire_name
from envgen.runtime.values import Record

WIDTH = 100
# What the emitted files import, besides names that the language reserves.
_IMPORTED = (
    "Back", "Cents", "Day", "Exact", "FastMCP", "Field", "Integer", "Json", "Link", "Moment",
    "POLICY", "Text", "add_tools", "invariant", "main", "prepare",
)  # fmt: skip
_DEFINED = ("MODELS", "SERVICE", "mcp")
_SQLMODEL = frozenset({*dir(Entity), *dir(type(Entity)), "Config", "registry", "values"})


def quoted(text: str) -> str:
    if text.isprintable():
        return json.dumps(text, ensure_ascii=False)
    return repr(text)


def docstring(text: str) -> str:
    if text.isprintable() and not re.search(r'\\|"""|"$', text):
        return f'"""{text}"""'
    return quoted(text)


def bracketed(opening: str, items: Iterable[str], closing: str, margin: int = 0) -> str:
    """Items on one line if they fit, and otherwise one to a line."""
    items = list(items)
    line = f"{opening}{', '.join(items)}{closing}"
    if not items or (margin + len(line) <= WIDTH and "\n" not in line):
        return line
    inside = "".join(f"    {item},\n".replace("\n", "\n    ", item.count("\n")) for item in items)
    return f"{opening}\n{inside}{closing}"


def fresh(name: str, taken: set[str]) -> str:
    """`name`, with as many underscores as keep it apart from the others, which it then joins."""
    while name in taken or keyword.iskeyword(name):
        name += "_"
    taken.add(name)
    return name


class Spelling:
    """How the emitted files write things. The blueprint's names stay, and the service's yield."""

    def __init__(self, program: Program) -> None:
        self.program = program
        blueprint = program.blueprint
        self.taken = {*blueprint.shapes, *blueprint.aliases, *blueprint.constants, *BUILT_INS}
        self.taken |= {*blueprint.functions, *blueprint.rules}
        self.taken |= {name for names in IMPORTS.values() for name in names}
        self.own = {name: fresh(name, self.taken) for name in (*_IMPORTED, *_DEFINED)}
        self.aliases = {
            name: loose_type(blueprint, node) for name, node in blueprint.aliases.items()
        }
        self.attributes = {name: self._attributes(s) for name, s in blueprint.shapes.items()}

    def _attributes(self, shape: Shape) -> dict[str, str]:
        """For each field, an attribute that hides nothing of SQLModel's or of the class body's."""
        types = {*self.program.tables, *self.aliases, *self.own.values()}
        types |= {"Annotated", "Any", "Decimal", "Literal", "Money", "Note", "Wire"}
        types |= {"bool", "date", "datetime", "dict", "int", "list", "str"}
        used = types | ({"values"} if shape.pattern is None else _SQLMODEL - {"values"})
        names = [*shape.fields, *shape.backs]
        taken = used | set(names)
        return {name: fresh(name, taken) if name in used else name for name in names}

    def column(self, shape: Shape, field: Field, taken: set[str]) -> str:
        """The attribute for the ids or the JSON behind a field."""
        plain = field.wire.isidentifier() and not field.wire.startswith("_")
        name = field.wire if plain and field.wire != field.name else f"{field.name}_json"
        if field.type.bare.kind == "entity" and name != field.wire:
            name = f"{field.name}_id"
        taken |= {"id", *self.taken, *_SQLMODEL, *self.attributes[shape.name].values()}
        return fresh(name, taken)

    def imports(self, module: str, names: Iterable[str], code: str) -> list[str]:
        """The line that imports those of `names` that `code` uses, if it uses any."""
        words = set(re.findall(r"\w+", code))
        spelled = {name: name if module == "models" else self.own.get(name, name) for name in names}
        used = [n if n == s else f"{n} as {s}" for n, s in spelled.items() if s in words]
        line = f"from {module} import {', '.join(used)}"
        if len(line) > WIDTH:
            line = bracketed(f"from {module} import (", used, ")", WIDTH)
        return [line] if used else []

    def type(self, of: Type, aliased: bool = True) -> str:
        if of.kind == "Literal":
            alias = next((name for name, other in self.aliases.items() if other == of), None)
            if aliased and alias and str(self.aliases[alias]) == str(of):  # as 1 == True
                return alias
            return f"Literal[{', '.join(map(self.value, of.values))}]"
        if of.kind == "optional":
            return f"{self.type(of.item)} | None"
        inner = ["str"] * (of.kind == "dict") + [self.type(item) for item in of.items]
        return f"{of.kind}[{', '.join(inner)}]" if of.items else of.name or of.kind

    def annotation(self, field: Field) -> str:
        """The type of a parameter or of a record's field, with its name on the wire."""
        type = self.type(field.type)
        if field.wire == wire_name(field.name, field.type):
            return type
        return f"Annotated[{type}, Wire({quoted(field.wire)})]"

    def value(self, value: Any, margin: int = 0) -> str:
        def each(items: Iterable[Any]) -> list[str]:
            return [self.value(item, 4) for item in items]

        match value:
            case str():
                return quoted(value)
            case Decimal():
                return f'Decimal("{value}")'
            case time():
                return f"{self.value(datetime.combine(date(2000, 1, 1), value))}.time()"
            case date() | timedelta():
                return repr(value).removeprefix("datetime.")
            case list():
                return bracketed("[", each(value), "]", margin)
            case tuple() if len(value) == 1:
                return f"({each(value)[0]},)"
            case tuple():
                return bracketed("(", each(value), ")", margin)
            case dict():
                pairs = zip(each(value), each(value.values()), strict=True)
                return bracketed("{", (f"{key}: {item}" for key, item in pairs), "}", margin)
            case Record():
                names = self.attributes[value.table.name].values()
                pairs = zip(names, each(value.values), strict=True)
                opening = f"{value.table.name}("
                return bracketed(opening, (f"{name}={item}" for name, item in pairs), ")", margin)
        return repr(value)  # None, a bool, a whole number or a range
