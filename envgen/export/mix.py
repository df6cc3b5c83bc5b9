"""The packs of one export, and their tasks as one stream."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, zip_longest
from pathlib import Path
from typing import TypeVar

from envgen.errors import EnvgenError, UsageError
from envgen.pack.pack import Pack

T = TypeVar("T")


def open_packs(paths: Sequence[Path]) -> dict[str, Pack]:
    """The packs by a name that is unique in the mix, and safe as a folder's."""
    packs: dict[str, Pack] = {}
    for path in paths:
        pack = Pack(path)
        if not pack.tasks:
            raise EnvgenError(f"{path} has no tasks to export.")
        stem = re.sub(r"[^a-z0-9_-]", "_", pack.name.lower()) or "pack"
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        packs[next(name for name in names if name not in packs)] = pack
    return packs


def held_out(packs: Mapping[str, Pack], paths: Sequence[Path]) -> list[str]:
    """The names of the packs at `paths`. No other pack may be of the same service."""
    places = {path.resolve() for path in paths}
    held = {name: pack for name, pack in packs.items() if pack.path.resolve() in places}
    for name, other in packs.items():
        for pack in held.values():
            if name not in held and _service(other) == _service(pack):
                raise UsageError(
                    f"{pack.path} would not be held out: {other.path} is the same service, "
                    f"{_service(pack)}. Give both to --hold-out, or leave one out."
                )
    return list(held)


def _service(pack: Pack) -> str:
    return pack._environment.program.service.name


def interleaved(streams: Mapping[str, Iterable[T]]) -> Iterator[tuple[str, T]]:
    """One from each pack in turn, so that a file's first rows are a sample of the whole mix."""
    for items in zip_longest(*streams.values()):
        for name, item in zip(streams, items, strict=True):
            if item is not None:
                yield name, item
