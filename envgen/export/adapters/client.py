"""Episodes on a running `envgen serve`, found through ENVGEN_URL and ENVGEN_TOKEN."""

import json
import os
import runpy
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

from .stepping import Message, Reward, Stepper

HERE = Path(__file__).parent
TIMEOUT = 120
PAUSES = (0.2, 1.0, 3.0)
CALL_BYTES = 262_144  # the host may hang up on a longer body rather than answer it
REPLY_LENGTH = 20_001  # more characters change no grade


class HostError(RuntimeError):
    """The host failed. That says nothing about the policy, so it must never become a 0."""


class _Answer(NamedTuple):
    status: int
    reply: dict[str, Any]
    past_limit: bool  # the host's own word that the request was too much; a proxy's 429 lacks it
    passing: bool  # worth sending again


@cache
def settings() -> dict[str, Any]:
    """The export's `reward`, `options` and `limits`, and its `packs` with a `task` each."""
    return dict(json.loads((HERE / "settings.json").read_bytes()))


def converses(options: Mapping[str, Any]) -> bool:
    """Whether the user has more to say than their first message."""
    return bool(options["dialogue"] or options["spoken"])


def data_file(split: str) -> Path:
    files = {path.stem: path for path in sorted(HERE.glob("*.jsonl"))}
    if split not in files:
        raise ValueError(f'This export has no "{split}" tasks. It has: {", ".join(files)}.')
    return files[split]


@cache
def reward() -> Reward:
    """The export's, with the `WEIGHTS` and the `term` of the file that ENVGEN_REWARD names."""
    path = os.environ.get("ENVGEN_REWARD", "").strip()
    own = runpy.run_path(path) if path else {}
    if path and not {"WEIGHTS", "term"} & own.keys():
        raise ValueError(f"{path}, which ENVGEN_REWARD names, defines neither WEIGHTS nor term.")
    return Reward(own.get("WEIGHTS", {}), own.get("term"), settings()["reward"] == "progress")


def start(task: str, options: Mapping[str, Any] | None = None) -> Stepper:
    """The episode of a row."""
    paid = reward()
    started = _trainer("POST", "/episodes", {"task": task, **(options or {})})
    return Stepper(Episode(started["id"], started["messages"], started["tools"]), paid)


def check_host() -> None:
    """Raises unless the host takes the token and serves every pack, and the reward is usable."""
    for pack in settings()["packs"].values():
        with start(pack["task"]) as stepper:
            reward().check(stepper.episode.faults())


class Result(NamedTuple):
    ok: bool
    value: Any = None
    error: str | None = None


@dataclass
class Episode:
    """Whatever the policy can cause is its own mistake. Were that masked as a failure of the host,
    a policy could learn to escape a 0.
    """

    id: str
    messages: list[Message] = field(default_factory=list)
    tools: list[dict[str, Any]] = field(default_factory=list)

    def call(self, name: str, arguments: object) -> Result:
        try:
            body = json.dumps({"name": str(name), "arguments": arguments}).encode()
        except (TypeError, ValueError, RecursionError):
            return Result(False, error="the arguments are not JSON.")
        if len(body) > CALL_BYTES:
            return Result(False, error="the arguments are too long.")
        reply = self._act("calls", body).reply
        return Result(reply.get("ok", False), reply.get("value"), reply["error"])

    def reply(self, text: str) -> str | None:
        body = json.dumps({"text": text[:REPLY_LENGTH]}).encode()
        status, reply, *_ = self._act("replies", body)
        if status == 413 and text:  # what the host will not take, the user never hears
            return self.reply("")
        return reply.get("text")

    def _act(self, route: str, body: bytes) -> _Answer:
        answer = _send("POST", f"/episodes/{self.id}/{route}", body, {})
        if answer.status != 200 and not answer.past_limit:
            raise HostError(f"A step got status {answer.status}: {answer.reply.get('error')}")
        return answer

    def grade(self) -> SimpleNamespace:
        return SimpleNamespace(**_trainer("POST", f"/episodes/{self.id}/grade"))

    def faults(self) -> dict[str, list[str]]:
        return dict(_trainer("GET", f"/episodes/{self.id}/faults")["faults"])

    def close(self) -> None:
        id, self.id = self.id, ""
        with suppress(HostError):  # the host drops idle episodes by itself
            if id:
                _trainer("DELETE", f"/episodes/{id}")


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
