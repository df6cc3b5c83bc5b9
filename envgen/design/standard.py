"""Where a design falls short of the library's standard: problems, wordings and types."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from envgen.blueprint import names
from envgen.blueprint.model import Blueprint
from envgen.design.finding import Finding
from envgen.errors import UsageError
from envgen.tasks.problems.skills import KINDS
from envgen.tasks.requests.stats import RequestStats

LEAST_KINDS, LEAST_PROBLEMS, LEAST_WORDINGS = 3, 4, 6


def check_tools() -> None:
    if find_spec("mypy") is None:
        raise UsageError("A design for the library is checked by mypy. Run `pip install mypy`.")


def below_standard(blueprint: Blueprint, stats: RequestStats) -> Iterator[Finding]:
    kinds = [kind for kind in KINDS if any(stats.requests[n].tags[kind] for n in stats.problems)]
    if len(kinds) < LEAST_KINDS or len(stats.problems) < LEAST_PROBLEMS:
        message = (
            f"{len(stats.problems)} requests yield problems, of the kinds: {', '.join(kinds)}. "
            f"There must be {LEAST_PROBLEMS}, of at least {LEAST_KINDS} kinds."
        )
        yield Finding("shallow", "", message)
    for name, request in blueprint.requests.items():
        if len(request.wordings) < LEAST_WORDINGS:
            yield Finding("shallow", name, f"Give it {LEAST_WORDINGS} wordings.")
    lines = blueprint.source.split("\n")
    for number, message in _type_errors(blueprint.source):
        message = f"At `{lines[number - 1].strip()[:160]}`, mypy says: {message}"
        yield Finding("shallow", blueprint.definition_at(number), message)


def _type_errors(source: str) -> list[tuple[int, str]]:
    """mypy reads the file, and never runs it. Of envgen it is given only the language's names."""
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "envgen")
        package.mkdir()
        (package / "__init__.py").touch()
        shutil.copy(names.__file__, package / "blueprint.py")
        Path(folder, "design.py").write_text(source, "utf-8")
        command = [sys.executable, "-m", "mypy", "--strict", "design.py"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    found = re.findall(r"^design\.py:(\d+): error: (.*)", done.stdout, re.MULTILINE)
    if done.returncode and not found:
        raise UsageError(f"mypy could not check the design: {done.stderr or done.stdout}")
    return [(int(number), message) for number, message in found]
