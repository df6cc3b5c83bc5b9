"""An export, from packs to a finished folder."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from envgen import __version__
from envgen.errors import UsageError
from envgen.export.card import card
from envgen.export.folder import CARD, check_replaceable, write_manifest
from envgen.export.formats import FORMATS, Example, Format
from envgen.export.mix import interleaved, open_packs
from envgen.export.package import ADAPTERS, write_package
from envgen.export.tables import Row, open_table
from envgen.export.transcripts import from_rollouts, from_solutions
from envgen.files import replacing, sha256
from envgen.pack.manifest import MANIFEST
from envgen.pack.pack import Pack
from envgen.progress import bar


def export(
    paths: Sequence[Path], format_name: str, folder: Path, reward: str, origin: str
) -> dict[str, Any]:
    """Writes the export and returns its manifest. The same packs give the same bytes."""
    packs = open_packs(paths)
    for pack in packs.values():
        if pack.path.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"Replacing {folder} would remove {pack.path}. Choose another -o.")
        if folder.resolve().is_relative_to(pack.path.resolve()):
            raise UsageError(f"{folder} is inside the pack {pack.path}. Choose another -o.")
    check_replaceable(folder)
    manifest: dict[str, Any] = {"envgen": __version__, "format": format_name}
    examples = _openings
    if format_name == "sft":
        manifest["from"] = origin
        examples = from_rollouts if origin == "rollouts" else from_solutions
    with replacing(folder) as draft:
        if format_name in ADAPTERS:
            manifest["reward"] = reward
            write_package(draft, format_name, packs, reward)
        manifest |= _write_rows(draft, FORMATS[format_name], packs, examples)
        (draft / CARD).write_text(card(manifest, draft), "utf-8", newline="\n")
        manifest = write_manifest(draft, manifest)
        check_replaceable(folder)  # something may have been saved there meanwhile
    return manifest


def _openings(pack: Pack) -> Iterator[Example]:
    return (Example(task, pack.start(task).messages) for task in pack.tasks)


def _write_rows(
    folder: Path,
    form: Format,
    packs: Mapping[str, Pack],
    examples: Callable[[Pack], Iterator[Example]],
) -> dict[str, Any]:
    tools = {name: pack.start().tools for name, pack in packs.items()}
    rows = {name: Counter[str]() for name in packs}
    reworded = Counter[str]()
    models: set[str] = set()
    homes: dict[str, str] = {}
    repeated = 0
    tables: dict[str, Callable[[Row], object]] = {}
    total = sum(len(pack.tasks) for pack in packs.values())
    with ExitStack() as stack, bar("Exporting", total, "row") as advance:
        for name, example in interleaved({name: examples(pack) for name, pack in packs.items()}):
            advance(1)
            task = example.task
            if homes.setdefault(task.id, name) != name:
                repeated += 1
                continue
            split = "test" if task.split == "test" else "train"
            if split not in tables:  # `datasets` cannot open a file with no rows
                path = folder / form.file.format(split)
                tables[split] = stack.enter_context(open_table(path, form.columns))
            tables[split](form.row(name, tools[name], example))
            rows[name][split] += 1
            reworded[name] += bool(task.original_prompt)
            models.add(example.model)
    return {
        "rows": _by_split(sum(rows.values(), Counter())),
        "repeated": repeated,
        "models": sorted(models - {""}),
        "packs": {
            name: {
                "rows": _by_split(rows[name]),
                "reworded": reworded[name],
                "sha256": sha256(pack.path / MANIFEST),
                "manifest": pack._manifest,
            }
            for name, pack in packs.items()
        },
    }


def _by_split(counts: Counter[str]) -> dict[str, int]:
    return {split: counts[split] for split in ("train", "test")}
