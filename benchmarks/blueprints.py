"""What a task costs in each domain, in retail, in a larger world, and in a model's blueprints."""

import tempfile
from pathlib import Path

from benchmarks.measure import NO_RETAIL, RETAIL_DATA, ROOT, against, generate
from envgen.domains import domains
from envgen.resources import built_ins

SAMPLE = 300


def _each(folder: Path, source: str, tasks: int, *options: object) -> tuple[float, float]:
    """The CPU of a pack of one task in seconds, and of each further task in milliseconds."""
    fixed = generate(source, folder, 1, "--workers", 1, *options).cpu
    whole = generate(source, folder, tasks, "--workers", 1, *options).cpu
    return fixed, (whole - fixed) / (tasks - 1) * 1000


def _compare(folder: Path) -> None:
    print(f"CPU for a pack of one task, and for each further task up to {SAMPLE}:")
    fixed, base = _each(folder, "clinic", SAMPLE)
    print(f"  {'clinic':18} {fixed:4.1f} s {base:5.1f} ms")
    cases: list[tuple[str, list[str], float]] = [("clinic", ["--scale", "10"], 1.5)]
    cases += [(name, [], 5) for name in built_ins() if name != "clinic"]
    cases += [(domain.name, [], 3) for domain in domains() if domain.model_written]
    cases += [(str(path), [], 3) for path in sorted((ROOT / "tests/data/written").glob("*.py"))]
    for source, options, target in [*cases, ("retail", [], 0)]:
        if source == "retail" and not RETAIL_DATA.is_dir():
            print(f"  retail: {NO_RETAIL}")
            continue
        fixed, each = _each(folder, source, SAMPLE, *options)
        verdict = against(each <= target * base, str(target)) if target else ""
        label = " ".join([Path(source).stem, *options])
        print(f"  {label:18} {fixed:4.1f} s {each:5.1f} ms; {each / base:.2f} times {verdict}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _compare(Path(scratch, "pack"))
