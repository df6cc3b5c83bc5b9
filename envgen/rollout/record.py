"""What is asked of a player, and what it gives back. All of it is plain data."""

import hashlib
import json
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple, Self

from envgen.episode.options import PLAIN, Options
from envgen.grading.task import Change
from envgen.grading.trace import Action
from envgen.llm.reply import Message

COMPLETE = ("finished", "ended")  # the stops at which the agent had said its last word
SERVER_FAULTS = ("provider_failed", "user_failed")  # stops that playing again may mend


@dataclass(frozen=True)
class Setup:
    """All that makes rollouts comparable. Those with equal setups are one run."""

    agent: str
    options: Options = PLAIN
    user_model: str | None = None  # the model that voices the user
    hint: int = 0
    temperature: float | None = None
    max_tokens: int = 4096
    max_turns: int | None = None
    extra_body: str | None = None  # as JSON: the fields added to each request of the agent's

    @property
    def user(self) -> str:
        talks = self.options.dialogue or self.options.spoken
        return "model" if self.user_model else "scripted" if talks else "none"

    def to_json(self) -> dict[str, Any]:
        """As runs are stored and shown: flat, with `user` in place of `dialogue`."""
        flat = asdict(self) | asdict(self.options) | {"user": self.user}
        return {key: value for key, value in flat.items() if key not in ("options", "dialogue")}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        def known(kind: Any) -> dict[str, Any]:
            return {field.name: data[field.name] for field in fields(kind) if field.name in data}

        dialogue = data.get("user", "none") != "none" and not data.get("spoken")
        return cls(**known(cls), options=Options(dialogue, **known(Options)))


class Job(NamedTuple):
    task: str
    sample: int

    def seed(self, setup: Setup) -> int:
        """Seeds the episode and the model. It fits the 31 bits that every server takes."""
        return int(digest([setup.options.seed, self.task, self.sample]), 16) % 2**31


@dataclass(frozen=True)
class Rollout:
    """One attempt. With no `reward`, `error` says what failed, and it was not the agent's play."""

    task: str
    sample: int
    seed: int
    stop: str
    error: str | None
    reward: float | None
    progress: float | None
    reasons: list[str]
    changes: list[Change]
    messages: list[Message]
    steps: list[Action]  # a call also has its `ok`, and a hash of its `result`
    prompt_tokens: int = 0
    completion_tokens: int = 0
    user_tokens: int = 0
    drifts: int = 0


class Score(NamedTuple):
    """A rollout without its transcript."""

    task: str
    sample: int
    stop: str
    error: str | None
    reward: float | None
    progress: float | None
    prompt_tokens: int
    completion_tokens: int
    user_tokens: int
    drifts: int


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
