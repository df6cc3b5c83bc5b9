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
        self._bodies: dict[str, dict[str, Any]] = {}
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()  # find out that it cannot be written before anything is paid for
            lines = path.read_bytes().splitlines()
        except OSError as error:
            raise EnvgenError(f"Cannot keep replies in {path}: {error.strerror}.") from error
        for line in lines:
            try:
                entry = json.loads(line)
                if failure_in(entry["body"]) is None:
                    self._bodies[entry["id"]] = entry["body"]
            except (ValueError, KeyError, TypeError):
                continue  # a line that a kill or a full disk cut short

    def get(self, request_id: str) -> dict[str, Any] | None:
        return self._bodies.get(request_id)

    def add(self, bodies: dict[str, dict[str, Any]]) -> None:
        new = {
            request_id: {"choices": body["choices"][:1], "usage": body.get("usage")}
            for request_id, body in bodies.items()
            if request_id not in self._bodies
        }
        if not new:
            return
        self._bodies |= new
        # The line break comes first, so that a torn line cannot spoil the next one.
        text = "".join("\n" + json.dumps({"id": key, "body": body}) for key, body in new.items())
        try:
            with self._path.open("ab") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise EnvgenError(f"Cannot keep replies in {self._path}: {error.strerror}.") from error
