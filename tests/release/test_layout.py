import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import envgen

PACKAGE = Path(envgen.__file__).parent
ORDER = [
    "errors", "files", "plural", "progress", "resources", "domains", "templates", "seams",
    "languages", "runtime", "blueprint",
    "engine", "graph", "grading", "episode", "parallel", "tasks", "check", "data", "fusion",
    "editions", "emit", "pack", "llm", "design", "rollout", "host", "export", "report", "agents",
    "client", "training", "cli", "__main__",
]  # fmt: skip


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom | ast.Import):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + alias.name).split(".") for alias in node.names)


def test_each_part_imports_only_from_those_before_it():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for name in imported(path) if part != "__init__" else ():
            if name[0] == "envgen" and name[1:] and name[1] in ORDER[ORDER.index(part) + 1 :]:
                wrong.append((path.relative_to(PACKAGE), ".".join(name)))
    assert wrong == []


FOLDERS = sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py"))


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_modules_of_a_folder_import_each_other_in_a_circle(folder):
    """Imports inside functions and under TYPE_CHECKING count too."""
    modules = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in (PACKAGE / folder).rglob("*.py")
    }

    def module_of(name):
        return ".".join(name) if ".".join(name) in modules else ".".join(name[:-1])

    graph = {module: set(map(module_of, imported(path))) for module, path in modules.items()}
    TopologicalSorter(graph).prepare()  # its CycleError names the circle


def test_the_validators_use_only_the_public_interface():
    names = [n for path in (PACKAGE.parent / "validators").glob("*.py") for n in imported(path)]
    assert ["envgen"] in names
    assert all(set(name[1:]) <= set(envgen.__all__) for name in names if name[0] == "envgen")


def test_every_public_name_is_in_the_manual():
    import envgen.agents
    import envgen.blueprint
    import envgen.client
    import envgen.training

    manual = "".join(path.read_text() for path in (PACKAGE.parent / "docs").glob("*.md"))
    modules = envgen, envgen.agents, envgen.blueprint, envgen.client, envgen.training
    assert [name for module in modules for name in module.__all__ if name not in manual] == []


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from envgen.cli import main; main(['--help'], standalone_mode=False); "
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    heavy = {
        "faker",
        "fastmcp",
        "hypothesis",
        "mcp",
        "networkx",
        "openai",
        "pydantic",
        "sqlmodel",
        "ray",
    }
    assert "envgen.cli.generate" in loaded
    assert not heavy & loaded
