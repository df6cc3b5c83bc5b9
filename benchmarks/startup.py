"""How long the command takes to start, and a pack of 100,000 tasks to open and to stream.

That pack is not generated: it is 200 generated tasks, repeated under fresh ids.
"""

import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import Cost, against, generate, python
from envgen.files import sha256

TASKS, ROUNDS = 100_000, 3
HEAVY = {"faker", "fastmcp", "hypothesis", "networkx", "openai", "pydantic", "ray", "sqlmodel"}
_LIGHT = f"""
import sys, envgen, envgen.cli
envgen.cli.main(["--help"], standalone_mode=False)
sys.exit(str(heavy) if (heavy := {HEAVY} & set(sys.modules)) else 0)
"""


def _inflate(folder: Path) -> None:
    path, manifest = folder / "tasks.jsonl", json.loads((folder / "pack.json").read_bytes())
    rests = [line.partition(b'",')[2] for line in path.read_bytes().splitlines(keepends=True)]
    with path.open("wb") as file:
        for number, rest in enumerate(islice(cycle(rests), TASKS)):
            file.write(b'{"id":"%020x",%s' % (number, rest))
    manifest["files"]["tasks.jsonl"] = sha256(path)
    (folder / "pack.json").write_text(json.dumps(manifest))


def _median(*arguments: object) -> Cost:
    return sorted(python(*arguments) for _ in range(ROUNDS))[ROUNDS // 2]


def _show(label: str, cost: Cost, note: str = "") -> None:
    memory = f"at most {cost.mib:.0f} MiB"
    print(f"  {label:34} {cost.wall:6.2f} s ({cost.cpu:.2f} CPU), {memory} {note}")


def main() -> None:
    python("-c", _LIGHT)
    print("A fresh process; the first three import nothing heavy:")
    _show("Python alone", _median("-c", "pass"))
    _show("import envgen", _median("-c", "import envgen"))
    _show("envgen --help", _median("-m", "envgen", "--help"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "clinic")
        generate("clinic", folder, 200)
        load = ["-c", "import sys, envgen; envgen.load(sys.argv[1]).tasks[-1]", folder]
        _show("open 200 tasks", _median(*load))
        _inflate(folder)
        cost, size = _median(*load), (folder / "tasks.jsonl").stat().st_size / 2**20
        _show(f"open {TASKS:,} tasks ({size:.0f} MiB)", cost, against(cost.wall < 1.5, "about 1 s"))
        export = ["export", folder, "--format", "jsonl", "-o", Path(scratch, "out")]
        _show("export them as jsonl", python("-m", "envgen", *export))
