import ast
import subprocess
import sys
from pathlib import Path

import envgen

PACKAGE = Path(envgen.__file__).parent
ORDER = [
    "errors", "files", "plural", "progress", "resources", "templates", "blueprint", "engine",
    "graph", "grading", "episode", "parallel", "tasks", "check", "data", "fusion", "emit", "pack",
    "llm", "design", "rollout", "host", "export", "report", "agents", "client", "cli", "__main__",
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


def test_the_validators_use_only_the_public_interface():
    names = [n for path in (PACKAGE.parent / "validators").glob("*.py") for n in imported(path)]
    assert ["envgen"] in names
    assert all(set(name[1:]) <= set(envgen.__all__) for name in names if name[0] == "envgen")


def test_every_public_name_is_in_the_manual():
    import envgen.agents
    import envgen.blueprint
    import envgen.client

    manual = "".join(path.read_text() for path in (PACKAGE.parent / "docs").glob("*.md"))
    modules = envgen, envgen.agents, envgen.blueprint, envgen.client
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
