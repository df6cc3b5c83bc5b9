"""What is asked of a player, and what it gives back. All of it is plain data."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from envgen.grading.task import Change
from envgen.llm.reply import Message

User = Literal["none", "scripted", "model"]
Step = dict[str, Any]
"""A call, `{"name", "arguments", "ok", "result"}` with a hash for the result, or `{"text"}`."""

COMPLETE = ("finished", "ended")  # the stops at which the agent had said its last word


@dataclass(frozen=True)
class Setup:
    """All that makes rollouts comparable. Those with equal setups are one run."""

    agent: str
    user: User = "none"
    user_model: str | None = None
    noise: float = 0.0
    search: bool = False
    seed: int = 0
    hint: int = 0
    temperature: float | None = None
    max_tokens: int = 4096
    max_turns: int | None = None


class Job(NamedTuple):
    task: str
    sample: int

    def seed(self, setup: Setup) -> int:
        """Seeds the episode and the model. It fits the 31 bits that every server takes."""
        return int(digest([setup.seed, self.task, self.sample]), 16) % 2**31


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
    steps: list[Step]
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
