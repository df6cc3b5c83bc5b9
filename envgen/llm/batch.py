"""A folder with requests.jsonl and results.jsonl in OpenAI's batch format."""

import json
import re
from pathlib import Path
from typing import Any

from envgen.files import read_text, write_whole
from envgen.llm.complaints import lowered_cap
from envgen.llm.reply import error_text, failure_in

MOST_REQUESTS = 50_000
MOST_BYTES = 200_000_000
MOST_RESULT_BYTES = 1_000_000_000


class Batch:
    def __init__(self, folder: Path) -> None:
        self._requests = folder / "requests.jsonl"
        self._results = folder / "results.jsonl"
        self._failures: dict[str, str] = {}
        self._unreadable: list[int] = []
        self.pending: dict[str, dict[str, Any]] = {}

    def read_results(self) -> dict[str, dict[str, Any]]:
        """The completions in results.jsonl. The rest are remembered, to say why they repeat."""
        bodies: dict[str, dict[str, Any]] = {}
        if not self._results.exists():
            return bodies
        for number, line in enumerate(read_text(self._results, MOST_RESULT_BYTES).split("\n"), 1):
            if not line.strip():
                continue
            try:
                entry = json.loads(line)
                request_id = str(entry["custom_id"])
                body = (entry.get("response") or {}).get("body")
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                self._unreadable.append(number)
                continue
            if not isinstance(body, dict):
                self._failures[request_id] = error_text(entry.get("error") or "no response")
            elif failure := failure_in(body):
                self._failures[request_id] = failure[1]
            else:
                bodies[request_id] = body
        return bodies

    def write_requests(self) -> str:
        """Writes what is pending, and returns what to tell the user."""
        before = self._requests.read_bytes() if self._requests.is_file() else b""
        asked = set(re.findall(rb'"custom_id": "([^"]+)"', before))
        lines: list[str] = []
        size = 0
        # A provider takes one model a file; the others' turn comes with the next run.
        model = min(body["model"] for body in self.pending.values())
        for request_id, body in sorted(self.pending.items()):
            entry = {"custom_id": request_id, "method": "POST", "url": "/v1/chat/completions"}
            line = json.dumps(entry | {"body": self._adapted(request_id, body)}) + "\n"
            fits = len(lines) < MOST_REQUESTS and size + len(line) <= MOST_BYTES
            if fits and body["model"] == model:
                lines.append(line)
                size += len(line)
        write_whole(self._requests, "".join(lines).encode())
        count = "1 request is" if len(lines) == 1 else f"{len(lines):,} requests are"
        return "\n".join(
            [
                *self._notes([name for name in sorted(self.pending) if name.encode() in asked]),
                f"{count} waiting in {self._requests}. Run the batch, save its output as "
                f"{self._results}, and run this command again.",
            ]
        )

    def finish(self) -> None:
        """Removes requests that have all been answered, lest they be paid for again."""
        self._requests.unlink(missing_ok=True)

    def _adapted(self, request_id: str, body: dict[str, Any]) -> dict[str, Any]:
        """The body without what the provider refused it for, which would only fail again."""
        complaint, body = self._failures.get(request_id, ""), dict(body)
        if re.search("response_format|json_schema", complaint):
            body.pop("response_format", None)
        if lower := lowered_cap(complaint, body["max_completion_tokens"]):
            body["max_completion_tokens"] = lower
        return body

    def _notes(self, ids: list[str]) -> list[str]:
        notes = []
        if self._unreadable:
            first, *more = self._unreadable
            skipped = f"{len(self._unreadable):,} such lines were" if more else "it was"
            notes.append(f"{self._results}:{first}: not a batch result ({skipped} skipped).")
        if self._results.exists():
            for request_id in ids[:5]:
                why = self._failures.get(request_id, "it has no result")[:200].rstrip(".")
                notes.append(f"{request_id} is asked again: {why}.")
            if len(ids) > 5:
                notes.append(f"So {'is' if len(ids) == 6 else 'are'} {len(ids) - 5:,} more.")
        return notes
