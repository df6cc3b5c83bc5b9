"""An episode as a trainer steps through it. This file imports nothing from envgen, because
each adapter's package holds a copy of it.
"""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

Message = dict[str, Any]

# A chat template may open the block itself, and a cut-off reply never closes it.
_THOUGHTS = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)


class Playable(Protocol):
    """An episode, local or hosted."""

    @property
    def messages(self) -> list[Message]: ...
    @property
    def tools(self) -> list[dict[str, Any]]: ...
    def call(self, name: str, arguments: Any) -> Any: ...
    def reply(self, text: str) -> str | None: ...
    def grade(self) -> Any: ...
    def faults(self) -> dict[str, list[str]]: ...


@dataclass(frozen=True)
class Graded:
    """A finished episode. `score` is the figure to train on, and `faults` are by criterion."""

    score: float
    reward: float
    progress: float
    reasons: list[str]
    faults: dict[str, list[str]]
    messages: list[Message]

    @property
    def turns(self) -> int:
        return sum(message["role"] == "assistant" for message in self.messages)

    @property
    def calls(self) -> int:
        return sum(message["role"] == "tool" for message in self.messages)


@dataclass(frozen=True)
class Reward:
    """A failed episode loses the greatest weight among the criteria that it fails.

    Weights are not summed, and passing earns nothing, since an idle agent passes most criteria.
    """

    weights: Mapping[str, float] = field(default_factory=dict)  # 1 for any that is left out
    term: Callable[[Graded], float] | None = None  # added to the score
    progress: bool = False  # lose only the share of the requests that went wrong

    def check(self, criteria: Mapping[str, object]) -> None:
        for name, weight in self.weights.items():
            if name not in criteria:
                raise ValueError(f'"{name}" is no criterion. Use any of: {", ".join(criteria)}.')
            if not isinstance(weight, int | float) or not 0 <= weight < math.inf:
                raise ValueError(f'The weight of "{name}" is a number from 0 up, not {weight!r}.')

    def paid(self, graded: Graded) -> Graded:
        self.check(graded.faults)
        score = graded.progress if self.progress else graded.reward
        failed = [self.weights.get(name, 1) for name, found in graded.faults.items() if found]
        score += (1 - max(failed, default=1)) * (1 - score)
        if self.term:
            term = self.term(replace(graded, score=score))
            if term is None or not math.isfinite(term):
                raise ValueError(f"The reward's term gave {term!r}, where a number is needed.")
            score += term
        return replace(graded, score=float(score))


class Stepper:
    """Give `step` each assistant message until `done`, then `finish`.

    Whatever the policy can cause is graded. Any other failure raises, and so does every later
    `step` and `finish`, so that it cannot become a 0.
    """

    def __init__(self, episode: Playable, reward: Reward | None = None) -> None:
        self.episode, self._reward = episode, reward or Reward()
        self.messages = list(episode.messages)
        self.tools = episode.tools
        self.done = False
        self._failure: BaseException | None = None

    def step(self, message: Mapping[str, Any]) -> list[Message]:
        """Takes a message in OpenAI's chat format, and adds it and its answers to `messages`.

        Gives the answers: each call's result or, if it has no calls, the user's next message.
        """
        if self._failure:
            raise self._failure
        if self.done:
            raise ValueError("This episode is over. Call finish.")
        try:
            calls = message.get("tool_calls")
            answers = [self._call(call) for call in calls] if calls else self._say(message)
        except BaseException as failure:
            self._failure = failure
            raise
        self.messages += [{**message, "role": "assistant"}, *answers]
        return answers

    def _call(self, call: Mapping[str, Any]) -> Message:
        name, arguments = call["function"].get("name"), call["function"].get("arguments")
        result = self.episode.call(name, {} if arguments in (None, "") else arguments)
        id = {"tool_call_id": call["id"]} if call.get("id") else {}
        return {"role": "tool", **id, "name": name, "content": result_text(result)}

    def _say(self, message: Mapping[str, Any]) -> list[Message]:
        content = message.get("content") or ""
        if not isinstance(content, str):
            content = "\n".join(part["text"] for part in content if part.get("type") == "text")
        said = self.episode.reply(_THOUGHTS.sub("", content).strip())
        self.done = said is None
        return [] if self.done else [{"role": "user", "content": said}]

    def finish(self) -> Graded:
        """Grades the episode as it stands, done or not, and closes it."""
        with self:
            if self._failure:
                raise self._failure
            grade, faults = self.episode.grade(), self.episode.faults()
        found = Graded(0, grade.reward, grade.progress, grade.reasons, faults, self.messages)
        return self._reward.paid(found)

    def close(self) -> None:
        """Gives the episode up, with no grade."""
        self.done = True
        if close := getattr(self.episode, "close", None):  # a local one holds nothing
            close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def result_text(result: Any) -> str:
    """A call's result as the policy reads it."""
    return json.dumps(result.value, ensure_ascii=False) if result.ok else f"Error: {result.error}"
