"""A trainer's limits on length, from the reference episodes of the exported rows."""

import json
import math
from typing import Any

from envgen.export.formats import Example

_PROSE, _DATA = 2.5, 2  # bytes a token: in a policy and schemas, and in results full of ids
_MESSAGE = 8  # tokens of a chat template's own
_ROOM = 2  # a policy may take this many times the reference's length, to reason and to go astray
_STEP = 1024


def tokens(messages: list[dict[str, Any]], density: float, tools: object = "") -> int:
    """A cautious guess, as the model is not known yet."""
    texts = [json.dumps(tools, ensure_ascii=False)]
    for message in messages:
        calls = [call["function"] for call in message.get("tool_calls", [])]
        texts += [message["content"], message.get("reasoning_content", ""), json.dumps(calls)]
    size = sum(len(str(text).encode(errors="replace")) for text in texts)
    return math.ceil(size / density) + _MESSAGE * len(messages)


class Lengths:
    def __init__(self, context: int) -> None:
        self._context = context
        self._rows: list[tuple[str, int, int]] = []
        self._turns = 0

    def add(self, example: Example) -> None:
        prompt, rest = tokens(example.messages[:2], _PROSE, example.tools), example.messages[2:]
        self._rows.append((example.task.id, prompt, tokens(rest, _DATA)))
        self._turns = max(self._turns, sum(message["role"] == "assistant" for message in rest))

    def found(self) -> dict[str, dict[str, int]]:
        return {"limits": self._limits(), "too_long": self._too_long()}

    def _limits(self) -> dict[str, int]:
        """The prompt is never cut, so the response gets what that leaves of the context."""
        prompt = _rounded(max(prompt for _, prompt, _ in self._rows))
        response = _rounded(_ROOM * max(response for *_, response in self._rows))
        response = min(response, max(self._context - prompt, _STEP))
        turns = max(100, _ROOM * self._turns)
        return {"prompt": prompt, "response": response, "total": prompt + response, "turns": turns}

    def _too_long(self) -> dict[str, int]:
        """The tasks whose reference episode does not fit, each with the context that it needs."""
        prompt = self._limits()["prompt"]
        needs = {id: prompt + response for id, _, response in self._rows}
        return {id: need for id, need in needs.items() if need > self._context}


def _rounded(count: int) -> int:
    return math.ceil(count / _STEP) * _STEP
