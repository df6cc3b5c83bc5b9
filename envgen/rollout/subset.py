"""Writing a pack that has some of another's tasks."""

import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from envgen.errors import EnvgenError
from envgen.files import replacing, sha256
from envgen.grading.task import Task
from envgen.pack.manifest import MANIFEST
from envgen.pack.pack import Pack
from envgen.pack.writing import check_target, write_json, write_tasks
from envgen.rollout.hints import hinted
from envgen.rollout.store import Store
from envgen.runtime.stops import Stop
from envgen.tasks.audit.generator import generator
from envgen.tasks.audit.verify import redraft
from envgen.tasks.context import Context
from envgen.tasks.mix.generation import Generation
from envgen.tasks.mix.profile import profile
from envgen.tasks.mix.quality import quality
from envgen.tasks.mix.recipe import load_recipe
from envgen.tasks.requests.stats import RequestStats

DROPPED = "dropped.jsonl"
_RECOUNTED = ("tasks", "splits", "mix", "coverage", "blind_agent_score", "shortcuts")


def write_subset(
    pack: Pack,
    store: Store,
    folder: Path,
    kept: Mapping[str, int],
    dropped: Mapping[str, Mapping[str, Any]],
    report: Mapping[str, Any],
    force: bool,
) -> None:
    """`kept` gives each task's hint level. The world's files are copied as they are."""

    def tasks() -> Iterator[Task]:
        for id, level in kept.items():
            task = pack.task(id)
            yield (
                hinted(
                    task, level, pack._environment.fingerprint, pack._environment.program.language
                )
                if level
                else task
            )

    with replacing(folder) as draft:
        for name in pack._manifest["files"]:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(pack.path / name, draft / name)
        write_tasks(draft, (task.line() for task in tasks()))
        write_json(draft / "quality.json", _recounted(pack, tasks, len(kept)) | {"filter": report})
        reasons = "".join(json.dumps(dropped[t.id]) + "\n" for t in pack.tasks if t.id in dropped)
        (draft / DROPPED).write_text(reasons, "utf-8", newline="\n")
        written = {name: sha256(draft / name) for name in ("tasks.jsonl", "quality.json", DROPPED)}
        files = dict(sorted((pack._manifest["files"] | written).items()))
        origin = {"filtered_from": sha256(pack.path / MANIFEST), "files": files}
        write_json(draft / MANIFEST, pack._manifest | origin)
        store.copy(draft, [id for id, level in kept.items() if not level])
        check_target(folder, force)  # rollouts may have begun there meanwhile


def _recounted(pack: Pack, tasks: Callable[[], Iterable[Task]], count: int) -> dict[str, Any]:
    """The pack's `quality.json`, with what describes the tasks counted anew."""
    context = Context(pack._environment)
    generation = Generation(context, RequestStats(context), load_recipe(), count)
    old: dict[str, Any] = json.loads((pack.path / "quality.json").read_bytes())
    for task in tasks():
        try:
            generation.quota.tally.add(profile(redraft(context, task), task))
        except (Stop, LookupError) as error:
            if pack._manifest.get("generator") != generator():  # its mix stays that of its source
                splits = Counter(task.split for task in tasks())
                return old | {"tasks": count, "splits": {s: splits[s] for s in ("train", "test")}}
            raise EnvgenError(
                f"Task {task.id} is damaged ({error}). Run `envgen verify {pack.path}`."
            ) from None
    new = quality(generation, [])
    new["mix"]["caps_held"] = old.get("mix", {}).get("caps_held", True)
    return old | {key: new[key] for key in _RECOUNTED}
