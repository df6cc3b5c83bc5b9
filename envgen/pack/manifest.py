"""`pack.json`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from envgen.episode.handbook.handbook import ARTICLES, MAX_ARTICLES
from envgen.errors import EnvgenError
from envgen.files import read_text

FORMAT = 2
MANIFEST = "pack.json"
RUNS = "runs.sqlite"
DEFAULT_FOLDER = Path("generated")
_FIELDS = {"name": str, "seed": int, "scale": int, "world": str, "files": dict}
ESSENTIAL = ("blueprint.py", "world.sqlite", "tasks.jsonl")


def pack_folders(given: Iterable[Path]) -> list[Path]:
    """Each path is a pack, or a folder of packs. One that is being written has a hidden name."""
    found = {}
    for path in given:
        inside = [] if (path / MANIFEST).exists() else sorted(path.glob(f"[!.]*/{MANIFEST}"))
        for folder in [manifest.parent for manifest in inside] or [path]:
            found[folder.resolve()] = folder
    return list(found.values())


def articles_of(manifest: dict[str, Any], folder: Path) -> int:
    """The size of the pack's handbook. The recipes of older packs do not give one."""
    recipe = manifest.get("recipe")
    size = recipe.get("articles", ARTICLES) if isinstance(recipe, dict) else ARTICLES
    if type(size) is not int or not 0 <= size <= MAX_ARTICLES:
        raise EnvgenError(
            f'{folder / MANIFEST} is damaged: "articles" must be from 0 to {MAX_ARTICLES:,}.'
        )
    return size


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.is_file():
        why = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        near = [*sorted(folder.glob(f"*/{MANIFEST}")), DEFAULT_FOLDER / folder.stem / MANIFEST]
        other = next((found.parent for found in near if found.is_file()), None)
        hint = f"Did you mean {other}?" if other else "Make one with `envgen generate`."
        raise EnvgenError(f"{folder} is not a pack: {why}. {hint}")
    try:
        manifest = json.loads(read_text(path, 1_000_000))
    except (ValueError, RecursionError) as error:
        raise EnvgenError(f"{path} is damaged: {error}.") from None
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if type(version) is not int or version < 1:
        raise EnvgenError(f"{path} is damaged, or is not envgen's: it gives no format.")
    if version > FORMAT:
        raise EnvgenError(
            f"{folder} has format {version}, which is newer than this envgen reads ({FORMAT}). "
            "Upgrade envgen."
        )
    for name, kind in _FIELDS.items():
        if type(manifest.get(name)) is not kind:
            raise EnvgenError(
                f'{path} is damaged: "{name}" is missing or is not a {kind.__name__}.'
            )
    for name in [*ESSENTIAL, *manifest["files"]]:
        outside = Path(name).is_absolute() or ".." in Path(name).parts
        if name not in manifest["files"] or outside or not name.isprintable():
            raise EnvgenError(f"{path} is damaged: its entry for {name} is missing or wrong.")
    return dict(manifest)
