"""What a server knows of its packs without opening them: their names, hashes and task ids."""

import os
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from envgen.errors import UsageError
from envgen.pack.manifest import ESSENTIAL, MANIFEST, pack_folders, read_manifest
from envgen.pack.pack import Pack
from envgen.pack.tasks import task_ids
from envgen.progress import bar

Stamps = tuple[tuple[int, int, int] | None, ...]

_PACK_BITS = 16  # of a key in the index; the rest are from the hash of a task's id
MOST_PACKS = 2**_PACK_BITS


@dataclass(frozen=True)
class Listed:
    path: Path
    identity: tuple[str, ...]
    stamps: Stamps  # from before anything was read
    tasks: int

    def matches(self, manifest: dict[str, Any]) -> bool:
        return _identity(manifest) == self.identity


def _identity(manifest: dict[str, Any]) -> tuple[str, ...]:
    """The hashes of the world, the blueprint and the tasks."""
    return manifest["world"], manifest["files"]["blueprint.py"], manifest["files"]["tasks.jsonl"]


def stamps(folder: Path) -> Stamps:
    """Changes whenever a file that a pack is opened from does."""

    def stamp(name: str) -> tuple[int, int, int] | None:
        try:
            found = os.stat(f"{folder}/{name}")  # noqa: PTH116
        except OSError:
            return None
        return found.st_ino, found.st_size, found.st_ctime_ns

    return tuple(map(stamp, (MANIFEST, *ESSENTIAL)))


class Listing:
    """Packs that share a name, such as two seeds of a blueprint, go by their folders' names."""

    def __init__(self, given: Sequence[Path]) -> None:
        folders = pack_folders(given)
        if len(folders) > MOST_PACKS:
            raise UsageError(f"A server holds at most {MOST_PACKS:,} packs. Run several.")
        found: list[tuple[str, Listed]] = []
        keys: list[int] = []
        with bar("Listing packs", len(folders), "pack") as advance:
            for number, folder in enumerate(folders):
                stamped, manifest = stamps(folder), read_manifest(folder)
                try:
                    ids = task_ids(folder / "tasks.jsonl")
                except (OSError, ValueError):
                    ids = [task.id for task in Pack(folder).tasks]  # which says what is wrong
                keys += (_key(id_) | number for id_ in ids)
                listed = Listed(folder, _identity(manifest), stamped, len(ids))
                found.append((manifest["name"], listed))
                advance(1)
        # At eight bytes a task, in one object, it stays shared among forked workers.
        self._index = array("q", sorted(keys))
        uses = Counter(name for name, _ in found)
        self.packs: dict[str, Listed] = {}
        for own, listed in found:
            name = own if uses[own] == 1 else listed.path.resolve().name
            if name in self.packs:
                raise UsageError(
                    f'{self.packs[name].path} and {listed.path} would both be served as "{name}". '
                    "Rename a folder."
                )
            self.packs[name] = listed
        self._names = list(self.packs)

    def holders(self, task: str) -> Iterator[str]:
        """The packs that have a task, in the order given."""
        key = _key(task)
        first, end = (bisect_left(self._index, bound) for bound in (key, key + MOST_PACKS))
        return (self._names[entry - key] for entry in self._index[first:end])

    def fingerprints(self) -> dict[str, str]:
        return {name: " ".join(listed.identity[:2]) for name, listed in self.packs.items()}


def _key(task: str) -> int:
    return hash(task) >> _PACK_BITS << _PACK_BITS
