"""Writes a pack's `service/` folder, which runs where envgen is not installed."""

import json
import re
import shutil
from importlib.metadata import requires
from pathlib import Path

from envgen import engine, errors
from envgen.blueprint import vocabulary
from envgen.emit import support
from envgen.emit.models import models_source
from envgen.emit.server import part_servers, server_source
from envgen.emit.spelling import Spelling
from envgen.engine.schemas import tool_schema
from envgen.engine.state import World
from envgen.episode.environment import Environment

# The engine's modules that know nothing of its storage. The service gets copies, so that the two
# cannot differ on arithmetic, text or arguments. Their imports of `run` and `values` find the
# service's own modules of those names.
_SHARED = ("built_ins", "guards", "ids", "members", "scalars")
_TABLES = ("CLASS_METHODS", "METHODS", "MUTATORS", "PROPERTIES")
_NEEDS = ("fastmcp", "pydantic", "sqlmodel")
_OWN_IMPORT = re.compile(
    r"^( *from )envgen(?:\.engine|\.emit\.support|\.blueprint)?\b", re.MULTILINE
)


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
    (target / "support").mkdir(parents=True)
    for name, text in files.items():
        (target / name).write_text(text, "utf-8", newline="\n")
    shutil.copyfile(folder / "world.sqlite", target / "world.sqlite")


def _support() -> dict[str, str]:
    paths = [Path(engine.__file__).with_name(f"{name}.py") for name in _SHARED]
    paths += [Path(errors.__file__), *Path(support.__file__).parent.glob("*.py")]
    files = {path.name: _OWN_IMPORT.sub(r"\1support", path.read_text("utf-8")) for path in paths}
    lines = ['"""The attributes that tools may use on anything but a row or a record."""', ""]
    for name in _TABLES:
        table = getattr(vocabulary, name)
        names = (
            {k: sorted(v) for k, v in table.items()} if isinstance(table, dict) else sorted(table)
        )
        lines.append(f"{name} = {json.dumps(names, indent=4)}")
    return files | {"vocabulary.py": "\n".join(lines) + "\n"}
