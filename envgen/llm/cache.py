"""Replies that were paid for, kept in a file that is only ever appended to."""

import json
import os
from pathlib import Path
from typing import Any

from envgen.errors import EnvgenError
from envgen.llm.reply import failure_in


class Cache:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: dict[str, int] = {}  # where each reply's line begins
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()  # find out that it cannot be written before anything is paid for
            with path.open("rb") as file:
                place = 0
                for line in file:
                    if entry := _entry(line):
                        self._places[entry[0]] = place
                    place += len(line)
        except OSError as error:
            raise self._unusable(error) from error

    def get(self, request_id: str) -> dict[str, Any] | None:
        if request_id not in self._places:
            return None
        try:
            with self._path.open("rb") as file:
                file.seek(self._places[request_id])
                entry = _entry(file.readline())
        except OSError as error:
            raise self._unusable(error) from error
        if entry is None or entry[0] != request_id:  # the file has been edited since
            del self._places[request_id]
            return None
        return entry[1]

    def add(self, bodies: dict[str, dict[str, Any]]) -> None:
        new = [request_id for request_id in bodies if request_id not in self._places]
        if not new:
            return
        try:
            with self._path.open("ab") as file:
                for request_id in new:
                    body = bodies[request_id]
                    kept = {"choices": body["choices"][:1], "usage": body.get("usage")}
                    line = json.dumps({"id": request_id, "body": kept}).encode()
                    # The line break comes first, so that a torn line cannot spoil the next one.
                    file.write(b"\n" + line)
                    file.flush()
                    self._places[request_id] = os.lseek(file.fileno(), 0, os.SEEK_CUR) - len(line)
                os.fsync(file.fileno())
        except OSError as error:
            raise self._unusable(error) from error

    def _unusable(self, error: OSError) -> EnvgenError:
        return EnvgenError(f"Cannot keep replies in {self._path}: {error.strerror}.")


def _entry(line: bytes) -> tuple[str, dict[str, Any]] | None:
    """A reply with its id, unless a kill or a full disk cut the line short."""
    try:
        entry = json.loads(line)
        return None if failure_in(entry["body"]) else (str(entry["id"]), entry["body"])
    except (ValueError, KeyError, TypeError):
        return None
