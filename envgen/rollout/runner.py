"""Getting rollouts: those that are stored already, and the rest from a player."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from envgen.errors import EnvgenError
from envgen.llm.errors import ModelUnavailable
from envgen.progress import bar
from envgen.rollout.player import Player
from envgen.rollout.record import Job, Rollout, Score, Setup
from envgen.rollout.store import Store

HOPELESS = 16  # failures after which a run with nothing scored is given up


def jobs_for(tasks: Iterable[str], samples: int) -> list[Job]:
    return [Job(task, sample) for task in tasks for sample in range(samples)]


@dataclass
class Runner:
    store: Store
    player: Player
    played: int = 0

    async def fill(self, setup: Setup, jobs: Sequence[Job]) -> list[Score]:
        """The scores of the jobs. One that has a reward already is not played again."""
        run = self.store.run(setup)
        scored = {Job(s.task, s.sample): s.reward is not None for s in self.store.scores(run)}
        # Earlier failures go last, since they may well fail again.
        missing = sorted((job for job in jobs if not scored.get(job)), key=scored.__contains__)
        works, failures = any(scored.values()), 0

        def done(rollout: Rollout) -> None:
            nonlocal works, failures
            self.store.add(run, rollout)
            self.played += 1
            advance(1)
            works |= rollout.reward is not None
            failures += rollout.reward is None
            if failures >= HOPELESS and not works:
                raise EnvgenError(f"No rollout could be scored. {rollout.error}")

        with bar("Rolling out", len(missing), "rollout") as advance:
            try:
                await self.player.play(setup, missing, done)
            except ModelUnavailable as error:
                kept = " The rollouts so far are stored, and the same command resumes." * works
                raise ModelUnavailable(f"{error}{kept}") from None
        wanted = set(jobs)
        return [s for s in self.store.scores(run) if Job(s.task, s.sample) in wanted]
