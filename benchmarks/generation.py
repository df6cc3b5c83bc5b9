"""`envgen generate`, audit included: a large run, two workers, a larger world, every built-in."""

import tempfile
from pathlib import Path

from benchmarks.measure import NO_RETAIL, RETAIL_DATA, against, generate, python
from envgen.resources import built_ins

BASE, SAMPLE = 1000, 300


def _each(folder: Path, source: str, tasks: int, *options: object) -> tuple[float, float]:
    """The CPU of a pack of one task in seconds, and of each further task in milliseconds."""
    fixed = generate(source, folder, 1, "--workers", 1, *options).cpu
    whole = generate(source, folder, tasks, "--workers", 1, *options).cpu
    return fixed, (whole - fixed) / (tasks - 1) * 1000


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


def _others(folder: Path) -> None:
    print(f"CPU for a pack of one task, and for each further task up to {SAMPLE}:")
    fixed, base = _each(folder, "clinic", SAMPLE)
    print(f"  {'clinic':18} {fixed:4.1f} s {base:5.1f} ms")
    cases: list[tuple[str, list[str], float]] = [("clinic", ["--scale", "10"], 1.5)]
    cases += [(name, [], 5) for name in built_ins() if name != "clinic"]
    for source, options, target in [*cases, ("retail", [], 0)]:
        if source == "retail" and not RETAIL_DATA.is_dir():
            print(f"  retail: {NO_RETAIL}")
            continue
        fixed, each = _each(folder, source, SAMPLE, *options)
        verdict = against(each <= target * base, str(target)) if target else ""
        label = " ".join([source, *options])
        print(f"  {label:18} {fixed:4.1f} s {each:5.1f} ms; {each / base:.2f} times {verdict}")


def main(tasks: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _clinic(Path(scratch, "pack"), tasks)
        _others(Path(scratch, "pack"))
