"""The folder in which one design keeps each stage's result."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path

from envgen import __version__
from envgen.design.finding import Finding
from envgen.errors import EnvgenError
from envgen.files import write_whole


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.best: Path | None = None  # the draft to offer the user if the design stops

    def save(self, name: str, text: str) -> Path:
        """A file that the user has edited is left as it is, and the text goes beside it."""
        path, data = self.folder / name, text.encode()
        try:
            if path.exists() and path.read_bytes() != data:
                path = path.with_stem(f"{path.stem}-{hashlib.sha256(data).hexdigest()[:8]}")
            if not path.exists():
                write_whole(path, data)
        except OSError as error:
            raise EnvgenError(f"Cannot read {path}: {error.strerror}.") from error
        return path

    def findings(self, source: str, diagnose: Callable[[], list[Finding]]) -> list[Finding]:
        """Diagnoses a draft once, so that a rerun is quick and asks for the very same repair."""
        digest = hashlib.sha256(f"{__version__}\n{source}".encode()).hexdigest()[:16]
        name = f"checks/{digest}.json"
        try:
            return [Finding(*row) for row in json.loads((self.folder / name).read_bytes())]
        except (FileNotFoundError, ValueError, TypeError):
            found = diagnose()
        self.save(name, json.dumps([astuple(finding) for finding in found], indent=1))
        return found
