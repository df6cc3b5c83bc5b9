"""The live episodes of one worker.

Nothing here waits, so the steps of an episode cannot overlap. A step is acknowledged only once
the journal has it.
"""

import json
import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice, takewhile
from typing import Any

from envgen.episode.episode import Episode
from envgen.grading.playing import play
from envgen.grading.trace import Action, Called, Result, Said, Trace
from envgen.host.catalog import Catalog
from envgen.host.journal import Journal
from envgen.host.limits import Limits
from envgen.host.metrics import Metrics
from envgen.host.record import Origin, Record
from envgen.host.wire import PAST_LIMIT, TRY_AGAIN, Refusal, to_json

_log = logging.getLogger("envgen.serve")


@dataclass(slots=True)
class Live:
    record: Record
    used: float
    episode: Episode | None = None
    """None until it is next needed, after a restart."""


class Episodes:
    def __init__(
        self, catalog: Catalog, limits: Limits, metrics: Metrics, journal: Journal | None
    ) -> None:
        self._catalog = catalog
        self._limits = limits
        self._metrics = metrics
        self._journal = journal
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
        if live.episode is None:
            record = live.record
            live.episode = play(self._catalog.start(record.origin), map(_decoded, record.stored))
            record.stored = []
        return live.episode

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
        record = Record(id_, parent.record.origin, count=parent.record.count)
        return self._add(record, self.episode(parent).fork)

    def step(self, live: Live, action: Action, key: str | None) -> dict[str, Any]:
        record, episode = live.record, self.episode(live)
        if key in record.keys:
            at, first = episode.trace.actions()[record.keys[key]]
            if json.dumps(first, sort_keys=True) != json.dumps(action, sort_keys=True):
                raise _key_reused()
            return _result(episode.trace, at)
        if record.graded:
            raise Refusal(409, "This episode has been graded, and takes no more calls or replies.")
        if record.count >= self._limits.calls:
            limit = f"{self._limits.calls:,} calls and replies (--max-calls)"
            raise Refusal(429, f"This episode has reached the limit of {limit}.", PAST_LIMIT)
        episode = episode.fork()  # in case the journal fails
        if "name" in action:
            result = _json(episode.call(action["name"], action["arguments"]))
        else:
            result = {"text": episode.reply(action["text"])}
        if self._journal:
            self._journal.step(record, _encoded(action), key)
        record.add(key)
        live.episode = episode
        if "ok" in result:
            self._metrics.add("calls_total")
            self._metrics.add("calls_failed_total", not result["ok"])
        return result

    def grade(self, live: Live) -> dict[str, Any]:
        grade = self.episode(live).grade()
        if not live.record.graded:
            if self._journal:
                self._journal.grade(live.record)
            live.record.graded = True
            self._metrics.add("episodes_graded_total")
            self._metrics.add("reward_total", grade.reward)
        return {"reward": grade.reward, "progress": grade.progress, "reasons": grade.reasons}

    def trace(self, live: Live) -> dict[str, Any]:
        episode = self.episode(live)
        trace, actions = episode.trace, episode.trace.actions()
        states = [state for *_, state in trace.history()]
        ends = [at for at, _ in actions[1:]] + [len(states)]  # an event belongs to its reply
        hashed = cache(episode.state_hash)
        steps = [
            action | {"result": _result(trace, at), "state_hash": hashed(states[end - 1])}
            for (at, action), end in zip(actions, ends, strict=False)
        ]
        return {"start_hash": hashed(trace.opening), "steps": steps}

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
        except Refusal as refusal:
            _log.error("Idle episodes stay for now. %s", refusal)
            return False
        return bool(ids)

    def _add(self, record: Record, make: Callable[[], Episode]) -> Live:
        if self._metrics.total("episodes") >= self._limits.episodes:
            limit = f"{self._limits.episodes:,} episodes (--max-episodes)"
            raise Refusal(429, f"The server holds its limit of {limit}. Close some.", TRY_AGAIN)
        live = Live(record, time.monotonic(), episode := make())
        if self._journal:
            self._journal.start(record, (_encoded(step) for _, step in episode.trace.actions()))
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


def _encoded(action: Action) -> str:
    """In the journal a call is `[name, arguments]`, and a reply is its text."""
    return to_json([action["name"], action["arguments"]] if "name" in action else action["text"])


def _decoded(text: str) -> Action:
    step = json.loads(text)
    return {"text": step} if isinstance(step, str) else {"name": step[0], "arguments": step[1]}


def _result(trace: Trace, at: int) -> dict[str, Any]:
    """What the action at a position was answered with."""
    match trace.entries[at : at + 2]:
        case (Called() as called, *_):
            return _json(called.result)
        case (_, Said(by="user", text=text)):
            return {"text": text}
    return {"text": None}


def _json(result: Result) -> dict[str, Any]:
    return {"ok": result.ok, "value": result.value, "error": result.error}


def _key_reused() -> Refusal:
    return Refusal(422, "That Idempotency-Key was used for a different request. Use a new one.")
