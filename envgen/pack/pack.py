"""An opened pack."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path

from envgen.blueprint.parse import MAX_BYTES, parse
from envgen.engine.program import Program
from envgen.episode.environment import Environment
from envgen.episode.episode import Episode
from envgen.episode.options import PLAIN, Options
from envgen.errors import EnvgenError
from envgen.files import has_hash, read_text
from envgen.grading.task import Task
from envgen.pack.database import read_world
from envgen.pack.manifest import articles_of, read_manifest
from envgen.pack.tasks import Tasks
from envgen.tasks.requests.grounds import with_grounds

_PLAIN = astuple(PLAIN)


class Pack:
    """A world and its tasks. `envgen.load` opens one."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._manifest = manifest = read_manifest(self.path)
        self.name: str = manifest["name"]
        self._check(["blueprint.py", "world.sqlite"])
        source = self.path / "blueprint.py"
        program = Program(parse(read_text(source, MAX_BYTES), str(source)))
        try:
            self._tasks = Tasks(self.path / "tasks.jsonl", program)
        except OSError as error:
            raise self._damaged("tasks.jsonl", f"cannot be read ({error.strerror})") from None
        if self._tasks.sha256 != manifest["files"]["tasks.jsonl"]:
            self._check(["tasks.jsonl"])
        world = read_world(program, manifest["seed"], self.path / "world.sqlite")
        self._environment = Environment(world, manifest["format"], articles_of(manifest, self.path))
        self._environment.fingerprint = manifest["world"]

    @property
    def tasks(self) -> Sequence[Task]:
        """The tasks, read from disk as they are asked for."""
        return self._tasks

    def task(self, id: str) -> Task:
        task = self._tasks.find(id)
        if task is None:
            raise EnvgenError(
                f'The pack {self.name} has no task "{str(id)[:80]}". Its ids are in tasks.jsonl.'
            )
        return task

    def start(
        self,
        task: Task | str | None = None,
        dialogue: bool = False,
        noise: float = 0,
        seed: int = 0,
        search: bool = False,
        spoken: bool = False,
        handbook: bool = False,
    ) -> Episode:
        """A fresh episode of a task, given as itself or by its id. With none there is no user.

        With `dialogue` a scripted user brings the task turn by turn. `noise`, from 0 to 1, makes
        tools and user less reliable, and `seed` varies both. With `search` tools must be found.
        With `spoken` the user listens, and the agent must tell them the truth in words.
        With `handbook` the policy is in articles that the agent must search for.
        """
        found = self.task(task) if isinstance(task, str) else task
        given = dialogue, noise, seed, search, spoken, handbook
        if spoken and found:
            found = with_grounds(self._environment, found)
        return Episode(self._environment, found, PLAIN if given == _PLAIN else Options(*given))

    def _check(self, names: Iterable[str]) -> None:
        for name in names:
            try:
                if not has_hash(self.path / name, self._manifest["files"][name]):
                    raise self._damaged(name)
            except OSError as error:
                raise self._damaged(name, f"cannot be read ({error.strerror})") from None

    def _damaged(self, name: str, how: str = "has changed since it was written") -> EnvgenError:
        return EnvgenError(
            f"The pack {self.path} is damaged: {name} {how}. Restore it, or generate the pack "
            "again."
        )
