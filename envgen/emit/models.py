"""Writes `models.py`: a SQLModel class for each entity, over the tables of `world.sqlite`."""

import textwrap

from envgen.blueprint.model import Blueprint
from envgen.emit.spelling import Spelling, bracketed, docstring, quoted
from envgen.runtime.shapes import Field, Shape, Type
from envgen.runtime.wire import exact

_HEADER = '''"""The service's tables, as SQLModel classes."""

from __future__ import annotations
'''
_COLUMNS = {
    "Note": "Text", "Money": "Cents", "Decimal": "Exact", "date": "Day", "datetime": "Moment",
    "list": "Json", "dict": "Json", "record": "Json",
}  # fmt: skip
_JSON = ("str", "Note", "int", "bool", "Literal", "list", "dict", "optional")


def models_source(spelling: Spelling) -> str:
    blueprint, own = spelling.program.blueprint, spelling.own
    records = sorted(blueprint.records.values(), key=lambda record: _depth(blueprint, record.type))
    literals = [
        f"{name} = {spelling.type(type, aliased=False)}"
        for name, type in spelling.aliases.items()
        if type.kind == "Literal"
    ]
    names = [shape.name for shape in [*records, *blueprint.entities.values()]]
    blocks = [
        *(["\n".join(literals)] if literals else []),
        *(_record(spelling, record) for record in records),
        *(_entity(spelling, entity) for entity in blueprint.entities.values()),
        bracketed(f"{own['MODELS']} = [", names, "]") + f"\n{own['prepare']}({own['MODELS']})",
    ]
    code = "\n\n\n".join(blocks)
    groups = [
        standard_imports(spelling, code),
        spelling.imports("sqlmodel", ["Field", "Integer", "Text"], code),
        spelling.imports("support.columns", ["Cents", "Day", "Exact", "Json", "Moment"], code)
        + spelling.imports("support.entity", ["Back", "Entity", "Link", "Record"], code)
        + spelling.imports("support.language", ["Money", "Note", "Wire"], code)
        + spelling.imports("support.loading", ["prepare"], code),
    ]
    return assembled(_HEADER, groups, code)


def standard_imports(spelling: Spelling, code: str) -> list[str]:
    return (
        spelling.imports("datetime", ["date", "datetime", "timedelta"], code)
        + spelling.imports("decimal", ["Decimal"], code)
        + spelling.imports("typing", ["Annotated", "Any", "Literal"], code)
    )


def assembled(header: str, imports: list[list[str]], code: str) -> str:
    lines = "\n\n".join("\n".join(group) for group in imports if group)
    gap = "\n" * code.startswith(("class ", "def ", "@"))
    return f"{header}\n{lines}\n\n{gap}{code}\n"


def _depth(blueprint: Blueprint, type: Type) -> int:
    """How deep records nest in a type. A default needs its record defined first."""
    held = [blueprint.records[part.name] for part in type.walk() if part.kind == "record"]
    inner = [_depth(blueprint, f.type) for record in held for f in record.fields.values()]
    return bool(held) + max(inner, default=0)


def _class(spelling: Spelling, shape: Shape, bases: str, *sections: list[str]) -> str:
    attributes = spelling.attributes[shape.name]
    renamed = {new: old for old, new in attributes.items() if new != old}
    settings = [f"__renamed__ = {spelling.value(renamed, 18)}"] if renamed else []
    parts = [[docstring(shape.description)] if shape.description else []]
    parts += [sections[0] + settings, *sections[1:]]
    body = "\n\n".join("\n".join(part) for part in parts if part) or "pass"
    return f"class {shape.name}({bases}):\n{textwrap.indent(body, '    ')}"


def _record(spelling: Spelling, shape: Shape) -> str:
    lines = []
    for field in shape.fields.values():
        line = f"{spelling.attributes[shape.name][field.name]}: {spelling.annotation(field)}"
        if field.default is not None:
            line += f" = {spelling.value(spelling.program.default(field), len(line) + 7)}"
        lines.append(line)
    return _class(spelling, shape, "Record", [], lines)


def _entity(spelling: Spelling, shape: Shape) -> str:
    own, attributes = spelling.own, spelling.attributes[shape.name]
    settings = [
        f"__tablename__ = {quoted(shape.table)}",
        f"__ids__ = {quoted(shape.pattern or '')}",
    ]
    columns, links = [f"id: str = {own['Field']}(primary_key=True)"], []
    taken: set[str] = set()
    for field in shape.fields.values():
        name = attributes[field.name]
        if _is_linked(field.type):
            column = spelling.column(shape, field, taken)
            links.append(
                f"{name} = {own['Link']}({quoted(column)}, lambda: {spelling.type(field.type)})"
            )
            name = column
        columns.append(_column(spelling, field, name))
    for back in shape.backs.values():
        links.append(
            f"{attributes[back.name]} = {own['Back']}(lambda: {back.entity}, {quoted(back.via)})"
        )
    return _class(spelling, shape, "Entity, table=True", settings, columns, links)


def _is_linked(type: Type) -> bool:
    """Whether tools see something other than what the column holds."""
    if type.bare.kind in ("list", "dict", "record"):
        return any(part.kind not in _JSON for part in type.walk())
    return type.bare.kind == "entity"


def _as_json(type: Type) -> Type:
    if type.kind == "record":
        return Type("dict", items=(Type("Any"),))
    if type.kind not in _JSON:
        return Type("str")
    return Type(type.kind, values=type.values, items=tuple(map(_as_json, type.items)))


def _column(spelling: Spelling, field: Field, name: str) -> str:
    program, bare, linked = spelling.program, field.type.bare, _is_linked(field.type)
    options = {}
    if field.default is not None:
        default = program.default(field)
        options["default"] = spelling.value(exact(default) if linked else default, 16)
    if bare.kind == "entity":
        options["foreign_key"] = quoted(f"{program.tables[bare.name].shape.table}.id")
    elif bare.kind == "Literal":
        text = any(isinstance(value, str) for value in bare.values)
        options["sa_type"] = spelling.own["Text" if text else "Integer"]
    elif bare.kind in _COLUMNS:
        options["sa_type"] = spelling.own[_COLUMNS[bare.kind]]
    if field.unique or bare.kind == "entity":
        options["unique" if field.unique else "index"] = "True"
    if name != field.wire:
        options["sa_column_kwargs"] = spelling.value({"name": field.wire})
    if field.description:
        options["description"] = quoted(field.description)
    line = f"{name}: {spelling.type(_as_json(field.type) if linked else field.type)}"
    if list(options) in ([], ["default"]):
        return f"{line} = {options['default']}" if options else line
    given = (f"{option}={value}" for option, value in options.items())
    return bracketed(f"{line} = {spelling.own['Field']}(", given, ")", 4)
