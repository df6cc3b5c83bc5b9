"""A folder with a pack of each edition of many domains, made in parallel and resumably."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple

from envgen.blueprint.model import edition_name
from envgen.blueprint.parse import MAX_BYTES
from envgen.domains import Domain
from envgen.editions.making import read_original
from envgen.errors import EnvgenError
from envgen.files import has_hash, read_text
from envgen.pack.building import Order, build_pack
from envgen.pack.manifest import MANIFEST, read_manifest
from envgen.parallel.apart import each_apart
from envgen.parallel.pool import settled_heap
from envgen.tasks.audit.generator import generator

HELD_OUT = "held_out"  # a folder deeper, where commands that are given the library do not look
_SLOW_IMPORTS = ("faker", "envgen.check.fuzz", "sqlalchemy.dialects.sqlite")


@dataclass(frozen=True)
class Job:
    domain: Domain
    source: str
    folder: Path
    order: Order

    @property
    def filename(self) -> str:
        return f"{self.domain.name}.py"

    def stamp(self) -> str:
        """A hash of everything that the pack follows from."""
        order = self.order
        settings = [order.recipe.model_dump(mode="json"), order.tasks, order.seed, order.scale]
        text = json.dumps([self.source, generator(), order.edition, *settings], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


class Made(NamedTuple):
    job: Job
    status: Literal["made", "kept", "failed"]
    tasks: int = 0
    error: str | None = None


def jobs_for(domains: Sequence[Domain], folder: Path, order: Order, editions: int = 1) -> list[Job]:
    """Every task of a held-out domain is in the test split, wherever its pack is taken."""
    if (folder / MANIFEST).exists() or folder.is_file():
        raise EnvgenError(f"{folder} is a pack or a file. Give -o a folder to put packs in.")
    testing = replace(order, recipe=order.recipe.model_copy(update={"test": 1.0}))
    jobs = []
    for domain in domains:
        home, own = (folder / HELD_OUT, testing) if domain.held_out else (folder, order)
        source = read_text(domain.path, MAX_BYTES)
        for number in range(editions):
            name = edition_name(domain.name, number)
            jobs.append(Job(domain, source, home / name, replace(own, edition=number)))
    return jobs


def build_library(jobs: Sequence[Job], workers: int) -> Iterator[Made]:
    """What became of each job. Edition 0 of every domain goes first, to prove it for the rest."""
    proved = set()
    for made in _each([job for job in jobs if not job.order.edition], workers):
        if made.status != "failed":
            proved.add(made.job.domain)
        yield made
    later = [
        replace(job, order=replace(job.order, proved=job.domain in proved))
        for job in jobs
        if job.order.edition
    ]
    yield from _each(later, workers)


def _each(jobs: Sequence[Job], workers: int) -> Iterator[Made]:
    """First those that were already done, then the rest as they end."""
    left = []
    for job in jobs:
        if (count := _finished(job)) is None:
            left.append(job)
        else:
            yield Made(job, "kept", count)
    with closing(each_apart(_build, map(_prepared, left), workers)) as results:
        for job, result in results:
            if isinstance(result, EnvgenError):
                yield Made(job, "failed", error=str(result))
            else:
                yield Made(job, "made", result)


def _prepared(job: Job) -> Job:
    """Does once, before its process is forked, what would be done again for every pack."""
    for module in _SLOW_IMPORTS:
        import_module(module)
    if job.order.proved:
        with suppress(EnvgenError):  # its process reports that
            read_original(job.source, job.filename)
    return job


def _finished(job: Job) -> int | None:
    """The number of tasks, if this very pack is there and whole."""
    try:
        manifest = read_manifest(job.folder)
        if manifest.get("library") == job.stamp() and all(
            has_hash(job.folder / name, digest) for name, digest in manifest["files"].items()
        ):
            return int(json.loads((job.folder / "quality.json").read_bytes())["tasks"])
    except (EnvgenError, OSError):
        pass  # building it either mends that or reports it
    return None


def _build(job: Job) -> int:
    written = ["blueprint"] if job.domain.model_written else []
    made_by = {"model_written": written, "library": job.stamp()}
    with settled_heap():
        built = build_pack(job.source, job.filename, job.folder, job.order, made_by)
    return int(built.quality["tasks"])
