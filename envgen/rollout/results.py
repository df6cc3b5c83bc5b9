"""Scores from one pack or several, with the groups of tasks that figures are given for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from envgen.errors import UsageError
from envgen.grading.task import Task
from envgen.pack.manifest import pack_folders
from envgen.pack.pack import Pack
from envgen.rollout.record import Score

Group = tuple[str, str]  # "pack", "request", "rule", "tag" or "difficulty", and a name
_DIFFICULTY_STEP = 5


def open_packs(given: Sequence[Path]) -> list[Pack]:
    """Each path is a pack, or a folder of packs."""
    return [Pack(folder) for folder in pack_folders(given)]


def labels(packs: Sequence[Pack]) -> list[str]:
    """A pack goes by its name, and packs that share a name go by their paths."""
    uses = Counter(pack.name for pack in packs)
    return [pack.name if uses[pack.name] == 1 else pack.path.as_posix() for pack in packs]


def chosen(packs: Sequence[Pack], split: str | None, limit: int | None) -> list[list[str]]:
    """The ids of each pack's first `limit` tasks of the split."""
    if split is None:
        return [[p.tasks[at].id for at in range(len(p.tasks))[:limit]] for p in packs]
    found = [[task.id for task in pack.tasks if task.split == split][:limit] for pack in packs]
    if not any(found):
        where = packs[0].path if len(packs) == 1 else "these packs"
        raise UsageError(f'No task of {where} is in the split "{split}". Leave the split out.')
    return found


def declined_rules(task: Task) -> set[str]:
    return {rule for group in task.expected["declined"] for rule in group}


@dataclass
class Results:
    """Here a task is known as PACK/ID. So are requests and rules, if there are `several` packs."""

    several: bool = False
    scores: list[Score] = field(default_factory=list)
    groups: dict[Group, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, label: str, pack: Pack, scores: Iterable[Score]) -> "Results":
        scores, prefix = list(scores), f"{label}/" if self.several else ""
        self.scores += (score._replace(task=f"{label}/{score.task}") for score in scores)
        for id in dict.fromkeys(score.task for score in scores if score.reward is not None):
            task, key = pack.task(id), f"{label}/{id}"
            low = int(task.difficulty.get("score", 0) // _DIFFICULTY_STEP) * _DIFFICULTY_STEP
            for group in {
                ("pack", label),
                *(("request", prefix + name) for name in task.requests),
                *(("rule", prefix + rule) for rule in declined_rules(task)),
                *(("tag", tag) for tag in task.tags),
                ("difficulty", f"{low}-{low + _DIFFICULTY_STEP}"),
            }:
                self.groups[group].append(key)
        return self

    def by(self, kind: str) -> dict[str, list[str]]:
        """The scored tasks of each group of a kind."""
        names = sorted(name for of, name in self.groups if of == kind)
        if kind == "difficulty":
            names.sort(key=lambda name: int(name.partition("-")[0]))
        return {name: self.groups[kind, name] for name in names}
