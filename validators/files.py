"""Each file on its own: its hash and its JSON Schema."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

from validators.findings import Finding

SCHEMAS = Path(__file__).with_name("schemas")
DOCUMENTS = ("pack", "tools", "ontology", "graph", "quality")
REQUIRED = (
    "blueprint.py", "world.sqlite", "policy.md", "tools.json", "ontology.json", "graph.json",
    "tasks.jsonl", "quality.json", "service/models.py", "service/server.py",
)  # fmt: skip


@cache
def _validator(name: str) -> Draft202012Validator:
    return Draft202012Validator(json.loads((SCHEMAS / f"{name}.json").read_bytes()))


def _fits(schema: str, where: str, text: bytes) -> Iterator[Finding]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        yield Finding("schema", where, f"This is not JSON: {error}.")
        return
    for fault in _validator(schema).iter_errors(value):
        yield Finding("schema", where, f"{fault.json_path}: {fault.message[:200]}")


def check_schemas(folder: Path) -> Iterator[Finding]:
    for name in ("pack.json", *REQUIRED):
        if not (folder / name).is_file():
            yield Finding("files", name, "This file is missing.")
    for name in DOCUMENTS:
        if (path := folder / f"{name}.json").is_file():
            yield from _fits(name, path.name, path.read_bytes())
    if (path := folder / "tasks.jsonl").is_file():
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                yield from _fits("task", f"{path.name}:{number}", line)


def check_hashes(folder: Path) -> Iterator[Finding]:
    listed: dict[str, Any] = json.loads((folder / "pack.json").read_bytes())["files"]
    for name in dict.fromkeys([*REQUIRED, *listed]):
        if name not in listed:
            yield Finding("hashes", name, "pack.json has no hash for this file.")
        elif not (folder / name).is_file():
            yield Finding("hashes", name, "pack.json lists this file, and it is missing.")
        elif listed[name] not in _hashes(folder / name):
            yield Finding("hashes", name, "This file differs from its hash in pack.json.")


def _hashes(path: Path) -> set[str]:
    """As the file is, and with either kind of line end, since git may have changed those."""
    digests = [hashlib.sha256() for _ in range(3)]
    with path.open("rb") as file:
        for line in file:
            unix = line if path.suffix == ".sqlite" else line.replace(b"\r\n", b"\n")
            for digest, form in zip(
                digests, (line, unix, unix.replace(b"\n", b"\r\n")), strict=True
            ):
                digest.update(form)
    return {digest.hexdigest() for digest in digests}
