"""The packs that a server hosts, by name."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakValueDictionary

from envgen.episode.episode import Episode
from envgen.errors import UsageError, suggest
from envgen.grading.task import Task
from envgen.host.record import Origin
from envgen.host.wire import Refusal
from envgen.pack.pack import Pack
from envgen.progress import bar


class Catalog:
    """Packs that share a name, such as two seeds of a blueprint, go by their folders' names."""

    def __init__(self, folders: Sequence[Path]) -> None:
        loaded = []
        distinct = {folder.resolve(): folder for folder in folders}
        with bar("Opening packs", len(distinct), "pack") as advance:
            for folder in distinct.values():
                loaded.append(Pack(folder))
                advance(1)
        uses = Counter(pack.name for pack in loaded)
        self.packs: dict[str, Pack] = {}
        for pack in loaded:
            name = pack.name if uses[pack.name] == 1 else pack.path.resolve().name
            if name in self.packs:
                raise UsageError(
                    f'{self.packs[name].path} and {pack.path} would both be served as "{name}". '
                    "Rename a folder."
                )
            self.packs[name] = pack
        # A task weighs more than an episode, so all the episodes of one share a copy.
        self._in_use: WeakValueDictionary[tuple[str, str], Task] = WeakValueDictionary()

    def pack(self, name: str) -> Pack:
        if name not in self.packs:
            raise Refusal(404, f'There is no pack "{name[:80]}". {suggest(name, self.packs)}')
        return self.packs[name]

    def locate(self, task: str | None, pack: str | None) -> str:
        """The name of the pack in which to start an episode."""
        if pack is not None:
            self.pack(pack)
        names = self.packs if pack is None else [pack]
        if task is None and len(names) > 1:
            raise Refusal(422, 'Give a "task", or for an episode without one, a "pack".')
        for name in names:
            if task is None or self.has_task(name, task):
                return name
        raise Refusal(404, f'There is no task "{str(task)[:80]}". /packs/NAME/tasks lists them.')

    def has_task(self, pack: str, task: str) -> bool:
        return (pack, task) in self._in_use or self.packs[pack]._tasks.find(task) is not None

    def fingerprints(self) -> dict[str, str]:
        return {
            name: f"{pack._manifest['world']} {pack._manifest['files']['blueprint.py']}"
            for name, pack in self.packs.items()
        }

    def start(self, origin: Origin) -> Episode:
        pack, task = self.packs[origin.pack], None
        if origin.task is not None:
            key = (origin.pack, origin.task)
            task = self._in_use[key] = self._in_use.get(key) or pack.task(origin.task)
        try:
            return pack.start(task, **json.loads(origin.options))
        except UsageError as error:
            raise Refusal(422, str(error)) from error
