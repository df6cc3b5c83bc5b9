"""The texts of a blueprint: those that explain it to agents, and all the others."""

import ast
import re
from collections.abc import Iterator, Mapping

from envgen.blueprint.model import Blueprint
from envgen.runtime.syntax import callee

_NAME = r"[A-Za-z][A-Za-z0-9]*(?:[_-]+[A-Za-z0-9]+)*"
_ARGUMENT = r"^[ \t]+\w+(?: \([^)\n]*\))?:"  # in an `Args:` section, where it is Python's name
_NAMING_CODE = ("id", "identity", "name", "owner", "pages", "verifies")  # options of declarations


class Texts:
    """An edition rewrites the `explaining` texts. What the `others` quote, it must not change."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._docstrings = {
            statement.value
            for tool in blueprint.tools.values()
            for statement in tool.node.body[:1]
            if isinstance(statement, ast.Expr)
        }
        self.explaining = list(_strings(*_explaining(blueprint)))
        apart = {*self.explaining, *_strings(*_naming_code(blueprint))}
        self.others = [str(n.value) for n in _strings(blueprint.tree) if n not in apart]

    def quoted(self) -> set[str]:
        """The words of the other texts, outside any placeholder."""
        text = re.sub(r"\{\w+\}", " ", "\n".join(self.others))
        return set(re.findall(_NAME, text))

    def rename(self, names: Mapping[str, str]) -> None:
        """A name of one word is replaced only in backticks, and not if it is also a value."""
        names = {old: name for old, name in names.items() if old not in self.others}

        def new(match: re.Match[str]) -> str:
            name, before = match[0], match.string[max(match.start() - 1, 0) : match.start()]
            return names.get(name, name) if before == "`" or is_code(name) else name

        for node in self.explaining:
            text = str(node.value)
            listed = node in self._docstrings and "Args:" in text
            pattern = f"{_ARGUMENT}|{_NAME}" if listed else _NAME
            node.value = re.sub(pattern, new, text, flags=re.MULTILINE)


def is_code(name: str) -> bool:
    """Whether a name is of several words, and so cannot be taken for prose."""
    return bool(re.search("[_-]|[a-z][A-Z]", name))


def _strings(*nodes: ast.AST) -> Iterator[ast.Constant]:
    found = (inner for node in nodes for inner in ast.walk(node))
    return (n for n in found if isinstance(n, ast.Constant) and isinstance(n.value, str))


def _explaining(blueprint: Blueprint) -> Iterator[ast.AST]:
    """Rules, docstrings, descriptions and error messages, but for the code in their braces."""
    texts: list[ast.expr] = [rule.text for rule in blueprint.rules.values()]
    for node in ast.walk(blueprint.tree):
        match node:
            case ast.Expr(value=ast.Constant() as text):
                texts.append(text)
            case ast.Call(func=ast.Name(id="field"), keywords=options):
                texts += [option.value for option in options if option.arg == "description"]
            case ast.Call(func=ast.Name(id="require"), args=[_, message]):
                texts.append(message)
    for each in texts:
        pieces = each.values if isinstance(each, ast.JoinedStr) else [each]
        yield from (piece for piece in pieces if isinstance(piece, ast.Constant))


def _naming_code(blueprint: Blueprint) -> Iterator[ast.AST]:
    """Strings that declare or refer to the blueprint's own names, and that nobody reads."""
    for node in ast.walk(blueprint.tree):
        if callee(node) in ("back", "Wire"):
            yield node
        elif isinstance(node, ast.ClassDef) or callee(node) in ("field", "Rule", "tool"):
            assert isinstance(node, ast.ClassDef | ast.Call)
            yield from (option for option in node.keywords if option.arg in _NAMING_CODE)
