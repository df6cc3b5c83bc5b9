"""All the checks, in order. Each stage runs only on what the earlier ones have found sound."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

import envgen
from validators.consistency import check_tasks, check_tools, check_world
from validators.contents import Contents, Json
from validators.conversations import check_spoken
from validators.episodes import check_mutations, check_solution
from validators.files import check_hashes, check_schemas
from validators.findings import Finding
from validators.handbook import Handbook
from validators.mutations import is_donor

_DONORS = 200


class Report(NamedTuple):
    findings: list[Finding]
    counts: dict[str, int]


def validate(folder: Path, service: bool = True) -> Report:
    counts: Counter[str] = Counter()
    if not (folder / "pack.json").is_file():
        return Report([Finding("files", "pack.json", "It is missing, so this is no pack.")], counts)
    try:
        return Report(list(_findings(folder, service, counts)), counts)
    except OSError as error:
        return Report([Finding("files", str(error.filename), f"{error.strerror}.")], counts)


def _findings(folder: Path, service: bool, counts: Counter[str]) -> Iterator[Finding]:
    if found := list(check_schemas(folder)) or list(check_hashes(folder)):
        yield from found
        return
    pack = Contents(folder)
    if found := [*check_world(pack), *check_tools(pack)]:
        yield from found
        return
    found = list(check_tasks(pack))
    yield from found
    unfit = {finding.where for finding in found if finding.check == "task"}
    try:
        loaded = envgen.load(folder)
    except envgen.EnvgenError as error:
        yield Finding("load", "pack.json", str(error))
        return
    if [tool["function"] for tool in loaded.start().tools] != list(pack.tools.values()):
        yield Finding("tools", "tools.json", "These are not the tools that an episode has.")
        return
    handbook = Handbook(pack, loaded)
    yield from handbook.check()

    def tasks(stage: str) -> Iterator[Json]:
        every = tqdm(pack.tasks(), stage, len(loaded.tasks), leave=False, disable=None, delay=1)
        return (task for task in every if task["id"] not in unfit)

    donors = list(islice(filter(is_donor, tasks("reading")), _DONORS))
    for task in tasks("episodes"):
        counts["tasks"] += 1
        try:
            found = list(check_solution(pack, loaded, task))
            found += [] if found else [*check_spoken(loaded, task), *handbook.check_task(task)]
            sound = all(f.check in ("grounding", "spoken", "handbook") for f in found)
            yield from chain(
                found, check_mutations(pack, loaded, task, donors, counts) if sound else ()
            )
        except envgen.EnvgenError as error:
            unfit.add(task["id"])
            yield Finding("load", task["id"], str(error))
    if service:
        from validators.service import check_service

        yield from check_service(pack, loaded, tasks("service"))
