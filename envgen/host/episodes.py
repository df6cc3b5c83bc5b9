"""The live episodes of one worker.

Nothing here waits, so the steps of an episode cannot overlap. A step is acknowledged only once
the journal has it.
"""

import json
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Any

from envgen.episode.episode import Episode
from envgen.grading.trace import Action
from envgen.host import steps
from envgen.host.catalog import Catalog
from envgen.host.journal import Journal
from envgen.host.limits import Limits
from envgen.host.metrics import Metrics
from envgen.host.record import Origin, Record
from envgen.host.recorder import Recorder
from envgen.host.wire import PAST_LIMIT, TRY_AGAIN, Refusal
from envgen.pack.pack import Pack


@dataclass(slots=True)
class Live:
    record: Record
    used: float
    held: tuple[Pack, Episode] | None = None
    """After a restart this is None, and the record counts no steps, until it is next needed."""


class Episodes:
    def __init__(
        self,
        catalog: Catalog,
        limits: Limits,
        metrics: Metrics,
        journal: Journal | None,
        recorder: Recorder | None = None,
    ) -> None:
        self._catalog = catalog
        self._limits = limits
        self._metrics = metrics
        self._journal = journal
        self._recorder = recorder
        self._live: OrderedDict[str, Live] = OrderedDict()  # the longest idle first

    def recover(self, owned: Callable[[str], bool]) -> None:
        for record in self._journal.records(owned) if self._journal else ():
            self._live[record.id] = Live(record, time.monotonic())
        self._metrics.set("episodes", len(self._live))

    def get(self, id_: str) -> Live:
        live = self._live.get(id_)
        if live is None:
            raise Refusal(404, "There is no such episode. It may have been closed, or expired.")
        live.used = time.monotonic()
        self._live.move_to_end(id_)
        return live

    def episode(self, live: Live) -> Episode:
        return self.held(live)[1]

    def held(self, live: Live) -> tuple[Pack, Episode]:
        if live.held is None:
            record = replace(live.record, keys={})
            pack, episode = self._catalog.start(record.origin)
            for text, key in self._journal.steps(record) if self._journal else ():
                at = len(episode.trace.entries)
                record.add(key, at, len(text) + steps.take(episode, steps.decoded(text))[1])
            live.record, live.held = record, (pack, episode)
        return live.held

    def start(self, id_: str, origin: Origin) -> Live:
        if id_ not in self._live:
            return self._add(Record(id_, origin), lambda: self._catalog.start(origin))
        live = self.get(id_)
        if live.record.origin != origin:
            raise _key_reused()
        return live

    def fork(self, id_: str, parent: Live) -> Live:
        if id_ in self._live:
            return self.get(id_)
        pack, episode = self.held(parent)
        record = replace(parent.record, id=id_, graded=False, keys={})
        return self._add(record, lambda: (pack, episode.fork()))

    def step(self, live: Live, action: Action, key: str | None) -> dict[str, Any]:
        (pack, episode), record = self.held(live), live.record
        if key in record.keys:
            first, result = steps.recalled(episode.trace, record.keys[key])
            if json.dumps(first, sort_keys=True) != json.dumps(action, sort_keys=True):
                raise _key_reused()
            return result
        if record.graded:
            raise Refusal(409, "This episode has been graded, and takes no more calls or replies.")
        text = steps.encoded(action)
        if record.count >= self._limits.calls:
            raise _past(f"{self._limits.calls:,} calls and replies (--max-calls)")
        if record.size + len(text) > self._limits.size:
            raise _past(f"{self._limits.size:,} bytes (--max-size)")
        at, episode = len(episode.trace.entries), episode.fork()  # in case the journal fails
        result, size = steps.take(episode, action)
        if self._journal:
            self._journal.step(record, text, key)
        record.add(key, at, len(text) + size)
        live.held = pack, episode
        if "ok" in result:
            self._metrics.add("calls_total")
            self._metrics.add("calls_failed_total", not result["ok"])
        return result

    def grade(self, live: Live) -> dict[str, Any]:
        grade = self.episode(live).grade()
        if not live.record.graded:
            if self._recorder:
                self._recorder.store(live.record.id, *self.held(live))
            if self._journal:
                self._journal.grade(live.record)
            live.record.graded = True
            self._metrics.add("episodes_graded_total")
            self._metrics.add("reward_total", grade.reward)
        return {"reward": grade.reward, "progress": grade.progress, "reasons": grade.reasons}

    def close(self, live: Live) -> None:
        self._drop([live.record.id], "episodes_closed_total")

    def expire(self) -> bool:
        """Drops some idle episodes, few enough not to hold requests up. Says whether it did."""
        limit = time.monotonic() - self._limits.idle
        idle = takewhile(lambda live: live.used < limit, self._live.values())
        ids = [live.record.id for live in islice(idle, 200)]
        try:
            if ids:
                self._drop(ids, "episodes_expired_total")
        except Refusal:  # they stay until the journal works again
            return False
        return bool(ids)

    def _add(self, record: Record, make: Callable[[], tuple[Pack, Episode]]) -> Live:
        if self._metrics.total("episodes") >= self._limits.episodes:
            limit = f"{self._limits.episodes:,} episodes (--max-episodes)"
            raise Refusal(429, f"The server holds its limit of {limit}. Close some.", TRY_AGAIN)
        live = Live(record, time.monotonic(), held := make())
        if self._journal:
            self._journal.start(record, steps.journalled(held[1].trace))
        self._live[record.id] = live
        self._metrics.add("episodes_started_total")
        self._metrics.set("episodes", len(self._live))
        return live

    def _drop(self, ids: list[str], counter: str) -> None:
        if self._journal:
            self._journal.forget(ids)
        for id_ in ids:
            del self._live[id_]
        self._metrics.add(counter, len(ids))
        self._metrics.set("episodes", len(self._live))


def _past(limit: str) -> Refusal:
    return Refusal(429, f"This episode has reached the limit of {limit}.", PAST_LIMIT)


def _key_reused() -> Refusal:
    return Refusal(422, "That Idempotency-Key was used for a different request. Use a new one.")
