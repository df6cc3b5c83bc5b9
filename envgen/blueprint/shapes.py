"""Reading entities and records."""

import ast
import re
from collections.abc import Iterable
from typing import Any

from envgen.blueprint.annotations import BadType, loose_type, stored_type
from envgen.blueprint.model import IDENTITIES, Blueprint
from envgen.errors import suggest
from envgen.runtime.shapes import ANY, Back, Field, Shape, Type, wire_name
from envgen.runtime.syntax import body_of, callee, keyword, parameters

MAX_RECORD_FIELDS = 500
_METHODS = ("valid", "mentions", "introductions")


def options(
    blueprint: Blueprint, keywords: list[ast.keyword], **allowed: type | None
) -> dict[str, Any]:
    """Keyword options as literals of the given types. A type of None keeps the expression."""
    found: dict[str, Any] = {}
    for option in keywords:
        name, value = option.arg or "**", option.value
        if name not in allowed:
            blueprint.error(value, f'"{name}" is not an option here. {suggest(name, allowed)}')
        elif (kind := allowed[name]) is None:
            found[name] = value
        else:
            if isinstance(value, ast.Name) and value.id in blueprint.constants:
                value = blueprint.constants[value.id].value or value
            if isinstance(value, ast.Constant) and type(value.value) is kind:
                found[name] = value.value
            else:
                blueprint.error(option.value, f"{name}= takes a {kind.__name__}. Write it out.")
    return found


def typed_field(
    blueprint: Blueprint, name: str, annotation: ast.expr | None, line: int, **settings: Any
) -> Field:
    try:
        type, wire = stored_type(blueprint, annotation)
    except BadType as error:
        blueprint.error(line, f"{name}: {error}")
        type, wire = ANY, None
    if wire is not None and not re.fullmatch(r"[A-Za-z_$][\w.$\-\[\]]{0,63}", wire, re.ASCII):
        blueprint.error(line, f'"{wire}" cannot be a name on the wire. Use letters, digits, _ . -')
    return Field(name, wire or wire_name(name, type), type, line, **settings)


def check_distinct(
    blueprint: Blueprint, fields: Iterable[Field], taken: Iterable[str] = ()
) -> None:
    seen = set(taken)
    for field in fields:
        if field.wire.lower() in seen:
            blueprint.error(
                field.line, f'The name "{field.wire}" is already in use. Rename {field.name}.'
            )
        seen.add(field.wire.lower())


def read_shape(blueprint: Blueprint, shape: Shape) -> None:
    node = shape.node
    if shape.pattern is None:
        given = options(blueprint, node.keywords, label=str)
    else:
        given = options(blueprint, node.keywords, id=str, owner=str, label=str)
        shape.pattern = given.get("id", "")
        shape.owner = tuple(given["owner"].split(".")) if "owner" in given else ()
        if not re.search("[#?]", re.sub(r"\\.", "", shape.pattern)) or len(shape.pattern) > 64:
            blueprint.error(
                node,
                f"{shape.name} needs an id pattern of at most 64 characters, with # for each "
                f'digit or ? for each letter: class {shape.name}(Entity, id="ABC-#####").',
            )
    for statement in body_of(node):
        match statement:
            case ast.AnnAssign(target=ast.Name(id=name)):
                _read_field(blueprint, shape, name, statement)
            case ast.FunctionDef():
                _read_method(blueprint, shape, statement)
            case ast.Pass():
                pass
            case _:
                blueprint.error(
                    statement,
                    "A class holds only `name: type` fields and methods. Annotate this, or move "
                    "it out.",
                )
    check_distinct(blueprint, shape.fields.values(), ["id"] if shape.pattern is not None else [])
    shape.label = given.get("label", "")
    named = set(re.findall(r"\{(\w+)\}", shape.label))
    if shape.label and shape.pattern is None and named != shape.fields.keys():
        wanted = ", ".join(f"{{{name}}}" for name in shape.fields)
        blueprint.error(node, f"A record's label says all of it. Put in it just these: {wanted}.")


def _read_method(blueprint: Blueprint, shape: Shape, node: ast.FunctionDef) -> None:
    allowed = _METHODS[:2] if shape.pattern is None else _METHODS
    if node.name not in allowed or node.name in shape.methods:
        blueprint.error(
            node,
            f"{shape.name} may define {', '.join(allowed)}, each once. "
            f"Make {node.name} a top-level function.",
        )
    elif node.decorator_list or len(parameters(node)) != 1:
        blueprint.error(node, f"Write `def {node.name}(self)`, with no decorator.")
    else:
        shape.methods[node.name] = node


def _read_field(blueprint: Blueprint, shape: Shape, name: str, node: ast.AnnAssign) -> None:
    value, entity = node.value, shape.pattern is not None
    taken = (*shape.fields, *shape.backs, "valid", *(("id",) if entity else ()))
    if name in taken or name.startswith("_"):
        blueprint.error(
            node,
            f'{shape.name} cannot have a field "{name}": it is taken or begins with _. Rename or '
            "remove it.",
        )
        return
    if isinstance(value, ast.Call) and callee(value) == "back":
        type, via = loose_type(blueprint, node.annotation), keyword(value, "name", 0)
        if (
            entity
            and type.kind == "list"
            and type.item.kind == "entity"
            and isinstance(via, ast.Constant)
        ):
            shape.backs[name] = Back(name, type.item.name, str(via.value), node.lineno)
        else:
            blueprint.error(
                node, f'Write `{name}: list[SomeEntity] = back("field")`, in an entity.'
            )
        return
    settings: dict[str, Any] = {"default": value}
    if isinstance(value, ast.Call) and callee(value) == "field":
        if value.args:
            blueprint.error(node, "field() takes keywords only. Write field(default=...).")
        settings = options(
            blueprint,
            value.keywords,
            default=None,
            description=str,
            unique=bool,
            ordered=bool,
            match=str,
            label=str,
            final=None,
            identity=str,
        )
        if "final" in settings:
            listed = getattr(settings["final"], "elts", [settings["final"]])
            settings["final"] = tuple(getattr(item, "value", item) for item in listed)
    field = shape.fields[name] = typed_field(
        blueprint, name, node.annotation, node.lineno, **settings
    )
    kinds = {part.kind for part in field.type.walk()}
    if field.match not in (None, "exact", "digits") or (field.match and "str" not in kinds):
        blueprint.error(
            node, 'match= is "exact" or "digits", on a field of text. Change or remove it.'
        )
    if field.ordered and "list" not in kinds:
        blueprint.error(node, f"ordered=True is for lists, and {name} is not one. Remove it.")
    if field.unique and (not entity or kinds & {"list", "dict", "record"}):
        blueprint.error(node, "unique=True is for an entity's single values. Remove it.")
    values = (True, False) if field.type.bare.kind == "bool" else field.type.bare.values
    if not all(value in values for value in field.final or ()):
        blueprint.error(
            node, 'final= lists values of a Literal or a bool. Write them out: final=["closed"].'
        )
    if field.identity and field.identity not in IDENTITIES:
        blueprint.error(node, f"identity= is one of: {', '.join(IDENTITIES)}. Change or remove it.")


def check_references(blueprint: Blueprint) -> None:
    """Checks what one class says about another."""
    for record in blueprint.records.values():
        if _size(blueprint, record.type, MAX_RECORD_FIELDS, 8) > MAX_RECORD_FIELDS:
            blueprint.error(
                record.node, f"{record.name} holds itself, or is too large. Make it an entity."
            )
            record.fields.clear()
    if blueprint.service.people:
        _check_people(blueprint)
    tables: set[str] = set()
    for shape in blueprint.entities.values():
        if shape.table in tables or shape.table.startswith(("sqlite_", "_")):
            blueprint.error(
                shape.node, f'The table name "{shape.table}" is taken. Rename {shape.name}.'
            )
        tables.add(shape.table)
        for back in shape.backs.values():
            fields = blueprint.entities[back.entity].fields
            links = [f.name for f in fields.values() if shape.name in blueprint.held(f.type)]
            if back.via not in links:
                blueprint.error(
                    back.line,
                    f'{back.entity} has no field "{back.via}" that refers to {shape.name}. '
                    f"{suggest(back.via, links)}",
                )
        _check_owner(blueprint, shape)


def _check_people(blueprint: Blueprint) -> None:
    service, accounts = blueprint.service, blueprint.accounts
    people = blueprint.entities.get(service.people)
    if (
        people is None
        or not all(f.type.kind == "entity" and f.unique for f in people.fields.values())
        or len(set(accounts)) < len(accounts)
        or service.user not in accounts
    ):
        blueprint.error(
            service.now,
            "people= takes an entity with one unique reference for each kind of account, "
            f"{service.user} among them.",
        )


def _size(blueprint: Blueprint, type: Type, room: int, depth: int) -> int:
    """The number of fields in `type` with its records unfolded, or more than `room`."""
    total = 0
    for part in type.walk():
        for field in blueprint.records[part.name].fields.values() if part.kind == "record" else ():
            if total > room or depth == 0:
                return room + 1
            total += 1 + _size(blueprint, field.type, room - total - 1, depth - 1)
    return total


def _check_owner(blueprint: Blueprint, shape: Shape) -> None:
    user, at = blueprint.service.user, shape
    if "introductions" in shape.methods and user and shape.name != user:
        blueprint.error(
            shape.methods["introductions"], f"Only users introduce themselves. Move this to {user}."
        )
    for step in shape.owner:
        links = {
            f.name: f.type.bare.name for f in at.fields.values() if f.type.bare.kind == "entity"
        }
        if step not in links:
            blueprint.error(
                shape.node, f'owner=: {at.name} has no reference "{step}". {suggest(step, links)}'
            )
            return
        at = blueprint.entities[links[step]]
    if shape.owner and user and at.name not in blueprint.accounts:
        blueprint.error(
            shape.node, f"owner= leads to {at.name}. Extend the path until it reaches {user}."
        )
