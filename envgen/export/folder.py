"""The manifest of an export's folder, which is how a later export knows what it may replace."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from envgen.errors import EnvgenError
from envgen.files import has_hash, sha256

MANIFEST = "export.json"
CARD = "README.md"


def write_manifest(folder: Path, manifest: dict[str, Any]) -> dict[str, Any]:
    manifest = manifest | {
        "files": {name: sha256(folder / name) for name in sorted(_files(folder))}
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    return manifest


def check_replaceable(folder: Path) -> None:
    """Raises if the folder holds anything that exporting again would not bring back."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise EnvgenError(f"{folder} is a file. Give -o a folder.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise EnvgenError(f"Cannot replace {folder} from inside it. Give -o a folder of its own.")
    written = _written(folder)
    for name in _files(folder):
        if name == MANIFEST and written:
            continue
        if name not in written or not has_hash(folder / name, written[name]):
            what = "has been changed" if name in written else "is not part of an export"
            raise EnvgenError(
                f"{folder / name} {what}, and would be lost. Move it, or choose another -o."
            )


def _written(folder: Path) -> dict[str, str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return dict(manifest["files"]) if "envgen" in manifest else {}
    except (OSError, ValueError, TypeError, KeyError):
        return {}


def _files(folder: Path) -> Iterator[str]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if (path.is_symlink() or not path.is_dir()) and "__pycache__" not in name.parts:
            yield name.as_posix()
