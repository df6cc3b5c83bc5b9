"""Which generator this is. Only the one that made a task can be expected to make it again."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import envgen

_PARTS = (
    "languages", "blueprint", "runtime", "engine", "graph", "grading", "episode", "tasks",
    "editions",
)  # fmt: skip


@cache
def generator() -> str:
    """A hash of the code and the phrases that a task follows from."""
    digest, package = (
        hashlib.sha256(f"{version('faker')} {version('babel')}".encode()),
        Path(envgen.__file__).parent,
    )
    for path in sorted(path for part in _PARTS for path in (package / part).rglob("*.*")):
        if path.suffix in (".py", ".yaml", ".txt"):
            digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()[:16]
