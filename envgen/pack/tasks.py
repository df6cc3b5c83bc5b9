"""`tasks.jsonl`, read a task at a time."""

import hashlib
import json
import os
import threading
import weakref
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import overload

from envgen.engine.program import Program
from envgen.errors import EnvgenError
from envgen.grading.task import Task
from envgen.pack.fitting import check_fit

_ID = b'{"id":"'


def task_ids(path: Path) -> list[str]:
    """Quickly, and unchecked. A file that envgen has not written may give a ValueError."""
    with path.open("rb", buffering=2**20) as file:
        ids = [_leading_id(line) for line in file]
    if not all(ids):
        raise ValueError(f"A line of {path} does not begin with its id.")
    return ids


def _leading_id(line: bytes) -> str:
    if not line.startswith(_ID):
        return ""
    return line[len(_ID) : line.find(b'"', len(_ID))].decode(errors="replace")


class Tasks(Sequence[Task]):
    """The file stays open, so these are the same tasks even after the pack has been replaced."""

    def __init__(self, path: Path, program: Program) -> None:
        self._path, self._program = path, program
        self._file = path.open("rb")
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._offsets = array("Q", [0])
        self._positions: dict[str, int] = {}
        self._cached = lru_cache(maxsize=1024)(self._read)
        digest = hashlib.sha256()
        for position, line in enumerate(self._file):
            digest.update(line)
            self._offsets.append(self._offsets[-1] + len(line))
            self._positions[_leading_id(line) or self._parse(line, position).id] = position
        self.sha256 = digest.hexdigest()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> Task: ...
    @overload
    def __getitem__(self, index: slice) -> list[Task]: ...
    def __getitem__(self, index: int | slice) -> Task | list[Task]:
        if isinstance(index, slice):
            return [self._read(position) for position in range(len(self))[index]]
        return self._cached(range(len(self))[index])

    def __iter__(self) -> Iterator[Task]:
        return map(self._read, range(len(self)))

    def find(self, id: str) -> Task | None:
        position = self._positions.get(id)
        return None if position is None else self[position]

    def _read(self, position: int) -> Task:
        start, end = self._offsets[position : position + 2]
        if hasattr(os, "pread"):  # forked workers share the file's position
            line = os.pread(self._file.fileno(), end - start, start)
        else:
            with self._lock:
                self._file.seek(start)
                line = self._file.read(end - start)
        return self._parse(line, position)

    def _parse(self, line: bytes, position: int) -> Task:
        try:
            task = Task.from_json(json.loads(line))
            check_fit(self._program, task)
        except (ValueError, RecursionError, EnvgenError) as error:
            raise EnvgenError(
                f"{self._path}:{position + 1} is damaged: {str(error).rstrip('.')}."
            ) from None
        return task
