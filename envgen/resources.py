"""The built-in blueprints and recipes, in a wheel or in a checkout."""

from pathlib import Path


def bundled(folder: str) -> Path:
    package = Path(__file__).parent
    packaged = package / "bundled" / folder
    return packaged if packaged.is_dir() else package.parent / folder


def built_ins() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("blueprints").glob("*.py"))}


def shipped() -> dict[str, Path]:
    """Every blueprint that goes by its name: the built-ins, then the library's."""
    library = sorted(bundled("blueprints").glob("library/*/*.py"))
    return built_ins() | {path.stem: path for path in library}
