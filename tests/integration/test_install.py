"""envgen as its users get it: from a wheel or a git URL, outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

from tests.integration.trainers.venvs import python_3_13

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, text=True, **options)


def test_a_wheel_and_a_git_url_give_the_same_verified_tasks(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    bin, files = tmp_path / "venv" / "bin", []
    for seed, source in enumerate([next(tmp_path.glob("*.whl")), f"git+{ROOT.as_uri()}"]):
        run(bin / "pip", "uninstall", "-qy", "envgen")
        run(bin / "pip", "install", "-q", "-c", ROOT / "constraints.txt", source)
        folder = tmp_path / f"run{seed}"
        folder.mkdir()
        options = {"cwd": folder, "env": os.environ | {"PYTHONHASHSEED": str(seed + 1)}}
        run(bin / "envgen", "generate", "clinic", "--tasks", 1000, **options)
        run(bin / "envgen", "verify", "generated/clinic", **options)
        files.append((folder / "generated/clinic/tasks.jsonl").read_bytes())
    assert files[0] == files[1]
    assert files[0].count(b"\n") == 1000
    listed = run(bin / "pip", "show", "-f", "envgen", capture_output=True).stdout
    tops = {line.split("/")[0].strip() for line in listed.split("Files:")[1].splitlines() if line}
    assert {top for top in tops if not top.startswith(("..", "envgen-"))} == {"envgen"}


def test_a_later_python_makes_the_same_tasks_and_verifies_them(tmp_path):
    run(python_3_13(), "-m", "venv", tmp_path / "venv")
    later = tmp_path / "venv" / "bin" / "python"
    run(later, "-m", "pip", "install", "-q", "-c", ROOT / "constraints.txt", ROOT)
    for python, out in (later, "later"), (sys.executable, "this"):
        run(python, "-m", "envgen", "generate", "clinic", "--tasks", 100, "-o", out, cwd=tmp_path)
    run(later, "-m", "envgen", "verify", "this", cwd=tmp_path)
    made = [(tmp_path / out / "tasks.jsonl").read_bytes() for out in ("later", "this")]
    assert made[0] == made[1]
