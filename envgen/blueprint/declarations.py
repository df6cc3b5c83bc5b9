"""Reading a blueprint's top level."""

import ast
import re

from envgen.blueprint.annotations import BadType, read_type
from envgen.blueprint.device import read_names
from envgen.blueprint.edition import read_edition
from envgen.blueprint.language import read_language
from envgen.blueprint.model import SCALARS, Blueprint, Request, Rule, Service, Tool, defined_name
from envgen.blueprint.needs import read_duty
from envgen.blueprint.shapes import (
    check_distinct,
    check_references,
    options,
    read_shape,
    typed_field,
)
from envgen.blueprint.varying import read_varying
from envgen.blueprint.vocabulary import BUILT_INS, IMPORTS
from envgen.errors import suggest
from envgen.runtime.shapes import ANY, Shape
from envgen.runtime.syntax import body_of, callee, is_text, keyword, parameters

REPORT_TOOL = "submit_report"
_TYPE_NAMES = frozenset({*SCALARS, "timedelta", "Any"})
# Names that came after format 1 are free unless imported, since a stored blueprint may have them.
_FIRST_NAMES = (
    "Entity Mention Money Note Record Rule Service Wire account_in assume attempt back caller "
    "chance choose delete fake field now request require say shuffled some tool world "
    "annotations date datetime timedelta Decimal Annotated Any Literal"
)
_RESERVED = BUILT_INS.union(_FIRST_NAMES.split())


def read_declarations(blueprint: Blueprint) -> None:
    """Fills in `blueprint`. A fault in anything but a function leaves it unfit to run."""
    blueprint.description = ast.get_docstring(blueprint.tree) or ""
    defined: dict[str, ast.stmt] = {}
    for node in body_of(blueprint.tree):
        name = defined_name(node)
        if isinstance(node, ast.Import | ast.ImportFrom):
            read_import(blueprint, node)
        elif name is None:
            blueprint.error(
                node,
                "The top level holds only imports, constants, classes and functions. Move this "
                "into a function.",
            )
        elif (
            name in defined
            or name in BUILT_INS
            or name in blueprint.imported
            or not name.isascii()
            or name.startswith("__")
        ):
            blueprint.error(
                node, f'The name "{name}" is taken or not allowed. Rename this definition.'
            )
        else:
            defined[name] = node
    before = len(blueprint.problems)
    for name in sorted(defined.keys() & (_RESERVED | blueprint.imported)):
        blueprint.error(
            defined[name], f'"{name}" is a name of the language. Rename this definition.'
        )
    for name, node in defined.items():
        if isinstance(node, ast.ClassDef):
            _declare_shape(blueprint, node)
        elif isinstance(node, ast.FunctionDef):
            blueprint.functions[name] = node
    _read_assignments(blueprint, defined)
    read_varying(blueprint)
    for shape in blueprint.shapes.values():
        read_shape(blueprint, shape)
    check_references(blueprint)
    blueprint.runnable = len(blueprint.problems) == before
    for function in blueprint.functions.values():
        before = len(blueprint.problems)
        _read_function(blueprint, function)
        if len(blueprint.problems) > before:
            blueprint.refused.add(function)
    if not blueprint.description:
        blueprint.error(
            1, "The blueprint has no docstring. Begin it with one that says what the service is."
        )


def read_import(blueprint: Blueprint, node: ast.Import | ast.ImportFrom) -> None:
    module = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else None
    if module is None or module not in IMPORTS:
        blueprint.error(
            node,
            f"`{ast.unparse(node)}` is not allowed. Write `from M import name`, where M is one of: "
            f"{', '.join(IMPORTS)}.",
        )
        return
    for alias in node.names:
        if alias.name not in IMPORTS[module]:
            blueprint.error(
                alias,
                f'"{alias.name}" cannot be imported from {module}. '
                f"{suggest(alias.name, IMPORTS[module])}",
            )
        elif alias.asname:
            blueprint.error(alias, f"Import {alias.name} under its own name, without `as`.")
        else:
            blueprint.imported.add(alias.name)


def _declare_shape(blueprint: Blueprint, node: ast.ClassDef) -> None:
    match node.bases, node.decorator_list:
        case [ast.Name(id="Entity")], []:
            blueprint.entities[node.name] = Shape(node.name, node, "")
        case [ast.Name(id="Record")], []:
            blueprint.records[node.name] = Shape(node.name, node)
        case _:
            blueprint.error(
                node,
                f"Write `class {node.name}(Entity, id=...)` or `class {node.name}(Record)`, with "
                "no decorator.",
            )


def _is_type(blueprint: Blueprint, node: ast.expr) -> bool:
    match node:
        case ast.Subscript(value=ast.Name(id=name)):
            return name in ("Literal", "Annotated", "list", "dict", "tuple")
        case ast.BinOp(op=ast.BitOr()):
            return _is_type(blueprint, node.left) or _is_type(blueprint, node.right)
        case ast.Name(id=name):
            return name in _TYPE_NAMES or name in blueprint.shapes or name in blueprint.aliases
    return False


def _read_assignments(blueprint: Blueprint, defined: dict[str, ast.stmt]) -> None:
    calls: list[tuple[str, ast.Call]] = []
    for name, node in defined.items():
        if not isinstance(node, ast.Assign | ast.AnnAssign):
            continue
        if node.value is None:
            blueprint.error(node, f"{name} has no value. Give it one.")
        elif isinstance(node.value, ast.Call) and callee(node.value) in ("Rule", "Service"):
            calls.append((name, node.value))
        elif _is_type(blueprint, node.value):
            blueprint.aliases[name] = node.value
        else:
            blueprint.constants[name] = node
    for name, alias in blueprint.aliases.items():
        try:
            read_type(blueprint, alias)
        except BadType as error:
            blueprint.error(alias, f"{name}: {error}")
    for name, call in calls:
        if callee(call) == "Rule":
            _read_rule(blueprint, name, call)
    services = [call for _, call in calls if callee(call) == "Service"]
    if len(services) != 1:
        blueprint.error(
            services[-1] if services else 1,
            "A blueprint has one service. Write `SERVICE = Service(name=..., now=..., user=...)` "
            "once.",
        )
    if services:
        _read_service(blueprint, services[0])


def _read_rule(blueprint: Blueprint, name: str, call: ast.Call) -> None:
    given = options(blueprint, call.keywords, text=None, enforced=bool, figure=str, verifies=str)
    given.pop("text", None)
    text = keyword(call, "text", 0)
    if text is None or len(call.args) > 1:
        blueprint.error(call, f'Write `{name} = Rule("text")`, with enforced=True if wanted.')
    elif name.lower() in [rule.id for rule in blueprint.rules.values()]:
        blueprint.error(call, f'Two rules have the id "{name.lower()}". Rename one.')
    else:
        blueprint.rules[name] = Rule(name, text, **given)


def _read_service(blueprint: Blueprint, call: ast.Call) -> None:
    given = options(
        blueprint,
        call.keywords,
        name=str,
        now=None,
        user=None,
        currency=str,
        signed_in=bool,
        people=None,
        language=str,
        phrases=None,
        edition=None,
    )
    if call.args or not {"name", "now", "user"} <= given.keys():
        blueprint.error(call, 'Write Service(name="...", now=datetime(...), user=SomeEntity).')
        return
    user = ast.unparse(given["user"])
    if user not in blueprint.entities:
        blueprint.error(call, f"user={user} is not an entity. {suggest(user, blueprint.entities)}")
        return
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", given["name"]):
        blueprint.error(
            call, "The service's name becomes a folder's. Use up to 64 letters, digits, _ and -."
        )
    people = ast.unparse(given["people"]) if "people" in given else ""
    blueprint.service = Service(
        given["name"],
        given["now"],
        user,
        given.get("currency", "$"),
        given.get("signed_in", False),
        people,
        read_language(blueprint, call, given.get("language", "en"), given.get("phrases")),
        read_edition(blueprint, given.get("edition")),
    )


def _read_function(blueprint: Blueprint, node: ast.FunctionDef) -> None:
    if not node.decorator_list:
        return
    mark = node.decorator_list[0]
    keywords = mark.keywords if isinstance(mark, ast.Call) else []
    kind = callee(mark) or ast.unparse(mark)
    if len(node.decorator_list) > 1 or kind not in ("tool", "request", "duty", "world"):
        blueprint.error(
            mark,
            "A function takes one of @tool, @request, @duty and @world, or no decorator. Remove "
            "this one.",
        )
    elif kind == "duty":
        read_duty(blueprint, node, mark)
    elif kind == "tool":
        given = options(
            blueprint, keywords, ends=bool, name=str, user=None, pages=str, news=str, hours=int
        )
        _read_tool(blueprint, node, **given)
    elif kind == "request":
        _read_request(blueprint, node, **options(blueprint, keywords, alone=bool, setup=None))
    elif blueprint.world is not None or len(node.args.args) != 1:
        blueprint.error(node, "Write `@world def populate(scale: int)`, once.")
    else:
        blueprint.world = node


def _read_tool(
    blueprint: Blueprint,
    node: ast.FunctionDef,
    ends: bool = False,
    name: str | None = None,
    user: ast.expr | None = None,
    pages: str = "",
    news: str = "",
    hours: int = 0,
) -> None:
    name = node.name if name is None else name
    description, notes = _split_docstring(ast.get_docstring(node) or "")
    if not description:
        blueprint.error(
            node, f"{node.name} has no docstring. Add one: it is all that agents know of the tool."
        )
    if name == REPORT_TOOL or len(name) > 64:
        blueprint.error(
            node, f"A tool's name has at most 64 characters and is not {REPORT_TOOL}. Rename it."
        )
    elif name != node.name and (
        not re.fullmatch(r"[\w-]+", name, re.ASCII)
        or name in blueprint.functions
        or name in [tool.name for tool in blueprint.tools.values()]
    ):
        blueprint.error(
            node, "name= takes letters, digits, _ and -, and no other tool's or function's name."
        )
        name = node.name
    fields = {
        arg.arg: typed_field(
            blueprint,
            arg.arg,
            arg.annotation,
            arg.lineno,
            default=default,
            description=notes.get(arg.arg, ""),
        )
        for arg, default in parameters(node)
    }
    check_distinct(blueprint, fields.values())
    if pages and pages not in fields:
        blueprint.error(node, f'pages=: there is no parameter "{pages}". {suggest(pages, fields)}')
        pages = ""
    try:
        returns = read_type(blueprint, node.returns)[0]
    except BadType as error:
        blueprint.error(node, f"The result of {node.name}: {error}")
        returns = ANY
    names = read_names(blueprint, user)
    blueprint.tools[node.name] = Tool(
        name, node, description, fields, returns, ends, names, pages, news.strip(), hours
    )


def _split_docstring(text: str) -> tuple[str, dict[str, str]]:
    """The description, and what an `Args:` section says of each parameter."""
    section = re.search(r"^Args:[ \t]*\n((?:[ \t]+.*\n?|\n)*)", text, re.MULTILINE)
    if section is None:
        return text.strip(), {}
    notes: dict[str, str] = {}
    lines = [line for line in section[1].splitlines() if line.strip()]
    name, margin = "", min((len(line) - len(line.lstrip()) for line in lines), default=0)
    for line in lines:
        if entry := re.match(r"(\w+)(?: \([^)]*\))?:(.*)", line[margin:]):
            name, line = entry[1], entry[2]
        notes[name] = f"{notes.get(name, '')} {line.strip()}".strip()
    return (text[: section.start()] + text[section.end() :]).strip(), notes


def _read_request(
    blueprint: Blueprint, node: ast.FunctionDef, alone: bool = False, setup: ast.expr | None = None
) -> None:
    body = body_of(node)
    says = [
        (i, s.value)
        for i, s in enumerate(body)
        if isinstance(s, ast.Expr) and isinstance(s.value, ast.Call) and callee(s.value) == "say"
    ]
    if len(says) != 1:
        blueprint.error(
            node,
            f"{node.name} must call say(...) once, outside any `if` or loop. Split it into several "
            "requests if need be.",
        )
        return
    if len(parameters(node)) != 1 or len(node.args.args) != 1:
        blueprint.error(
            node,
            f"A request takes the user alone. Write `def {node.name}(user: "
            f"{blueprint.service.user})`.",
        )
        return
    at, say = says[0]
    if not say.args or say.keywords or not all(map(is_text, say.args)):
        blueprint.error(
            say, "say takes one or more wordings. Write each as a string or an f-string, in place."
        )
        return
    description = " ".join((ast.get_docstring(node) or "").split())
    answer = None
    if node.returns is not None and ast.unparse(node.returns) != "None":
        answer = typed_field(
            blueprint, node.name, node.returns, node.lineno, description=description
        )
        if not description:
            blueprint.error(
                node,
                f"{node.name} is a question. Add a docstring that tells agents what its answer is.",
            )
        if any(part.kind == "Note" for part in answer.type.walk()):
            blueprint.error(
                node, "A Note is never graded, so it cannot be an answer. Use another type."
            )
    planter = ast.unparse(setup) if setup else ""
    blueprint.requests[node.name] = Request(
        node.name, node, description, answer, alone, body[:at], say.args, body[at + 1 :], planter
    )
