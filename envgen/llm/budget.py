"""Tokens by stage, and a cap on them that holds with many requests in flight."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass

from envgen.llm.errors import BudgetSpent
from envgen.llm.reply import Reply


@dataclass
class Usage:
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: int = 0  # how many of the requests had been answered before


class Budget:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0
        self.stages: defaultdict[str, Usage] = defaultdict(Usage)
        self._held = 0
        self._released = asyncio.Event()

    async def hold(self, most: int) -> None:
        """Sets aside the most that a request can cost, once those in flight leave room."""
        while self.spent + self._held + most > self.limit:
            if not self._held:
                raise BudgetSpent(
                    f"The budget of {self.limit:,} tokens is spent: {self.spent:,} are used, and "
                    f"the next request may take {most:,}. Run again with a higher --budget to "
                    "go on from here."
                )
            self._released.clear()
            await self._released.wait()
        self._held += most

    def release(self, most: int) -> None:
        self._held -= most
        self._released.set()

    def record(self, stage: str, reply: Reply, *, charged: bool) -> None:
        usage = self.stages[stage]
        usage.requests += 1
        usage.cached += reply.cached
        usage.prompt_tokens += reply.prompt_tokens
        usage.completion_tokens += reply.completion_tokens
        if charged:
            self.spent += reply.prompt_tokens + reply.completion_tokens

    def table(self) -> str:
        rows = [
            (stage, [u.requests, u.cached, u.prompt_tokens, u.completion_tokens])
            for stage, u in self.stages.items()
        ]
        rows.append(("total", [sum(counts[i] for _, counts in rows) for i in range(4)]))
        head = ("requests", "cached", "tokens in", "tokens out")
        lines = [f"{'stage':<12}" + "".join(f"{title:>12}" for title in head)]
        lines += [f"{stage:<12}" + "".join(f"{n:>12,}" for n in counts) for stage, counts in rows]
        return "\n".join(lines)
