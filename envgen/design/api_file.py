"""The text of an API file as data: JSON, JSON Lines or YAML 1.2."""

import json
import re
import warnings
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError

from envgen.errors import EnvgenError, UsageError
from envgen.files import read_text

MOST_BYTES = 100_000_000
MOST_CONTAINERS = 5_000_000  # each takes 3 bytes to write, and over 60 to hold
MOST_YAML_BYTES = 50_000_000
MOST_YAML_ENTRIES = 2_000_000
_BETWEEN = re.compile(r"\s*")


class _TooLong(Exception):
    """YAML that is past its limit."""


class _Constructor(SafeConstructor):
    """YAML as OpenAPI means it: keys and `2026-01-31` are strings."""

    entries = 0

    def flatten_mapping(self, node: Any) -> None:
        super().flatten_mapping(node)
        self.entries += len(node.value)  # a merge copies all that it names
        if self.entries > MOST_YAML_ENTRIES:
            raise _TooLong
        for key, _ in node.value:
            if not isinstance(key.value, str):
                raise ValueError(f"the key in line {key.start_mark.line + 1} is not text")
            key.tag = "tag:yaml.org,2002:str"
        # Of two equal keys the last counts, as it does in JSON.
        node.value = list({key.value: (key, value) for key, value in node.value}.values())


for _tag in ("timestamp", "value"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_tag}", SafeConstructor.construct_yaml_str)


def read_documents(path: Path) -> list[Any]:
    """Each of the values that follow one another in the file."""
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".sql"):
        raise UsageError(
            f"{path} is neither an API nor a database. Give a SQLite file, or a folder with one "
            "CSV, JSON or xlsx file for each table."
        )
    text = read_text(path, MOST_BYTES)
    if text.count("{") + text.count("[") > MOST_CONTAINERS:
        raise EnvgenError(
            f"{path} has more objects and lists than the limit of {MOST_CONTAINERS:,}."
        )
    faults: list[Exception] = []
    looks_like_json = re.match(r"\s*[\[{]", text)
    # On a large JSON file, YAML would take minutes to find the same fault.
    for read in (_json,) if looks_like_json and len(text) > 2_000_000 else (_json, _yaml):
        try:
            return read(text)
        except (RecursionError, MaxDepthExceededError):
            raise EnvgenError(f"{path} is nested too deeply.") from None
        except _TooLong:
            raise EnvgenError(
                f"{path} is past the limit for YAML, of {MOST_YAML_BYTES:,} characters and "
                f"{MOST_YAML_ENTRIES:,} lines or values, with its aliases spelt out. Give it "
                "as JSON."
            ) from None
        except (YAMLError, ValueError, TypeError, KeyError, AssertionError) as error:
            faults.append(error)
    said = " ".join(str(faults[0 if looks_like_json else -1]).split())[:300]
    said = said.replace('in "<unicode string>",', "at")
    raise EnvgenError(f"{path} is neither JSON nor YAML: {said}")


def _json(text: str) -> list[Any]:
    decoder, documents, at = json.JSONDecoder(strict=False), [], 0
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        document, at = decoder.raw_decode(text, gap.end())
        documents.append(document)
        if not isinstance(document, dict | list):
            raise json.JSONDecodeError("Expecting an object or a list", text, gap.end())
    return documents


def _yaml(text: str) -> list[Any]:
    if len(text) > MOST_YAML_BYTES or text.count("\n") + text.count(",") > MOST_YAML_ENTRIES:
        raise _TooLong
    yaml = YAML(typ="safe", pure=True)  # the parser in C knows only YAML 1.1
    yaml.Constructor, yaml.max_depth = _Constructor, 150
    with warnings.catch_warnings(action="ignore"):  # about anchors that are used again
        documents = [document for document in yaml.load_all(text) if document is not None]
    if _size(documents, {}) > MOST_YAML_ENTRIES:
        raise _TooLong
    return documents


def _size(value: Any, known: dict[int, int]) -> int:
    """How many values it would hold as JSON. Aliases of aliases grow exponentially."""
    if isinstance(value, dict | list | tuple) and id(value) not in known:
        parts = value.values() if isinstance(value, dict) else value
        known[id(value)] = 1 + sum(_size(part, known) for part in parts)
    return known.get(id(value), 1)
