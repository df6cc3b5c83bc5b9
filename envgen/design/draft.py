"""A blueprint as named definitions, so that a reply replaces only those that it sends."""

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from envgen.blueprint.vocabulary import BUILT_INS, FORKS, IMPORTS

# The order of a finished file.
DECORATED = ("tool", "duty", "request", "world")
KINDS = ("doc", "constant", "record", "entity", "service", "rule", "helper", *DECORATED)
RESERVED = BUILT_INS.union(*IMPORTS.values())

_FENCED = re.compile(r"^[ \t]*```[ \t]*(\w*)[^\n]*\n(.*?)(?:^[ \t]*```|\Z)", re.M | re.S)
_CODE_START = re.compile(r'^(?:"""|@\w|(?:class|def|del) \w|from \S+ import|\w+ = )', re.M)
_PROSE = re.compile(r"^[A-Za-z*][^\s=(:]* [A-Za-z`]", re.M)


@dataclass(frozen=True)
class Definition:
    name: str
    kind: str
    text: str
    node: ast.stmt = field(compare=False)

    def uses(self) -> set[str]:
        return _names_in(self.node)

    def methods(self) -> dict[str, ast.FunctionDef]:
        body = self.node.body if isinstance(self.node, ast.ClassDef) else []
        return {item.name: item for item in body if isinstance(item, ast.FunctionDef)}


@dataclass(frozen=True)
class Draft:
    definitions: dict[str, Definition] = field(default_factory=dict)

    def named(self, kind: str) -> list[str]:
        return [name for name, definition in self.definitions.items() if definition.kind == kind]

    @property
    def has_problems(self) -> bool:
        return any(d.uses() & {*FORKS, "duty"} for d in self.definitions.values())

    def merge(self, reply: str) -> "Draft":
        """This draft with a reply's definitions. The ValueError says what the model must fix."""
        return self.with_code(_code_in(reply))

    def with_code(self, code: str) -> "Draft":
        merged = dict(self.definitions)
        for node, text in _statements(code):
            if isinstance(node, ast.Delete):
                for target in node.targets:
                    merged.pop(ast.unparse(target), None)
            elif new := _definition(node, text):
                merged[new.name] = _replacing(merged.get(new.name), new)
        return Draft(merged)

    def around(self, names: Iterable[str]) -> "Draft":
        """These definitions, and all that they use."""
        kept: set[str] = set()
        queue = list(names)
        while queue:
            if (name := queue.pop()) in self.definitions and name not in kept:
                kept.add(name)
                queue += self.definitions[name].uses()
        return Draft({name: d for name, d in self.definitions.items() if name in kept})

    def text(self, *, imports: bool = False) -> str:
        ordered = self._ordered()
        parts = [(d.kind, d.text) for d in ordered]
        if imports:
            used = {name for d in ordered for name in d.uses()}
            parts.insert(len(self.named("doc")), ("imports", _imports(used)))
        out, last = "", ""
        for kind, text in parts:
            if out:
                spacious = {kind, last} - {"doc", "imports", "constant", "service", "rule"}
                out += "\n\n\n" if spacious else "\n" if kind == last else "\n\n"
            out, last = out + text, kind
        return out + "\n"

    def _ordered(self) -> list[Definition]:
        """By kind, except that a value comes after whatever it is computed from."""
        placed: dict[str, Definition] = {}
        seen: set[str] = set()

        def place(definition: Definition) -> None:
            if definition.name in seen:
                return
            seen.add(definition.name)
            if isinstance(definition.node, ast.Assign | ast.AnnAssign):
                for needed in self.around(definition.uses()).definitions.values():
                    if needed.name in definition.uses() or definition.kind == "constant":
                        place(needed)
            placed[definition.name] = definition

        for definition in sorted(self.definitions.values(), key=lambda d: KINDS.index(d.kind)):
            place(definition)
        return list(placed.values())


def _code_in(reply: str) -> str:
    blocks = [code for tag, code in _FENCED.findall(reply) if tag.lower() in ("", "py", "python")]
    if blocks:
        return "\n".join(textwrap.dedent(block) for block in blocks)
    if reply.strip() == "pass":
        return "pass"
    if not (start := _CODE_START.search(reply)):
        raise ValueError("There is no ```python block.")
    code = reply[start.start() :]
    last = code.rstrip().rpartition("\n\n")
    closing_words = _PROSE.match(last[2]) and not _CODE_START.match(last[2])
    return last[0] if closing_words else code


def _statements(code: str) -> Iterator[tuple[ast.stmt, str]]:
    try:
        body = ast.parse(code).body
    except SyntaxError as error:
        raise ValueError(f"{error.msg}, at line {error.lineno}: {error.text or ''}") from error
    except (RecursionError, MemoryError) as error:
        raise ValueError("The code is nested too deeply.") from error
    if not body:
        raise ValueError("The block is empty.")
    lines = code.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for node in body:
        first, last = _span(node)
        yield node, "\n".join(lines[first:last])


def _span(node: ast.stmt) -> tuple[int, int]:
    decorators = node.decorator_list if isinstance(node, ast.FunctionDef | ast.ClassDef) else []
    return min([node.lineno, *(d.lineno for d in decorators)]) - 1, node.end_lineno or node.lineno


def _definition(node: ast.stmt, text: str) -> Definition | None:
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Pass():
            return None
        case ast.Expr(ast.Constant(value)):
            return Definition("__doc__", "doc", text, node) if isinstance(value, str) else None
        case ast.ClassDef(name, bases):
            kind = "record" if "Record" in map(ast.unparse, bases) else "entity"
        case ast.FunctionDef(name):
            marks = {word for mark in node.decorator_list for word in _names_in(mark)}
            kind = next((kind for kind in DECORATED if kind in marks), "helper")
        case ast.Assign([ast.Name(name)], made) | ast.AnnAssign(ast.Name(name), _, made):
            maker = ast.unparse(made.func) if isinstance(made, ast.Call) else ""
            kind = maker.lower() if maker in ("Rule", "Service") else "constant"
        case _:
            raise ValueError(f"This is not a definition of one name: {text.splitlines()[0]}")
    if name in RESERVED:
        raise ValueError(f"{name} is a word of the language. Give yours another name.")
    return Definition(name, kind, text, node)


def _replacing(old: Definition | None, new: Definition) -> Definition:
    if old and old.kind != new.kind and "tool" in (old.kind, new.kind):
        raise ValueError(
            f"{new.name} is a {old.kind}, and would become a {new.kind}. Use another name, "
            f"or write `del {new.name}` first."
        )
    if not isinstance(new.node, ast.ClassDef):
        return new
    has_fields = any(isinstance(item, ast.AnnAssign) for item in new.node.body)
    if not old or not isinstance(old.node, ast.ClassDef):
        if not new.node.bases:
            raise ValueError(f"There is no entity {new.name} to add methods to.")
        return new
    if has_fields and not new.node.bases:
        raise ValueError(f"To change the fields of {new.name}, send the whole class.")
    if not has_fields:
        return _with_methods(old, new, new.methods())
    # A class that is sent again for the sake of a field seldom means to lose its mentions.
    lost = [name for name in old.methods() if name != "valid" and name not in new.methods()]
    return _with_methods(new, old, lost)


def _with_methods(target: Definition, source: Definition, names: Iterable[str]) -> Definition:
    for name in names:
        target, source = _parsed(target.text), _parsed(source.text)
        assert isinstance(target.node, ast.ClassDef)
        method = source.methods()[name]
        indent = " " * target.node.body[0].col_offset
        added = [
            indent + line.removeprefix(" " * method.col_offset) if line.strip() else ""
            for line in source.text.split("\n")[slice(*_span(method))]
        ]
        lines = target.text.split("\n")
        if name in target.methods():
            lines[slice(*_span(target.methods()[name]))] = added
        else:
            lines += ["", *added]
        target = _parsed("\n".join(lines))
    return target


def _parsed(text: str) -> Definition:
    definition = _definition(*next(_statements(text)))
    assert definition
    return definition


def _names_in(node: ast.AST) -> set[str]:
    return {item.id for item in ast.walk(node) if isinstance(item, ast.Name)}


def _imports(used: set[str]) -> str:
    lines = ["from __future__ import annotations", ""]
    for module in ("datetime", "decimal", "typing", "envgen.blueprint"):
        names = [name for name in IMPORTS[module] if name in used]
        if names and module == "envgen.blueprint":
            lines += ["", f"from {module} import (", *(f"    {name}," for name in names), ")"]
        elif names:
            lines.append(f"from {module} import {', '.join(names)}")
    return "\n".join(lines).rstrip()
