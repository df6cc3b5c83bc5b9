"""`--record`: graded episodes become rollouts in their packs."""

import logging
from dataclasses import dataclass

from envgen.episode.episode import Episode
from envgen.errors import EnvgenError
from envgen.host.wire import TRY_AGAIN, Refusal
from envgen.pack.pack import Pack

_log = logging.getLogger("envgen.serve")


@dataclass(frozen=True)
class Recorder:
    agent: str

    def store(self, id_: str, pack: Pack, episode: Episode) -> None:
        from envgen.rollout.recording import record  # which a server without it need not load

        try:
            record(pack.path, self.agent, id_, episode)
        except EnvgenError as error:
            _log.error("An episode could not be recorded. %s", error)
            fault = f"The episode could not be recorded, so it is not graded yet. {error}"
            raise Refusal(503, fault, TRY_AGAIN) from error
