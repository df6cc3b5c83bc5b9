"""Writes gallery.md from the catalogue and a small pack of each domain.

`python docs/write_gallery.py [FOLDER]`. The packs are kept in FOLDER, so a second run makes only
those of new or changed domains.
"""

import json
import sys
import textwrap
from itertools import groupby
from pathlib import Path

from envgen.domains import Domain, domains
from envgen.episode.options import Options
from envgen.export.transcripts import from_solution
from envgen.grading.task import Task
from envgen.pack.building import Order
from envgen.pack.library import build_library, jobs_for
from envgen.pack.pack import Pack
from envgen.parallel.pool import cores
from envgen.tasks.mix.recipe import load_recipe

PAGE = Path(__file__).with_name("gallery.md")
_TASKS = 40
_PROBLEMS = {"choice", "investigation", "plan", "duty", "troubleshoot"}
_CALLS = 10  # a sample is about this long
_INTRODUCTION = """# Gallery

Every domain of [the library](library.md), with one generated task played as a
[spoken conversation](spoken.md). The agent is the task's own solution, put into words without a
model, and the tools' results are left out. `python docs/write_gallery.py` writes the page, so do
not edit it.

| mark | |
|---|---|
| model-written | a model designed it from the description, through `envgen generate --describe` |
| held out | `envgen library` keeps it for testing |
| near a benchmark | training on it may spoil that benchmark as a test |
"""


def index(every: list[Domain]) -> str:
    rows = [
        f"| {d.sector} | [`{d.name}`](#{d.name}) | {'yes' if d.customer_service else 'no'} | "
        f"{', '.join(d.marks)} |"
        for d in every
    ]
    return "\n".join(["| sector | domain | customer service | |", "|---|---|---|---|", *rows, ""])


def conversation(pack: Pack) -> str:
    def appeal(task: Task) -> tuple[bool, bool, int]:
        calls = len(task.solution)
        shows = bool(_PROBLEMS & set(task.tags)) and calls <= 2 * _CALLS
        return not shows, len(task.requests) > 2, abs(calls - _CALLS)

    lines = []
    for message in from_solution(pack, min(pack.tasks, key=appeal), Options(spoken=True)).messages:
        for call in (made["function"] for made in message.get("tool_calls", [])):
            given = (
                f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in call["arguments"].items()
            )
            lines += _wrapped("", f"> {call['name']}({', '.join(given)})")
        if message["role"] in ("user", "assistant") and message["content"]:
            lines += _wrapped(
                "User:" if message["role"] == "user" else "Agent:", message["content"]
            )
    return "\n".join(lines)


def _wrapped(speaker: str, text: str) -> list[str]:
    """Indented so far that no line can close the block."""
    return textwrap.wrap(text, 110, initial_indent=f"{speaker:7}", subsequent_indent=" " * 7)


def gallery(folder: Path) -> str:
    every = domains()
    jobs = jobs_for(every, folder, Order(load_recipe(), _TASKS))
    if failed := [
        f"{m.job.domain.name}: {m.error}" for m in build_library(jobs, cores()) if m.error
    ]:
        sys.exit("\n".join(failed))
    parts = [_INTRODUCTION, index(every)]
    for sector, members in groupby(jobs, lambda job: job.domain.sector):
        parts.append(f"## Sector: {sector}\n")
        for job in members:
            domain = job.domain
            marks = f" Marks: {', '.join(domain.marks)}." if domain.marks else ""
            parts.append(f"### `{domain.name}`\n\n{domain.description}{marks}\n")
            parts.append(f"```text\n{conversation(Pack(job.folder))}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    packs = Path(sys.argv[1]) if sys.argv[1:] else PAGE.parents[1] / "generated" / "_gallery"
    PAGE.write_text(gallery(packs), "utf-8", newline="\n")
