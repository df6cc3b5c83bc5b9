"""Getting rollouts: those that are stored already, and the rest from a player."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout

from envgen.errors import EnvgenError
from envgen.llm.errors import ModelUnavailable
from envgen.plural import counted
from envgen.progress import bar, notice
from envgen.rollout.player import Player
from envgen.rollout.record import SERVER_FAULTS, Job, Rollout, Score, Setup
from envgen.rollout.store import Store

HOPELESS = 16  # failures in a row, after which a run is given up
RESUMES = "The rollouts so far are stored, and the same command resumes."
_POLL = 0.2  # seconds


def jobs_for(tasks: Iterable[str], samples: int) -> list[Job]:
    return [Job(task, sample) for task in tasks for sample in range(samples)]


@dataclass
class Runner:
    store: Store
    player: Player
    played: int = 0
    tokens: int = 0  # of those played
    _failures: int = 0  # in a row

    async def fill(self, setup: Setup, jobs: Sequence[Job]) -> list[Score]:
        """The scores of the jobs. One that has a reward already is not played again."""
        run = self.store.run(setup)
        async with self._alone(run):
            await self._play(run, setup, jobs)
        wanted = set(jobs)
        return [s for s in self.store.scores(run) if Job(s.task, s.sample) in wanted]

    @asynccontextmanager
    async def _alone(self, run: int) -> AsyncIterator[None]:
        """Waits for any other command that is playing the run, lest both pay for a rollout."""
        lock, told = FileLock(f"{self.store.path}-{run}.lock", blocking=False), False
        while not lock.is_locked:
            try:
                lock.acquire()
            except Timeout:
                if not told:
                    notice(f"Another command is playing run {run}. Waiting for it.")
                told = True
                await asyncio.sleep(_POLL)
        try:
            yield
        finally:
            lock.release()

    async def _play(self, run: int, setup: Setup, jobs: Sequence[Job]) -> None:
        scored = {Job(s.task, s.sample): s.reward is not None for s in self.store.scores(run)}
        # Earlier failures go last, since they may well fail again.
        missing = sorted((job for job in jobs if not scored.get(job)), key=scored.__contains__)
        works = any(scored.values())

        def done(rollout: Rollout) -> None:
            nonlocal works
            self.store.add(run, rollout)
            self.played += 1
            self.tokens += rollout.prompt_tokens + rollout.completion_tokens + rollout.user_tokens
            advance(1)
            if rollout.reward is not None:
                works, self._failures = True, 0
            elif not works or rollout.stop in SERVER_FAULTS:
                self._failures += 1
            if self._failures >= HOPELESS:
                if not works:
                    raise EnvgenError(f"No rollout could be scored. {rollout.error}")
                raise ModelUnavailable(f"{HOPELESS} rollouts failed in a row. {rollout.error}")

        with bar("Rolling out", len(missing), "rollout") as advance:
            try:
                if not self.played and not works:
                    await self.player.try_server(setup, missing)
                await self.player.play(setup, missing, done)
            except ModelUnavailable as error:
                raise ModelUnavailable(f"{error} {RESUMES}" if works else str(error)) from None


def shortfall(scores: Sequence[Score]) -> str | None:
    """Why rates from these rollouts would mislead: a server failed some, or most have no reward."""
    failed = [score for score in scores if score.reward is None]
    if 2 * len(failed) <= len(scores):
        failed = [score for score in failed if score.stop in SERVER_FAULTS]
    if not failed:
        return None
    [(error, _)] = Counter(score.error for score in failed).most_common(1)
    if len(failed) == len(scores):
        return f"No rollout could be scored. {error}"
    return f"{len(failed):,} of {counted(len(scores), 'rollout')} failed. {error} {RESUMES}"
