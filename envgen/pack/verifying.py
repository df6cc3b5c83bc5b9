"""Verifying a whole pack."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from envgen.episode.environment import Environment
from envgen.errors import EnvgenError
from envgen.grading.task import Task
from envgen.pack.pack import Pack
from envgen.parallel.pool import Workers, pool
from envgen.progress import bar
from envgen.runtime.integrity import check_world
from envgen.runtime.stops import Stop
from envgen.tasks.audit.generator import generator
from envgen.tasks.audit.variants import Verdict
from envgen.tasks.audit.verify import verify_task
from envgen.tasks.context import Context

_CHUNK = 25
_LISTED = 1000


class _Result(NamedTuple):
    id: str
    user: str
    split: str
    verdict: Verdict


def _verify(derive: bool, context: Context, tasks: Sequence[Task]) -> list[_Result]:
    return [_Result(t.id, t.user, t.split, verify_task(context, t, derive)) for t in tasks]


def verify_pack(folder: Path, workers: Workers = 1) -> dict[str, Any]:
    pack = Pack(folder)
    pack._check(pack._manifest["files"])
    environment, count = pack._environment, len(pack.tasks)
    if Environment(environment.world).fingerprint != environment.fingerprint:
        raise EnvgenError(
            f"The pack {folder} is damaged: its world is not the one that its tasks were made for."
        )
    try:
        check_world(environment.untouched)
    except Stop as stop:
        raise EnvgenError(f"The pack {folder} is damaged: {stop}.") from None
    chunks = (pack.tasks[start : start + _CHUNK] for start in range(0, count, _CHUNK))
    derive = pack._manifest.get("generator") == generator()
    played: Counter[str] = Counter()
    failures, splits, ids = [], dict[str, str](), set()
    with (
        pool(
            partial(_verify, derive), Context(environment), workers, small=count <= 2 * _CHUNK
        ) as run,
        bar("Verifying", count) as advance,
    ):
        for id, user, split, (variants, fault) in chain.from_iterable(run(chunks)):
            played.update(variants)
            if id in ids:
                fault = fault or "it is in the pack twice"
            if splits.setdefault(user, split) != split or split not in ("train", "test"):
                fault = fault or f"its user {user} is not in just one of train and test"
            ids.add(id)
            if fault:
                failures.append({"task": id, "fault": fault})
            advance(1)
    return {
        "ok": not failures,
        "tasks": count,
        "derived": derive,
        "failed": len(failures),
        "failures": failures[:_LISTED],
        "variants": dict(played.most_common()),
    }
