"""Writing a pack, all at once or not at all."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, TextIO

from envgen import __version__
from envgen.episode.environment import Environment
from envgen.errors import EnvgenError
from envgen.files import replacing, sha256
from envgen.graph.ontology import ontology_json
from envgen.graph.tools import ToolGraph
from envgen.pack.database import write_world
from envgen.pack.manifest import FORMAT, MANIFEST, RUNS, read_manifest
from envgen.tasks.audit.generator import generator

# What commands and the service leave in a pack, and can make again.
_DERIVED = ("__pycache__", "report.html", ".DS_Store")


def check_target(folder: Path, force: bool) -> None:
    """Refuses to replace anything but a plain pack, unless forced."""
    if folder.exists() and not folder.is_dir():
        raise EnvgenError(f"{folder} is a file. Give -o a folder.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise EnvgenError(
            f"{folder} holds the current folder, and cannot be replaced. Give -o a folder of its "
            "own."
        )
    if force or not folder.exists() or not any(folder.iterdir()):
        return
    way_out = "Choose another folder with -o, or pass --force to replace it."
    try:
        files = read_manifest(folder)["files"]
    except EnvgenError:
        raise EnvgenError(
            f"{folder} exists, and is not a pack that this envgen can read. {way_out}"
        ) from None
    if (folder / RUNS).exists():
        raise EnvgenError(f"{folder} holds rollouts ({RUNS}), which would be lost. {way_out}")
    known = {MANIFEST, *_DERIVED, *(Path(name).parts[0] for name in files if name)}
    if others := sorted(path.name for path in folder.iterdir() if path.name not in known):
        raise EnvgenError(
            f"{folder} holds {others[0]}, which is not part of the pack and would be lost. "
            f"{way_out}"
        )


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8", newline="\n")


def open_tasks(folder: Path) -> TextIO:
    return (folder / "tasks.jsonl").open("w", encoding="utf-8", newline="\n")


def write_tasks(folder: Path, lines: Iterable[str]) -> None:
    with open_tasks(folder) as file:
        file.writelines(lines)


@contextmanager
def writing(
    folder: Path, environment: Environment, settings: Mapping[str, Any], force: bool = False
) -> Iterator[Path]:
    """Yields a draft with the world's files. The caller adds tasks, quality and the service.

    `settings` go into the manifest: `scale`, `recipe`, and whatever else says how it was made.
    """
    check_target(folder, force)
    program, edition = environment.program, environment.program.service.edition.number
    with replacing(folder) as draft:
        (draft / "blueprint.py").write_text(program.blueprint.source, "utf-8", newline="\n")
        (draft / "policy.md").write_text(environment.policy, "utf-8", newline="\n")
        write_world(environment.world, draft / "world.sqlite")
        write_json(draft / "tools.json", environment.tools)
        write_json(draft / "ontology.json", ontology_json(program.blueprint))
        write_json(draft / "graph.json", ToolGraph(program).to_json())
        yield draft
        paths = sorted(path for path in draft.rglob("*") if path.is_file())
        manifest = {
            **settings,
            "format": FORMAT,
            "name": program.service.pack_name,
            **({"edition": edition} if edition else {}),
            "seed": environment.world.seed,
            "world": environment.fingerprint,
            "versions": {"envgen": __version__, "faker": version("faker")},
            "generator": generator(),
            "files": {path.relative_to(draft).as_posix(): sha256(path) for path in paths},
        }
        write_json(draft / MANIFEST, {"format": FORMAT} | manifest)
        check_target(folder, force)  # rollouts may have begun meanwhile
