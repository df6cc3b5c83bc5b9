"""Each format's columns, and its row for one example."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from envgen.episode.options import Options
from envgen.export.tables import Row, Type
from envgen.grading.task import Task

Tools = list[dict[str, Any]]


@dataclass(frozen=True)
class Example:
    """An episode: at least the two messages that open it."""

    task: Task
    options: Options
    messages: list[dict[str, Any]]
    tools: Tools
    source: str = ""
    model: str = ""


class Environments:
    """A name for each list of tools in an export. A pack has several if its options differ."""

    def __init__(self) -> None:
        self.by_pack: dict[str, dict[str, Tools]] = {}

    def name(self, pack: str, tools: Tools) -> str:
        known = self.by_pack.setdefault(pack, {})
        name = next((name for name, other in known.items() if other == tools), None)
        name = name or (f"{pack}/{len(known) + 1}" if known else pack)
        known[name] = tools
        return name


@dataclass(frozen=True)
class Format:
    file: str
    """Where a split's rows go."""
    columns: Mapping[str, Type]
    row: Callable[[str, str, Example], Row]
    """Takes the names of the pack and of its environment."""


_CHAT: Type = [{"role": "string", "content": "string"}]
_METADATA: Type = {"requests": ["string"], "tags": ["string"]}
_ARROW = {bool: "bool", int: "int64", float: "float64"}
_OPTIONS: Type = {field.name: _ARROW[type(field.default)] for field in fields(Options)}
_TASK: dict[str, Type] = {"task_id": "string", "pack": "string", "options": _OPTIONS}
_OPENING: dict[str, Type] = _TASK | {"messages": _CHAT}
_DATASET: dict[str, Type] = _OPENING | {"tools": ["json"], "metadata": _METADATA}


def _task(pack: str, example: Example) -> Row:
    return {"task_id": example.task.id, "pack": pack, "options": asdict(example.options)}


def _opening(pack: str, environment: str, example: Example) -> Row:
    return _task(pack, example) | {"messages": example.messages[:2]}


def _dataset(pack: str, environment: str, example: Example) -> Row:
    metadata = {"requests": example.task.requests, "tags": example.task.tags}
    return _opening(pack, environment, example) | {"tools": example.tools, "metadata": metadata}


def _sft(pack: str, environment: str, example: Example) -> Row:
    whole = {"messages": example.messages, "source": example.source, "model": example.model}
    return _dataset(pack, environment, example) | whole


def _trl(pack: str, environment: str, example: Example) -> Row:
    return _task(pack, example) | {"environment": environment, "prompt": example.messages[:2]}


def _verl(pack: str, environment: str, example: Example) -> Row:
    return {
        "data_source": f"envgen/{pack}",
        "agent_name": "envgen",
        "prompt": example.messages[:2],
        "reward_model": {"style": "rule", "ground_truth": ""},  # the host holds the truth
        "options": asdict(example.options),
        "extra_info": {"task_id": example.task.id, "pack": pack, "index": _index(example.task)},
    }


def _index(task: Task) -> int:
    """verl labels a prompt's traces with this number."""
    return zlib.crc32(task.id.encode())


def _nemo_gym(pack: str, environment: str, example: Example) -> Row:
    flat = [{"type": "function", **tool["function"], "strict": False} for tool in example.tools]
    return {
        "responses_create_params": {"input": example.messages[:2], "tools": flat},
        "options": asdict(example.options),
        "envgen_task": example.task.id,
        "pack": pack,
        "agent_ref": {"type": "responses_api_agents", "name": "envgen_agent"},
    }


FORMATS = {
    "jsonl": Format("{}.jsonl", _DATASET, _dataset),
    "parquet": Format("{}.parquet", _DATASET, _dataset),
    "sft": Format(
        "{}.jsonl", _DATASET | {"messages": ["json"], "source": "string", "model": "string"}, _sft
    ),
    "trl": Format("envgen_trl/{}.jsonl", _TASK | {"environment": "string", "prompt": _CHAT}, _trl),
    "verl": Format(
        "{}.parquet",
        {
            "data_source": "string",
            "agent_name": "string",
            "prompt": _CHAT,
            "reward_model": {"style": "string", "ground_truth": "string"},
            "options": _OPTIONS,
            "extra_info": {"task_id": "string", "pack": "string", "index": "int64"},
        },
        _verl,
    ),
    "verifiers": Format("envgen_verifiers/{}.jsonl", _OPENING, _opening),
    "openenv": Format("envgen_openenv/{}.jsonl", _OPENING, _opening),
    "inspect": Format("envgen_inspect/{}.jsonl", _OPENING, _opening),
    "nemo-gym": Format(
        "{}.jsonl",
        {
            "responses_create_params": {"input": _CHAT, "tools": ["json"]},
            "options": _OPTIONS,
            "envgen_task": "string",
            "pack": "string",
            "agent_ref": {"type": "string", "name": "string"},
        },
        _nemo_gym,
    ),
}
