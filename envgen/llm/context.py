"""Finding out whether a server silently drops part of a prompt, as Ollama does with a long one.

A tokenizer gives each word at least one token. So a server that counts fewer tokens than it was
sent words has not read them all.
"""

import asyncio
import math
import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from envgen.llm.complaints import LONGER_CONTEXT
from envgen.llm.errors import ModelError, PromptTooLong
from envgen.llm.reply import Message, Reply

Tools = Sequence[dict[str, Any]]

_REAL_COUNT = 256  # a lower count of a long prompt is a placeholder, and shows nothing
_WORDS = 100  # in each message of a probe, since a server drops whole messages
_JITTER = 16  # tokens by which two probes of one length may differ
_SURE = 0.9  # of the words, for a tokenizer that joins a few


class ContextProbe:
    """Each probe is half as long again as is needed, so that a run takes only a few."""

    def __init__(self, where: str, ask: Callable[[list[Message], Tools], Awaitable[Reply]]) -> None:
        self._where, self._ask = where, ask
        self._one_at_a_time = asyncio.Lock()
        self._read = 0.0  # so many tokens are known to be read whole, or else refused
        self._limit: int | None = None

    async def check(self, reply: Reply, tokens: int) -> None:
        """Raises unless a prompt of `tokens` is safe at the server that gave `reply`."""
        if tokens <= self._read or not counts_tokens(reply):
            return
        async with self._one_at_a_time:
            if tokens > self._read and self._limit is None:
                await self._probe(tokens * 3 // 2)
        if tokens > self._read:
            raise ModelError(
                f"{self._where} silently drops what does not fit in about {self._limit:,} tokens, "
                f"and the chat needs more. {LONGER_CONTEXT}"
            )

    async def require(self, tokens: int) -> None:
        """Raises if the server says that it has no room for a prompt of so many tokens."""
        try:
            await self._count(tokens)
        except PromptTooLong:
            raise
        except ModelError:
            return  # which says nothing of its context

    async def ignores(self, tools: Tools) -> bool:
        """Whether the chat template leaves tools out, so that they add nothing to the count."""
        try:
            bare, longer = await self._count(0), await self._count(2 * _WORDS)
            return await self._count(0, tools) - bare < _JITTER < longer - bare
        except ModelError:
            return False

    async def _probe(self, words: int) -> None:
        try:
            count = await self._count(words)
            # Some servers give the same count for every prompt.
            drops = count < _SURE * words and count > await self._count(0) + _JITTER
        except ModelError:  # it refuses what it cannot take, which is all that is asked of it
            self._read = math.inf
            return
        self._read, self._limit = (count, count) if drops else (max(count, words), None)

    async def _count(self, words: int, tools: Tools = ()) -> int:
        # Some servers count only what they have not cached, so no probe begins as another did.
        lines = [f"{secrets.token_hex(4)} Ignore this list."]
        lines += ["one two three four five " * (_WORDS // 5)] * (words // (2 * _WORDS) * 2 + 1)
        roles = ("user", "assistant")
        messages = [{"role": roles[at % 2], "content": line} for at, line in enumerate(lines)]
        reply = await self._ask([*messages, {"role": "user", "content": "Say OK."}], tools)
        return reply.prompt_tokens


def counts_tokens(reply: Reply) -> bool:
    return reply.counted and reply.prompt_tokens >= _REAL_COUNT
