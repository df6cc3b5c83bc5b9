"""From source text to a checked `Blueprint`. Nothing here runs any of it."""

import ast
import warnings
from pathlib import Path

from envgen.blueprint.declarations import read_declarations
from envgen.blueprint.device import check_device
from envgen.blueprint.happenings import check_happenings
from envgen.blueprint.inference import infer
from envgen.blueprint.model import Blueprint
from envgen.blueprint.needs import check_needs
from envgen.blueprint.placement import check_placement
from envgen.blueprint.problems import BlueprintError
from envgen.blueprint.subset import check_subset
from envgen.errors import UsageError, suggest
from envgen.files import read_text
from envgen.resources import shipped
from envgen.runtime.syntax import TANGLED, Tangled, effort
from envgen.runtime.values import is_storable

MAX_BYTES = 400_000
MAX_DEPTH = 60
MAX_DEFINITIONS = 1000


def read_source(name: str) -> tuple[str, str]:
    """The text and the file name of a built-in blueprint, or of the one at a path."""
    known, path = shipped(), Path(name)
    if name in known and not path.is_file():
        return read_text(known[name], MAX_BYTES), known[name].name
    if not path.exists():
        known |= {file.name: file for file in Path().glob("*.py")}
        raise UsageError(
            f'"{name}" is neither a file nor a built-in blueprint. {suggest(name, known)}'
        )
    return read_text(path, MAX_BYTES), name


def parse(source: str, filename: str) -> Blueprint:
    """The blueprint; raises `BlueprintError` with every problem that reading it shows."""
    blueprint = examine(source, filename)
    if blueprint.problems:
        raise BlueprintError(blueprint.problems)
    return blueprint


def examine(source: str, filename: str) -> Blueprint:
    """As much of the blueprint as can be understood, with its `problems`."""
    blueprint = Blueprint(source, filename, ast.Module([], []), runnable=False)
    try:
        blueprint.tree = syntax_tree(source, filename)
    except SyntaxError as error:
        blueprint.error(
            error.lineno or 1, f"{error.msg.rstrip('.')}. Rewrite this line as plain Python 3.11."
        )
        return blueprint
    try:
        with effort():
            for step in (read_declarations, check_subset, infer, check_placement, check_device):
                step(blueprint)
            check_needs(blueprint)
            check_happenings(blueprint)
    except Tangled:
        blueprint.error(1, TANGLED)
        blueprint.runnable = False
    except RecursionError:
        blueprint.error(1, "The definitions are nested too deeply. Flatten them.")
        blueprint.runnable = False
    blueprint.problems.sort()
    return blueprint


def syntax_tree(source: str, filename: str) -> ast.Module:
    if len(source) > MAX_BYTES:
        raise SyntaxError(f"The blueprint is longer than the limit of {MAX_BYTES:,} characters")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source, filename, feature_version=(3, 11))
            level: list[ast.AST] = [tree]
            for _ in range(MAX_DEPTH):
                level = [child for node in level for child in ast.iter_child_nodes(node)]
            if level:
                line = next((n.lineno for n in level if isinstance(n, ast.expr | ast.stmt)), 1)
                raise SyntaxError(
                    f"The code is nested more than {MAX_DEPTH} deep", (filename, line, 1, "")
                )
            compile(tree, filename, "exec", dont_inherit=True)  # finds a stray `break` and the like
    except (RecursionError, MemoryError):
        raise SyntaxError(f"The code is nested more than {MAX_DEPTH} deep") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None
    if len(tree.body) > MAX_DEFINITIONS:
        raise SyntaxError(f"The blueprint has more than {MAX_DEFINITIONS:,} definitions")
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and not is_storable(node.value)
        ):
            raise SyntaxError(
                "This text holds a null or half of a surrogate pair", (filename, node.lineno, 1, "")
            )
    return tree
