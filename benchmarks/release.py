"""What a task of the released clinic blueprint costs now, and what it cost in that release."""

import io
import subprocess
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.measure import ROOT, against, python

RELEASE = "a1c1979"
TASKS = 1000


def _each(clinic: Path, out: Path, code: Path) -> float:
    """Milliseconds of CPU for a task, without what a pack of one costs."""
    start = f"import sys; sys.path.insert(0, {str(code)!r}); from envgen.cli import main; main()"
    fixed, whole = (
        python("-c", start, "generate", clinic, "-o", out / code.name, "--workers", 1, "--tasks", n)
        for n in (1, TASKS)
    )
    return (whole.cpu - fixed.cpu) / (TASKS - 1) * 1000


def main() -> None:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        print(f"Skipped: this is not a clone that has {RELEASE}.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        old = Path(scratch, RELEASE)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(old, filter="data")
        measure = partial(_each, old / "blueprints/clinic.py", Path(scratch, "packs"))
        with ThreadPoolExecutor(2) as both:  # at once, so that load hits both alike
            then, now = both.map(measure, (old, ROOT))
    print(f"CPU for each of {TASKS:,} tasks: {then:.1f} ms at {RELEASE}, and {now:.1f} ms now")
    print(f"  {then / now:.2f} times as fast {against(then >= 1.5 * now, '1.5')}")
