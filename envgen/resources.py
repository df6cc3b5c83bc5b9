"""The built-in blueprints and recipes, in a wheel or in a checkout."""

from pathlib import Path


def bundled(folder: str) -> Path:
    package = Path(__file__).parent
    packaged = package / "bundled" / folder
    return packaged if packaged.is_dir() else package.parent / folder


def built_ins() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("blueprints").glob("*.py"))}
