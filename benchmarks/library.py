"""`envgen library --editions N`: many environments of 100 tasks from one command."""

import json
import math
import tempfile
from pathlib import Path

from benchmarks.measure import python
from envgen.domains import domains

TASKS = 100


def main(environments: int) -> None:
    """Takes the fewest editions that give so many, and then the fewest domains."""
    names = [domain.name for domain in domains()]
    editions = math.ceil(environments / len(names))
    names = names[: math.ceil(environments / editions)]
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "envgen", "library", *names, "-o", folder]
        command += ["--editions", str(editions), "--tasks", str(TASKS)]
        made, kept = python(*command), python(*command)
        reports = list(Path(folder).rglob("quality.json"))
        tasks = sum(json.loads(path.read_bytes())["tasks"] for path in reports)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*")) / 2**20
    count = len(reports)
    print(f"{count:,} environments ({len(names)} domains, {editions} editions), {tasks:,} tasks:")
    print(f"  {made.wall:.0f} s; {made.cpu / count:.1f} s of CPU and {size / count:.1f} MiB each")
    print(f"  the largest process peaks at {made.mib:.0f} MiB")
    print(f"  the same command again, which keeps them all: {kept.wall:.1f} s")
