"""Rollouts with a Python callable as the agent."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from envgen.episode.options import Options
from envgen.errors import UsageError
from envgen.llm.settings import DEFAULT_CONCURRENCY, Settings
from envgen.pack.pack import Pack
from envgen.rollout.agents import Function
from envgen.rollout.evaluation import evaluate
from envgen.rollout.record import Setup

__all__ = ["rollout"]


def rollout(
    pack: Pack | Sequence[Pack],
    agent: Function,
    *,
    name: str,
    samples: int = 1,
    limit: int | None = None,
    split: str | None = None,
    dialogue: bool = False,
    noise: float = 0,
    search: bool = False,
    seed: int = 0,
    spoken: bool = False,
    handbook: bool = False,
    concurrency: int = DEFAULT_CONCURRENCY,
) -> dict[str, Any]:
    """Does what `envgen rollout --json` does, with `agent(messages, tools)` as the agent.

    Rollouts are stored under `name`, and those that are there already are not played again.
    """
    for option, value in {"samples": samples, "limit": limit, "concurrency": concurrency}.items():
        if value is not None and value < 1:
            raise UsageError(f"{option} must be at least 1.")
    if not callable(agent):
        raise UsageError("The agent must be a function of (messages, tools).")
    Options(noise=noise, seed=seed)  # refuses what is no number, before it is converted
    ways = bool(dialogue and not spoken), float(noise), int(seed), bool(search), bool(spoken)
    setup = Setup(name, Options(*ways, bool(handbook)))
    packs, models = [pack] if isinstance(pack, Pack) else pack, Settings(concurrency=concurrency)
    work = evaluate(packs, setup, models, agent, samples, limit, split=split)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # in a notebook, this thread's event loop is taken
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)
