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

from envgen.errors import EnvgenError
from envgen.files import read_text

MOST_BYTES = 100_000_000
MOST_CONTAINERS = 5_000_000  # each takes 3 bytes to write, and over 60 to hold
MOST_YAML_BYTES = 50_000_000
MOST_YAML_ENTRIES = 2_000_000
_BETWEEN = re.compile(r"\s*")


class _Constructor(SafeConstructor):
    """YAML as OpenAPI means it: keys and `2026-01-31` are strings."""

    entries = 0

    def flatten_mapping(self, node: Any) -> None:
        super().flatten_mapping(node)
        self.entries += len(node.value)  # merges of merges grow exponentially
        if self.entries > MOST_YAML_ENTRIES:
            raise ValueError(f"it has more entries than the limit of {MOST_YAML_ENTRIES:,}")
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
    text = read_text(path, MOST_BYTES)
    if text.count("{") + text.count("[") > MOST_CONTAINERS:
        raise EnvgenError(
            f"{path} has more objects and lists than the limit of {MOST_CONTAINERS:,}."
        )
    try:
        try:
            return _json(text)
        except json.JSONDecodeError:
            if path.suffix.lower() in (".jsonl", ".ndjson") or (
                len(text) > 2_000_000 and re.match(r"\s*[\[{]", text)
            ):
                raise  # YAML would take minutes to find the same fault
            return _yaml(path, text)
    except (RecursionError, MaxDepthExceededError):
        raise EnvgenError(f"{path} is nested too deeply.") from None
    except (YAMLError, ValueError, TypeError, KeyError, AssertionError) as error:
        said = " ".join(str(error).split())[:300]
        raise EnvgenError(f"{path} is neither JSON nor YAML: {said}") from error


def _json(text: str) -> list[Any]:
    decoder, documents, at = json.JSONDecoder(strict=False), [], 0
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        document, at = decoder.raw_decode(text, gap.end())
        documents.append(document)
        if not isinstance(document, dict | list):
            raise json.JSONDecodeError("Expecting an object or a list", text, gap.end())
    return documents


def _yaml(path: Path, text: str) -> list[Any]:
    marks = text.count("\n") + text.count(",")
    if len(text) > MOST_YAML_BYTES or marks > MOST_YAML_ENTRIES:
        raise EnvgenError(
            f"{path} is past the limit for YAML, of {MOST_YAML_BYTES:,} characters and "
            f"{MOST_YAML_ENTRIES:,} lines and commas. Give it as JSON."
        )
    yaml = YAML(typ="safe", pure=True)  # the parser in C knows only YAML 1.1
    yaml.Constructor, yaml.max_depth = _Constructor, 150
    with warnings.catch_warnings(action="ignore"):  # about anchors that are used again
        return [document for document in yaml.load_all(text) if document is not None]
