"""The packs that a worker has open, and its watch on their files."""

import json
import time
from collections import OrderedDict, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

from envgen.episode.episode import Episode
from envgen.errors import EnvgenError, UsageError, suggest
from envgen.grading.task import Task
from envgen.host.health import Health
from envgen.host.listing import Listing, stamps
from envgen.host.record import Origin
from envgen.host.wire import Refusal
from envgen.pack.manifest import read_manifest
from envgen.pack.pack import Pack

_OPEN_AT_ONCE = 4  # so few packs are opened before the workers are forked, which then share them
_REST_SECONDS = 10  # before a pack that would not open is tried again, unless its files change
_WATCHED = 50  # packs at each look


class Catalog:
    """A pack is opened when it is used. It stays open while it is recent, or has an episode."""

    def __init__(self, listing: Listing, most_open: int, health: Health) -> None:
        self.listing, self._most_open, self._health = listing, most_open, health
        self._open: WeakValueDictionary[str, Pack] = WeakValueDictionary()
        self._recent: OrderedDict[str, Pack] = OrderedDict()
        self._stamps = {name: listed.stamps for name, listed in listing.packs.items()}
        self._resting_until: dict[str, float] = {}
        self._turns = deque(listing.packs)
        # A task weighs more than an episode, so all the episodes of one share a copy.
        self._in_use: WeakValueDictionary[tuple[str, str], Task] = WeakValueDictionary()
        if len(listing.packs) <= min(_OPEN_AT_ONCE, most_open):
            for name, listed in listing.packs.items():
                self._open[name] = self._recent[name] = Pack(listed.path)

    @property
    def open_count(self) -> int:
        return len(self._open)

    def pack(self, name: str) -> Pack:
        self._known(name)
        self._look(name)
        pack = self._open.get(name)
        if pack is None:
            fault = self._health.fault(_subject(name))
            if fault and time.monotonic() < self._resting_until[name]:
                raise Refusal(503, fault)
            pack = self._read(name)
        self._recent[name] = pack
        self._recent.move_to_end(name)
        if len(self._recent) > self._most_open:
            self._recent.popitem(last=False)
        return pack

    def locate(self, task: str | None, pack: str | None) -> str:
        """The name of the pack in which to start an episode."""
        if pack is not None:
            self._known(pack)
        if task is None and pack is None and len(self.listing.packs) > 1:
            raise Refusal(422, 'Give a "task", or for an episode without one, a "pack".')
        for name in self.listing.packs if task is None else self.listing.holders(task):
            if pack in (None, name):
                return name
        raise Refusal(404, f'There is no task "{str(task)[:80]}". /packs/NAME/tasks lists them.')

    def tasks(self, name: str, rows: range) -> list[Task]:
        pack = self.pack(name)
        with self._reading(name):
            return pack._tasks[rows.start : rows.stop]

    def start(self, origin: Origin) -> tuple[Pack, Episode]:
        """Whoever keeps the episode keeps the pack too, so that it is not opened a second time."""
        pack, task = self.pack(origin.pack), None
        if origin.task is not None:
            key = (origin.pack, origin.task)
            with self._reading(origin.pack):
                task = self._in_use.get(key) or pack.task(origin.task)
                if task.id != origin.task:
                    raise EnvgenError("Its tasks.jsonl has been written over.")
            self._in_use[key] = task
        try:
            return pack, pack.start(task, **json.loads(origin.options))
        except UsageError as error:
            raise Refusal(422, str(error)) from error

    def watch(self) -> None:
        """Looks at the next few packs' files, and reads at most one pack."""
        for _ in range(min(_WATCHED, len(self._turns))):
            self._turns.rotate(-1)
            if self._look(self._turns[-1]):
                return

    def _look(self, name: str) -> bool:
        """Whether the files have changed. If so they are read, to see if it is the same pack."""
        now = stamps(self.listing.packs[name].path)
        if now == self._stamps[name]:
            return False
        self._stamps[name] = now
        with suppress(Refusal):
            pack = self._read(name)
            if name in self._recent:
                self._recent[name] = pack
        return True

    def _read(self, name: str) -> Pack:
        listed = self.listing.packs[name]
        with self._reading(name):
            # The manifest first, since that is quick; and again, since it may just have changed.
            pack = Pack(listed.path) if listed.matches(read_manifest(listed.path)) else None
            if pack is None or not listed.matches(pack._manifest):
                raise EnvgenError(f"{listed.path} holds another pack now.")
        self._health.mend(_subject(name))
        self._open[name] = pack
        return pack

    @contextmanager
    def _reading(self, name: str) -> Iterator[None]:
        try:
            yield
        except (EnvgenError, OSError) as error:
            self._resting_until[name] = time.monotonic() + _REST_SECONDS
            # The cause could quote a task's expected outcome.
            what = "is damaged or has changed on disk. Restore it, or restart the server"
            raise Refusal(503, self._health.fail(_subject(name), what, str(error))) from None

    def _known(self, name: str) -> None:
        if name not in self.listing.packs:
            known = self.listing.packs
            raise Refusal(404, f'There is no pack "{name[:80]}". {suggest(name, known)}')


def _subject(name: str) -> str:
    return f'The pack "{name[:80]}"'
