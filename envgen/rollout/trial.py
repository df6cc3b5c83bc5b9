"""A quick trial of the agent's server before a long run. Nothing of it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

from envgen.llm.errors import ModelError, ModelUnavailable
from envgen.llm.reply import Message, estimate_tokens
from envgen.pack.pack import Pack
from envgen.rollout.agents import Agent, ModelAgent, Tools
from envgen.rollout.loop import result_text
from envgen.rollout.record import Job, Setup

LONG_RUN = 50  # rollouts
_OPENINGS = 3
_SIZED = 9  # tasks whose solutions are played, to see how long a chat gets
_FEWEST = 0.6  # of an estimate: no tokenizer makes less of it, so no good server is turned away


@dataclass(frozen=True)
class Trial:
    """Plain data, so that it can be held wherever the rollouts are played."""

    setup: Setup
    openings: list[tuple[list[Message], Tools, int]]
    tokens: int  # a middling task's chat takes at least so many

    @classmethod
    def before(cls, jobs: Sequence[Job], pack: Pack, setup: Setup) -> "Trial | None":
        if len(jobs) < LONG_RUN:
            return None
        openings, sizes = [], []
        for job in list({job.task: job for job in reversed(jobs)}.values())[::-1][:_SIZED]:
            # With one message the first turn is a call, where a conversation may begin in words.
            task, seed = pack.task(job.task), job.seed(setup)
            episode = pack.start(task, search=setup.options.search, handbook=setup.options.handbook)
            openings.append((list(episode.messages), episode.tools, seed))
            plain = pack.start(task)
            results = [result_text(plain.call(c["name"], c["arguments"])) for c in task.solution]
            sizes.append(estimate_tokens([*openings[-1][:2], task.solution, results]))
        return cls(setup, openings[:_OPENINGS], int(_FEWEST * median_low(sizes)))

    async def hold(self, agent: Agent) -> None:
        """Raises if the server fails on every opening: on one alone, the model may be at fault."""
        if not isinstance(agent, ModelAgent):
            return
        for messages, tools, seed in self.openings:
            try:
                reply = await agent.act(messages, tools, self.setup, seed)
                return await agent.require_context(reply, self.tokens)
            except ModelError as error:
                failure = error
                if isinstance(error, ModelUnavailable):
                    break
        raise ModelUnavailable(f"A trial of the server failed, so the run was not begun. {failure}")
