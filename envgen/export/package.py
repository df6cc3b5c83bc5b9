"""A trainer's adapter as an installable package, with the packs that it needs served.

The files in `adapters/` are copied and never imported, so envgen needs no trainer, and no
trainer needs envgen.
"""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from envgen import __version__
from envgen.errors import EnvgenError
from envgen.export.formats import Environments
from envgen.pack.manifest import MANIFEST
from envgen.pack.pack import Pack
from envgen.resources import bundled

_SOURCES = Path(__file__).parent / "adapters"
_GYM = "resources_servers/envgen"
_GYM_AGENT = "responses_api_agents/envgen_agent"


@dataclass(frozen=True)
class Adapter:
    requires: str
    names: tuple[str, ...] = ()
    """What the package itself offers."""
    files: Mapping[str, Path] = field(default_factory=dict)
    reserved: tuple[str, ...] = ()
    """Tool names that the trainer uses for something else."""
    python: str = ">=3.11"


ADAPTERS = {
    "trl": Adapter(
        "trl>=1.20,<1.21",  # the conversation loop takes the place of a private method
        ("dataset", "environment_factory", "limits"),
        {
            "train.py": bundled("recipes") / "trainers/trl_grpo.py",
            "envgen_trl/trainer.py": _SOURCES / "trl_trainer.py",
        },
    ),
    "verl": Adapter(
        "verl>=0.9.1,<0.10",
        files={
            "verl_grpo.yaml": bundled("recipes") / "trainers/verl_grpo.yaml",
            "agent_loop.yaml": _SOURCES / "verl_loop.yaml",
            "envgen_verl/manager.py": _SOURCES / "verl_manager.py",
        },
        python=">=3.11,<3.13",
    ),
    "verifiers": Adapter("verifiers>=0.4,<0.5", ("EnvgenEnv", "EnvgenHarness", "EnvgenTaskset")),
    "openenv": Adapter("openenv>=0.10,<0.11", ("app",)),
    "inspect": Adapter("inspect-ai>=0.3.298,<0.4", files={"task.py": _SOURCES / "inspect_task.py"}),
    "nemo-gym": Adapter(
        "nemo-gym>=0.7,<0.8",
        files={
            f"{_GYM}/app.py": _SOURCES / "nemo_gym_app.py",
            f"{_GYM}/requirements.txt": _SOURCES / "nemo_gym.txt",
            f"{_GYM_AGENT}/app.py": _SOURCES / "nemo_gym_agent.py",
            f"{_GYM_AGENT}/requirements.txt": _SOURCES / "nemo_gym.txt",
        },
        reserved=("seed_session", "close_session", "verify", "aggregate_metrics"),
        python=">=3.13.14",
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
requires-python = "{adapter.python}"
classifiers = ["Private :: Do Not Upload"]
dependencies = ["{adapter.requires}"]

[tool.hatch.build]
ignore-vcs = true  # a .gitignore further up must not drop the tasks
packages = ["{package}"]
"""


def write_package(
    folder: Path, manifest: dict[str, Any], packs: Mapping[str, Pack], environments: Environments
) -> None:
    trainer = manifest["format"]
    adapter, stem = ADAPTERS[trainer], trainer.replace("-", "_")
    package = f"envgen_{stem}"
    settings = {key: manifest[key] for key in ("reward", "options", "limits")}
    settings["packs"] = {}
    for name, pack in packs.items():
        lists = environments.by_pack.get(name, {})
        names = {tool["function"]["name"] for tools in lists.values() for tool in tools}
        if taken := sorted(names.intersection(adapter.reserved)):
            raise EnvgenError(
                f"{trainer} keeps the name {taken[0]} for itself. Rename that "
                f"tool in the blueprint of {pack.path}, and generate the pack again."
            )
        settings["packs"][name] = {"task": pack.tasks[0].id, "environments": lists}
        pack._check(pack._manifest["files"])
        for file in [MANIFEST, *pack._manifest["files"]]:
            _copy(pack.path / file, folder / "packs" / name / file)
    for shared in "stepping.py", "client.py":
        _copy(_SOURCES / shared, folder / package / shared)
    _copy(_SOURCES / f"{stem}.py", folder / package / "adapter.py")
    for target, source in adapter.files.items():
        _copy(source, folder / target)
    offered = f"from .adapter import {', '.join(adapter.names)}\n\n"
    offered += f"__all__ = {json.dumps(adapter.names)}\n"
    texts = {
        f"{package}/__init__.py": offered if adapter.names else "",
        f"{package}/settings.json": json.dumps(settings, indent=1),
        "pyproject.toml": _PYPROJECT.format(
            trainer=trainer, package=package, version=__version__, adapter=adapter
        ),
    }
    if trainer == "verl":
        texts["sizes.yaml"] = yaml.safe_dump(_verl_sizes(manifest["rows"], manifest["limits"]))
    if trainer == "nemo-gym":
        config = yaml.safe_load((_SOURCES / "nemo_gym.yaml").read_bytes())
        agent = config["envgen_agent"]["responses_api_agents"]["envgen_agent"]
        agent["max_steps"] = manifest["limits"]["turns"]
        texts[f"{_GYM}/configs/envgen.yaml"] = yaml.safe_dump(config, sort_keys=False)
    for target, text in texts.items():
        (folder / target).parent.mkdir(exist_ok=True)
        (folder / target).write_text(text, "utf-8", newline="\n")


def _verl_sizes(rows: Mapping[str, int], limits: Mapping[str, int]) -> dict[str, Any]:
    """verl drops a batch that is not full, and fails if that leaves none or a file is missing."""
    batch = min(64, 2 ** (max(rows["train"], 1).bit_length() - 1))
    return {
        "data": {
            "train_files": "train.parquet",
            "val_files": "test.parquet" if rows["test"] else "train.parquet",
            "train_batch_size": batch,
            "max_prompt_length": limits["prompt"],
            "max_response_length": limits["response"],
        },
        "actor_rollout_ref": {
            "actor": {
                "ppo_mini_batch_size": min(32, batch),
                "ppo_max_token_len_per_gpu": limits["total"],
            },
            "rollout": {
                "max_model_len": limits["total"],
                "multi_turn": {"max_assistant_turns": limits["turns"]},
            },
        },
        "trainer": {"val_before_train": bool(rows["test"])},
    }


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
