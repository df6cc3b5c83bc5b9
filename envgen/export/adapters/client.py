"""Episodes on a running `envgen serve`, found through ENVGEN_URL and ENVGEN_TOKEN."""

import json
import os
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

HERE = Path(__file__).parent
TIMEOUT = 120
PAUSES = (0.2, 1.0, 3.0)
CALL_BYTES = 262_144  # the host may hang up on a longer body rather than answer it


class HostError(RuntimeError):
    """The host failed. That says nothing about the policy, so it must never become a 0."""


class _Answer(NamedTuple):
    status: int
    reply: dict[str, Any]
    past_limit: bool  # the host's own word that the request was too much; a proxy's 429 lacks it
    passing: bool  # worth sending again


@cache
def settings() -> dict[str, Any]:
    """The export's choice of `reward`, and for each of its `packs` the `tools` and one `task`."""
    return dict(json.loads((HERE / "settings.json").read_bytes()))


def data_file(split: str) -> Path:
    files = {path.stem: path for path in sorted(HERE.glob("*.jsonl"))}
    if split not in files:
        raise ValueError(f'This export has no "{split}" tasks. It has: {", ".join(files)}.')
    return files[split]


def check_host() -> None:
    """Raises unless the host is up, takes the token, and serves every pack of this export."""
    for pack in settings()["packs"].values():
        Episode.start(pack["task"]).close()


@dataclass
class Episode:
    id: str
    failure: str | None = None
    """Why a call was lost. The policy did not get a fair try then, so there is no grade."""

    @classmethod
    def start(cls, task: str) -> "Episode":
        return cls(_trainer("POST", "/episodes", {"task": task})["id"])

    def call(self, name: str, arguments: object) -> str:
        """The text that the policy reads as the tool's result."""
        if self.failure is None:
            try:
                return self._call(name, arguments)
            except HostError as error:
                self.failure = str(error)
        return "Error: the service is unavailable."

    def _call(self, name: str, arguments: object) -> str:
        path = f"/episodes/{self.id}/calls"
        try:
            body = json.dumps({"name": str(name), "arguments": arguments}).encode()
        except (TypeError, ValueError, RecursionError):
            return "Error: the arguments are not JSON."
        # Whatever the policy can cause is its own mistake. Were it masked as a failure of the
        # host, a policy could learn to escape a 0 that way.
        if len(body) > CALL_BYTES:
            return "Error: the arguments are too long."
        status, reply, past_limit, _ = _send("POST", path, body, {})
        if past_limit:
            return f"Error: {reply.get('error')}"
        if status != 200:
            raise HostError(f"A tool call got status {status}: {reply.get('error')}")
        if not reply["ok"]:
            return f"Error: {reply['error']}"
        return json.dumps(reply["value"], ensure_ascii=False)

    def finish(self) -> dict[str, Any]:
        """Closes the episode and gives its grade, with the figure to train on as `score`."""
        try:
            if self.failure:
                raise HostError(self.failure)
            grade = _trainer("POST", f"/episodes/{self.id}/grade")
        finally:
            self.close()
        paid = "progress" if settings()["reward"] == "progress" else "reward"
        return grade | {"score": float(grade[paid])}

    def close(self) -> None:
        with suppress(HostError):  # the host drops idle episodes by itself
            _trainer("DELETE", f"/episodes/{self.id}")


def _trainer(method: str, path: str, body: object = None) -> dict[str, Any]:
    headers = {"Authorization": f"Bearer {_variable('ENVGEN_TOKEN')}"}
    data = None if body is None else json.dumps(body).encode()
    status, reply, *_ = _send(method, path, data, headers)
    if status == 401:
        raise HostError("The host refused ENVGEN_TOKEN. Use the one that `envgen serve` has.")
    if status == 404 and path == "/episodes":
        raise HostError(f"{reply.get('error')} Serve every folder in this export's packs/.")
    if status >= 300:
        raise HostError(f"The host answered with status {status}: {reply.get('error')}")
    return reply


def _send(method: str, path: str, body: bytes | None, headers: dict[str, str]) -> _Answer:
    url = _variable("ENVGEN_URL")
    # With the key, a request that is sent again is carried out only once.
    headers = headers | {"Content-Type": "application/json", "Idempotency-Key": uuid4().hex}
    try:
        for pause in PAUSES:
            with suppress(OSError, HTTPException):
                if not (answer := _exchange(url, method, path, body, headers)).passing:
                    return answer
            time.sleep(pause)
        return _exchange(url, method, path, body, headers)
    except (OSError, HTTPException, ValueError) as error:
        raise HostError(f"No answer from `envgen serve` at {url}: {error}") from error


def _exchange(
    url: str, method: str, path: str, body: bytes | None, headers: dict[str, str]
) -> _Answer:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("ENVGEN_URL must begin with http:// or https://")
    connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    with closing(connect(parts.netloc, timeout=TIMEOUT)) as connection:
        connection.request(method, parts.path.rstrip("/") + path, body, headers)
        response = connection.getresponse()
        status, data = response.status, response.read()
    reply = {"error": response.reason}
    if status == 200:
        reply = json.loads(data)
    else:
        with suppress(ValueError, KeyError, TypeError):  # a proxy's refusal may be anything
            reply = {"error": json.loads(data)["error"]}
    passing = status in (502, 503, 504) or "Retry-After" in response.headers
    return _Answer(status, reply, "Envgen-Past-Limit" in response.headers, passing)


def _variable(name: str) -> str:
    if value := os.environ.get(name, "").strip():
        return value
    raise HostError(f"{name} is not set. Start `envgen serve`; set ENVGEN_URL and ENVGEN_TOKEN.")
