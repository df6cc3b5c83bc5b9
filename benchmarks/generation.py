"""`envgen generate`, audit included: one worker, two, and large runs in two sizes of world."""

import tempfile
from pathlib import Path

from benchmarks.measure import Cost, against, generate, python

BASE = 10_000
WORKERS = 2


def _each(run: Cost, fixed: Cost, tasks: int) -> float:
    """Milliseconds of CPU for a task, without what a pack of one costs."""
    return (run.cpu - fixed.cpu) / (tasks - 1) * 1000


def _base(folder: Path, fixed: Cost) -> float:
    one, two = (generate("clinic", folder, BASE, "--workers", count) for count in (1, WORKERS))
    print(f"{BASE:,} clinic tasks, with {fixed.wall:.1f} s to check and write a pack:")
    for label, run in ("1 worker ", one), ("2 workers", two):
        each = _each(run, fixed, BASE)
        print(f"  {label} {run.wall:5.1f} s; {each:.1f} ms CPU a task; peak {run.mib:.0f} MiB")
    gain = one.wall / two.wall
    print(f"  2 workers {against(two.wall <= 66, 'about 60 s')}")
    print(f"  {gain:.2f} times as fast as 1 {against(gain >= 1.7, '1.7')}")
    verified = python("-m", "envgen", "verify", folder, "--workers", WORKERS)
    print(f"  verifying them {verified.wall:.0f} s; {verified.cpu / BASE * 1000:.1f} ms CPU a task")
    return _each(two, fixed, BASE)


def _large(folder: Path, tasks: int, scale: int, base: float) -> None:
    fixed = generate("clinic", folder, 1, "--scale", scale)
    run = generate("clinic", folder, tasks, "--scale", scale, "--workers", WORKERS)
    each, memory = _each(run, fixed, tasks), run.mib * (WORKERS + 1)
    print(f"{tasks:,} tasks, --scale {scale}, 2 workers: {run.wall:.0f} s, {fixed.wall:.1f} fixed")
    verdict = against(each <= 1.5 * base, "1.5")
    print(f"  {each:.1f} ms CPU a task; {each / base:.2f} times as much {verdict}")
    print(
        f"  the largest process peaks at {run.mib:.0f} MiB, so all three at no more than "
        f"{memory:.0f} {against(memory < 1024, '1 GiB')}"
    )


def main(tasks: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "pack")
        base = _base(folder, generate("clinic", folder, 1))
        for scale in (1, 10):
            _large(folder, tasks, scale, base)
