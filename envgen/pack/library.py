"""A folder with a pack of each of many domains, made in parallel and resumably."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from envgen.blueprint.parse import MAX_BYTES
from envgen.domains import Domain
from envgen.errors import EnvgenError
from envgen.files import has_hash, read_text
from envgen.pack.building import Order, build_pack
from envgen.pack.manifest import MANIFEST, read_manifest
from envgen.parallel.apart import each_apart
from envgen.tasks.audit.generator import generator

HELD_OUT = "held_out"  # a folder deeper, where commands that are given the library do not look


@dataclass(frozen=True)
class Job:
    domain: Domain
    source: str
    folder: Path
    order: Order

    def stamp(self) -> str:
        """A hash of everything that the pack follows from."""
        order = self.order
        settings = [order.recipe.model_dump(mode="json"), order.tasks, order.seed, order.scale]
        text = json.dumps([self.source, generator(), *settings], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


class Made(NamedTuple):
    job: Job
    status: Literal["made", "kept", "failed"]
    tasks: int = 0
    error: str | None = None


def jobs_for(domains: Sequence[Domain], folder: Path, order: Order) -> list[Job]:
    """Every task of a held-out domain is in the test split, wherever its pack is taken."""
    if (folder / MANIFEST).exists() or folder.is_file():
        raise EnvgenError(f"{folder} is a pack or a file. Give -o a folder to put packs in.")
    testing = replace(order, recipe=order.recipe.model_copy(update={"test": 1.0}))
    jobs = []
    for domain in domains:
        home, own = (folder / HELD_OUT, testing) if domain.held_out else (folder, order)
        jobs.append(Job(domain, read_text(domain.path, MAX_BYTES), home / domain.name, own))
    return jobs


def build_library(jobs: Sequence[Job], workers: int) -> Iterator[Made]:
    """What became of each job: first those that were already done, then the rest as they end."""
    left = []
    for job in jobs:
        if (count := _finished(job)) is None:
            left.append(job)
        else:
            yield Made(job, "kept", count)
    with closing(each_apart(_build, left, workers)) as results:
        for job, result in results:
            if isinstance(result, EnvgenError):
                yield Made(job, "failed", error=str(result))
            else:
                yield Made(job, "made", result)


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
    built = build_pack(job.source, f"{job.domain.name}.py", job.folder, job.order, made_by)
    return int(built.quality["tasks"])
