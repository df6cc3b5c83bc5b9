"""The code that makes the users of several services the same people."""

import ast
import re
from itertools import cycle, islice
from typing import Any

from envgen.fusion.renaming import Part, by_table, renamed
from envgen.runtime.shapes import Field
from envgen.runtime.syntax import body_of, braces, callee, keyword, locals_of

PEOPLE = "Person"
_TRAITS = {  # for a blueprint that declares no `identity`
    "name": "(full_?|display_|legal_)?name",
    "first": "(first|given)_?name",
    "last": "(last|family)_?name|surname",
    "email": "(contact_|work_)?e_?mail(_address)?",
    "phone": "(tele|mobile_|cell_|contact_)?phone(_number)?|mobile(_number)?",
    "born": "born(_on)?|dob|birth_?(date|day)|date_of_birth",
    "address": "(home_|postal_)?address",
    "street": "street(_address)?",
    "city": "city|town",
    "postcode": "zip(_?code)?|post(al)?_?code",
}
_QUOTING = re.compile("name|mail|holder|recipient|contact")


def traits(part: Part) -> dict[str, Field]:
    """The fields of a service's users that identify a person, under names that services share."""
    found = {field.identity: field for field in part.user.fields.values() if field.identity}
    if found:
        return found
    for field in part.user.fields.values():
        for trait, pattern in _TRAITS.items():
            kind = "date" if trait == "born" else "str"
            if field.type.kind == kind and re.fullmatch(pattern, field.name):
                found.setdefault(trait, field)
    return found


def declaration(parts: list[Part]) -> str:
    fields = [f"    {part.name}_account: {part.account} = field(unique=True)" for part in parts]
    return "\n".join(
        [
            f"class {PEOPLE}(Entity, id='PERSON-#########'):",
            '    """One person\'s accounts. No tool shows it."""',
            *fields,
        ]
    )


def _shared(parts: list[Part]) -> dict[Part, dict[str, str]]:
    """For each service, the expression over `accounts` that each identifying field takes."""
    values: dict[str, str] = {}
    listed = [(f"accounts[{n}]", t, f) for n, p in enumerate(parts) for t, f in traits(p).items()]
    # A value that must be unique somewhere is taken from where it is.
    for row, trait, field in sorted(listed, key=lambda entry: not entry[2].unique):
        values.setdefault(trait, f"{row}.{field.name}")
    if {"name", "first", "last"} <= values.keys():
        if values["name"] < values["first"] or any(f.unique for _, t, f in listed if t == "name"):
            name = values["name"]
            values |= {"first": f"{name}.split(' ')[0]", "last": f"{name}.partition(' ')[2]"}
        else:
            values["name"] = f"{values['first']} + ' ' + {values['last']}"
    return {part: {f.name: values[t] for t, f in traits(part).items()} for part in parts}


def joining(parts: list[Part]) -> str:
    """`join_people()`, which pairs the users of the filled worlds in their order of creation."""
    shared = _shared(parts)
    lines = [
        "def join_people() -> None:",
        f"    users = [{', '.join(f'{part.account}.all()' for part in parts)}]",
        "    count = min([len(rows) for rows in users])",
        "    replaced = {}",
        "    for number in range(count):",
        "        accounts: list[Any] = [rows[number] for rows in users]",
    ]
    for n, part in enumerate(parts):
        for name, value in shared[part].items():
            if value != (own := f"accounts[{n}].{name}"):
                if _QUOTING.search(name) and not re.search("first|given|last|family|sur", name):
                    lines += [f"        replaced[{n}, {own}] = {value}"]
                lines += [f"        {own} = {value}"]
    links = ", ".join(f"{part.name}_account=accounts[{n}]" for n, part in enumerate(parts))
    lines += [f"        {PEOPLE}({links})"]
    for n, part in enumerate(parts):
        lines += _requoted(n, part) + _newcomers(n, parts)
    return "\n".join(lines)


def _requoted(number: int, part: Part) -> list[str]:
    """Names and addresses that the world copied into other rows follow their user's."""
    lines = []
    for shape in part.blueprint.entities.values():
        for field in shape.fields.values() if shape is not part.user else ():
            if shape.owner and field.type.kind == "str" and _QUOTING.search(field.name):
                cell = f"{shape.table}_row.{field.name}"
                lines += [
                    f"    for {shape.table}_row in {part.names[shape.name]}.all():",
                    f"        {cell} = replaced.get(({number}, {cell}), {cell})",
                ]
    return lines


def _newcomers(number: int, parts: list[Part]) -> list[str]:
    """Users whom another service has to spare get a new account here, with no history."""
    part, lines = parts[number], []
    own = traits(part)
    for n, other in enumerate(parts):
        theirs = traits(other)
        given = {own[t].name: f"stranger.{theirs[t].name}" for t in own.keys() & theirs.keys()}
        fields = part.user.fields.values()
        unfit = any(f.unique and f.name not in given for f in fields) or _reads_lists(part)
        if other is part or not given or unfit:
            continue
        model = f"users[{number}][offset % count]"
        values = ", ".join(f"{f.name}={given.get(f.name, f'{model}.{f.name}')}" for f in fields)
        clashes = [f"{part.account}.where({f.name}={given[f.name]})" for f in fields if f.unique]
        lines += [
            f"    for offset, stranger in enumerate(users[{n}][count:]):",
            f"        if {' and '.join(['count', *(f'not {clash}' for clash in clashes)])}:",
            f"            {part.account}({values})",
        ]
    return lines


def _reads_lists(part: Part) -> bool:
    """Whether a user's invariant may need rows that an empty account lacks."""
    valid = part.user.methods.get("valid")
    nodes = ast.walk(valid) if valid else ()
    return any(
        (isinstance(node, ast.Attribute) and node.attr in part.user.backs)
        or callee(node) in part.blueprint.functions
        for node in nodes
    )


def introductions(parts: list[Part]) -> ast.stmt:
    """Sentences that identify a person in every service, and repeat nothing."""
    setup: list[ast.stmt] = []
    options: list[list[tuple[ast.expr, set[str]]]] = []
    for part in parts:
        method = part.user.methods.get("introductions")
        row = "self" if part is parts[0] else f"account_in(self, {part.account})"
        if method is None:
            words = part.blueprint.service.language["fusion"]["introduction"]
            before, _, after = words.format(service=part.title, id="\0").partition("\0")
            id = ast.FormattedValue(ast.parse(f"{row}.id", mode="eval").body, -1)
            by_id = ast.JoinedStr([ast.Constant(before), id, ast.Constant(after)])
            options.append([(by_id, {f"{part.name}:id"})])
            continue
        this = method.args.args[0].arg
        own = {name: f"{part.name}_{name}" for name in locals_of(method)}
        body = [renamed(s, by_table(part.names | own | {this: row})) for s in body_of(method)]
        for node in (node for statement in body[:-1] for node in ast.walk(statement)):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                node.id = own.get(node.id, node.id)
        setup += body[:-1]
        original: Any = body_of(method)[-1]
        facts = [_facts(part, this, phrase) for phrase in original.value.elts]
        options.append(list(zip(body[-1].value.elts, facts, strict=True)))
    phrases = []
    for turn in range(max(map(len, options))):
        said: set[str] = set()
        chosen = []
        for own_options in options:
            if not any(facts <= said for _, facts in own_options):
                phrase, stated = next(islice(cycle(own_options), turn, None))
                chosen.append(phrase)
                said |= stated
        phrases.append(_joined(chosen, parts[0].blueprint.service.language.gap))
    distinct = list({ast.dump(phrase): phrase for phrase in phrases}.values())
    merged: Any = ast.parse("def introductions(self) -> list[str | Mention]: pass").body[0]
    merged.body = [*setup, ast.Return(ast.List(distinct, ast.Load()))]
    result: ast.stmt = merged
    return result


def _facts(part: Part, this: str, phrase: ast.expr) -> set[str]:
    known = {f"{this}.{field.name}": trait for trait, field in traits(part).items()}
    stated = [ast.unparse(brace.value) for brace in braces(phrase)] or [ast.unparse(phrase)]
    return {known.get(text, f"{part.name}:{text}") for text in stated}


def _joined(phrases: list[ast.expr], gap: str) -> ast.expr:
    pieces: list[ast.expr] = []
    conditions = []
    for phrase in phrases:
        if isinstance(phrase, ast.Call):
            conditions += [when] if (when := keyword(phrase, "when")) else []
            phrase = phrase.args[0]
        pieces += [ast.Constant(gap)] * bool(pieces)
        pieces += phrase.values if isinstance(phrase, ast.JoinedStr) else [phrase]
    text = ast.JoinedStr(pieces)
    if not conditions:
        return text
    condition = ast.BoolOp(ast.And(), conditions) if len(conditions) > 1 else conditions[0]
    return ast.Call(ast.Name("Mention", ast.Load()), [text], [ast.keyword("when", condition)])
