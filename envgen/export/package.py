"""A trainer's adapter as an installable package, with the packs that it needs served.

The files in `adapters/` are copied and never imported, so envgen needs no trainer, and no
trainer needs envgen.
"""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from envgen import __version__
from envgen.errors import EnvgenError
from envgen.pack.manifest import MANIFEST
from envgen.pack.pack import Pack
from envgen.resources import bundled

_SOURCES = Path(__file__).parent / "adapters"
_GYM = "resources_servers/envgen"


@dataclass(frozen=True)
class Adapter:
    requires: str
    names: tuple[str, ...] = ()
    """What the package itself offers."""
    files: Mapping[str, Path] = field(default_factory=dict)
    reserved: tuple[str, ...] = ()
    """Tool names that the trainer uses for something else."""


ADAPTERS = {
    "trl": Adapter(
        "trl>=1.20,<2",
        ("dataset", "environment_factory"),
        {"train.py": bundled("recipes") / "trainers/trl_grpo.py"},
    ),
    "verl": Adapter(
        "verl>=0.9.1,<0.10",
        files={
            "verl_grpo.yaml": bundled("recipes") / "trainers/verl_grpo.yaml",
            "agent_loop.yaml": _SOURCES / "verl_loop.yaml",
        },
    ),
    "verifiers": Adapter("verifiers>=0.4,<0.5", ("EnvgenHarness", "EnvgenTaskset")),
    "openenv": Adapter("openenv>=0.10,<0.11", ("app",)),
    "nemo-gym": Adapter(
        "nemo-gym>=0.7,<0.8",
        files={
            f"{_GYM}/app.py": _SOURCES / "nemo_gym_app.py",
            f"{_GYM}/configs/envgen.yaml": _SOURCES / "nemo_gym.yaml",
            f"{_GYM}/requirements.txt": _SOURCES / "nemo_gym.txt",
        },
        reserved=("seed_session", "close_session", "verify", "aggregate_metrics"),
    ),
}

_PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "envgen-{trainer}"
version = "{version}"
description = "Tasks from envgen for {trainer}. Their episodes run on `envgen serve`."
requires-python = ">=3.11"
classifiers = ["Private :: Do Not Upload"]
dependencies = ["{requires}"]

[tool.hatch.build]
ignore-vcs = true  # a .gitignore further up must not drop the tasks
packages = ["{package}"]
"""


def write_package(folder: Path, trainer: str, packs: Mapping[str, Pack], reward: str) -> None:
    adapter, stem = ADAPTERS[trainer], trainer.replace("-", "_")
    package = f"envgen_{stem}"
    settings = {}
    for name, pack in packs.items():
        tools = pack.start().tools
        if taken := [t for t in tools if t["function"]["name"] in adapter.reserved]:
            raise EnvgenError(
                f"{trainer} keeps the name {taken[0]['function']['name']} for itself. Rename that "
                f"tool in the blueprint of {pack.path}, and generate the pack again."
            )
        settings[name] = {"task": pack.tasks[0].id, "tools": tools}
        pack._check(pack._manifest["files"])
        for file in [MANIFEST, *pack._manifest["files"]]:
            _copy(pack.path / file, folder / "packs" / name / file)
    _copy(_SOURCES / "client.py", folder / package / "client.py")
    _copy(_SOURCES / f"{stem}.py", folder / package / "adapter.py")
    for target, source in adapter.files.items():
        _copy(source, folder / target)
    offered = f"from .adapter import {', '.join(adapter.names)}\n\n"
    offered += f"__all__ = {json.dumps(adapter.names)}\n"
    texts = {
        f"{package}/__init__.py": offered if adapter.names else "",
        f"{package}/settings.json": json.dumps({"reward": reward, "packs": settings}, indent=1),
        "pyproject.toml": _PYPROJECT.format(
            trainer=trainer, package=package, version=__version__, requires=adapter.requires
        ),
    }
    for target, text in texts.items():
        (folder / target).write_text(text, "utf-8", newline="\n")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
