"""Writes a pack's `service/` folder, which runs where envgen is not installed."""

import json
import re
import shutil
from importlib.metadata import requires
from pathlib import Path

from envgen import errors, runtime
from envgen.emit import support
from envgen.emit.models import models_source
from envgen.emit.server import part_servers, server_source
from envgen.emit.spelling import Spelling
from envgen.engine.schemas import tool_schema
from envgen.engine.state import World
from envgen.episode.environment import Environment

_NEEDS = ("fastmcp", "pydantic", "sqlmodel")
_OWN_IMPORT = re.compile(r"^( *from )envgen(?:\.emit\.support)?\b", re.MULTILINE)


def emit_service(world: World, folder: Path) -> None:
    """Adds `service/` to the pack in `folder`, which has its `world.sqlite` already."""
    program, target = world.program, folder / "service"
    spelling = Spelling(program)
    tools = [tool_schema(tool, program) for tool in program.tools.values()]
    needs = [line for line in requires("envgen") or () if line.startswith(_NEEDS)]
    files = {
        "models.py": models_source(spelling),
        "server.py": server_source(spelling, world),
        **part_servers(spelling),
        "policy.md": Environment(world).policy,
        "tools.json": json.dumps(tools, indent=1, ensure_ascii=False) + "\n",
        "requirements.txt": "\n".join(needs) + "\n",
        **{f"support/{name}": text for name, text in _support().items()},
    }
    (target / "support/runtime").mkdir(parents=True)
    for name, text in files.items():
        (target / name).write_text(text, "utf-8", newline="\n")
    shutil.copyfile(folder / "world.sqlite", target / "world.sqlite")


def _support() -> dict[str, str]:
    paths = {"errors.py": Path(errors.__file__)}
    paths |= {path.name: path for path in Path(support.__file__).parent.glob("*.py")}
    paths |= {f"runtime/{path.name}": path for path in Path(runtime.__file__).parent.glob("*.py")}
    return {
        name: _OWN_IMPORT.sub(r"\1support", path.read_text("utf-8")) for name, path in paths.items()
    }
