"""`envgen generate`, audit included: one worker, two, and a large run."""

import tempfile
from pathlib import Path

from benchmarks.measure import against, generate, python

BASE = 1000


def _clinic(folder: Path, tasks: int) -> None:
    fixed = generate("clinic", folder, 1)
    one, two = (generate("clinic", folder, BASE, "--workers", count) for count in (1, 2))
    base = (one.cpu - fixed.cpu) / (BASE - 1) * 1000
    print(
        f"{BASE:,} clinic tasks, with {fixed.wall:.1f} s to check the blueprint and write a pack:"
    )
    print(f"  1 worker  {one.wall:5.1f} s; {base:.1f} ms CPU a task; peak {one.mib:.0f} MiB")
    gain = (one.wall - fixed.wall) / (two.wall - fixed.wall)
    print(
        f"  2 workers {two.wall:5.1f} s; {one.wall / two.wall:.2f} times as fast, and {gain:.2f} "
        f"without the fixed part {against(gain >= 1.7, '1.7')}"
    )
    verified = python("-m", "envgen", "verify", folder, "--workers", 1)
    print(f"  verifying them: {verified.cpu / BASE * 1000:.1f} ms CPU a task")

    large = generate("clinic", folder, tasks, "--workers", 2)
    each, pace = (large.cpu - fixed.cpu) / (tasks - 1) * 1000, large.wall / tasks * 10_000
    print(f"{tasks:,} clinic tasks, 2 workers:")
    print(f"  {large.wall:.0f} s {against(pace <= 70, 'about 60 s for 10,000')}")
    print(
        f"  {each:.1f} ms CPU a task; {each / base:.2f} times {against(each <= 1.5 * base, '1.5')}"
    )
    print(f"  the largest process peaks at {large.mib:.0f} MiB")


def main(tasks: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _clinic(Path(scratch, "pack"), tasks)
