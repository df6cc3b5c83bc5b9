"""An export, from packs to a finished folder."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from envgen import __version__
from envgen.episode.options import Options
from envgen.errors import UsageError
from envgen.export.card import card
from envgen.export.folder import CARD, check_replaceable, write_manifest
from envgen.export.formats import FORMATS, Environments, Example
from envgen.export.limits import Lengths
from envgen.export.mix import held_out, interleaved, open_packs
from envgen.export.package import ADAPTERS, write_package
from envgen.export.portions import Portion, dealt, portions
from envgen.export.tables import Row, open_table
from envgen.export.transcripts import from_rollouts, from_solution
from envgen.files import replacing, sha256
from envgen.pack.manifest import MANIFEST, pack_folders
from envgen.pack.pack import Pack
from envgen.progress import bar


@dataclass(frozen=True)
class Order:
    packs: Sequence[Path]
    format: str
    reward: str
    origin: str
    flags: Mapping[str, Any]  # the options of an episode that were given
    recipe: str | None
    hold_out: Sequence[Path]
    context: int


def export(order: Order, folder: Path) -> dict[str, Any]:
    """Writes the export and returns its manifest. The same order gives the same bytes."""
    mix = portions(order.flags, order.recipe)
    hold_out = pack_folders(order.hold_out)
    packs = open_packs(pack_folders([*order.packs, *hold_out]))
    for pack in packs.values():
        if pack.path.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"Replacing {folder} would remove {pack.path}. Choose another -o.")
        if folder.resolve().is_relative_to(pack.path.resolve()):
            raise UsageError(f"{folder} is inside the pack {pack.path}. Choose another -o.")
    check_replaceable(folder)
    manifest: dict[str, Any] = {"envgen": __version__, "format": order.format}
    if order.format == "sft":
        manifest["from"] = order.origin
    if order.origin != "rollouts":
        manifest["options"] = [{"share": share, **asdict(options)} for share, options in mix]
    manifest["held_out"] = held_out(packs, hold_out)
    streams = {name: _examples(pack, order, mix) for name, pack in packs.items()}
    with replacing(folder) as draft:
        environments = Environments()
        manifest |= _write_rows(draft, order, packs, streams, manifest["held_out"], environments)
        if order.format in ADAPTERS:
            manifest["reward"] = order.reward
            write_package(draft, manifest, packs, environments)
        (draft / CARD).write_text(card(manifest, draft), "utf-8", newline="\n")
        manifest = write_manifest(draft, manifest)
        check_replaceable(folder)  # something may have been saved there meanwhile
    return manifest


def _examples(pack: Pack, order: Order, mix: Sequence[Portion]) -> Iterator[Example]:
    def wanted(options: Options) -> bool:
        return all(getattr(options, name) == value for name, value in order.flags.items())

    if order.origin == "rollouts":
        yield from from_rollouts(pack, wanted)
        return
    for task, options in dealt(pack.tasks, mix):
        if _is_played(order.format):
            yield from_solution(pack, task, options)
        else:
            episode = pack.start(task, **asdict(options))
            yield Example(task, options, episode.messages, episode.tools)


def _is_played(format: str) -> bool:
    """For a trainer that shows that each row can be passed, and how long it then is."""
    return format == "sft" or format in ADAPTERS


def _write_rows(
    folder: Path,
    order: Order,
    packs: Mapping[str, Pack],
    streams: Mapping[str, Iterator[Example]],
    held: Sequence[str],
    environments: Environments,
) -> dict[str, Any]:
    form, lengths = FORMATS[order.format], Lengths(order.context)
    rows = {name: Counter[str]() for name in packs}
    reworded = Counter[str]()
    models: set[str] = set()
    homes: dict[str, str] = {}
    repeated = 0
    tables: dict[str, Callable[[Row], object]] = {}
    total = sum(len(pack.tasks) for pack in packs.values())
    with ExitStack() as stack, bar("Exporting", total, "row") as advance:
        for name, example in interleaved(streams):
            advance(1)
            task = example.task
            if homes.setdefault(task.id, name) != name:
                repeated += 1
                continue
            split = "test" if task.split == "test" or name in held else "train"
            if split not in tables:  # `datasets` cannot open a file with no rows
                path = folder / form.file.format(split)
                path.parent.mkdir(exist_ok=True)
                tables[split] = stack.enter_context(open_table(path, form.columns))
            tables[split](form.row(name, environments.name(name, example.tools), example))
            if _is_played(order.format):
                lengths.add(example)
            rows[name][split] += 1
            reworded[name] += bool(task.original_prompt)
            models.add(example.model)
    return {
        "rows": _by_split(sum(rows.values(), Counter())),
        "repeated": repeated,
        **(lengths.found() if _is_played(order.format) else {}),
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
