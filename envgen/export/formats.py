"""Each format's columns, and its row for one example."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from envgen.export.tables import Row, Type
from envgen.grading.task import Task


@dataclass(frozen=True)
class Example:
    """A task with the messages that open it or, for `sft`, with a whole transcript."""

    task: Task
    messages: list[dict[str, Any]]
    source: str = ""
    model: str = ""


Tools = list[dict[str, Any]]


@dataclass(frozen=True)
class Format:
    file: str
    """Where a split's rows go."""
    columns: Mapping[str, Type]
    row: Callable[[str, Tools, Example], Row]


_CHAT: Type = [{"role": "string", "content": "string"}]
_METADATA: Type = {"requests": ["string"], "tags": ["string"]}
_OPENING: dict[str, Type] = {"task_id": "string", "pack": "string", "messages": _CHAT}
_DATASET: dict[str, Type] = _OPENING | {"tools": ["json"], "metadata": _METADATA}


def _opening(pack: str, tools: Tools, example: Example) -> Row:
    return {"task_id": example.task.id, "pack": pack, "messages": example.messages}


def _dataset(pack: str, tools: Tools, example: Example) -> Row:
    metadata = {"requests": example.task.requests, "tags": example.task.tags}
    return _opening(pack, tools, example) | {"tools": tools, "metadata": metadata}


def _sft(pack: str, tools: Tools, example: Example) -> Row:
    return _dataset(pack, tools, example) | {"source": example.source, "model": example.model}


def _trl(pack: str, tools: Tools, example: Example) -> Row:
    return {"task_id": example.task.id, "environment": pack, "prompt": example.messages}


def _verl(pack: str, tools: Tools, example: Example) -> Row:
    return {
        "data_source": f"envgen/{pack}",
        "agent_name": "envgen",
        "prompt": example.messages,
        "reward_model": {"style": "rule", "ground_truth": ""},  # the host holds the truth
        "extra_info": {"task_id": example.task.id, "pack": pack, "index": _index(example.task)},
    }


def _index(task: Task) -> int:
    """verl labels a prompt's traces with this number."""
    return zlib.crc32(task.id.encode())


def _nemo_gym(pack: str, tools: Tools, example: Example) -> Row:
    flat = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
    return {
        "responses_create_params": {"input": example.messages, "tools": flat},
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
    "trl": Format(
        "envgen_trl/{}.jsonl", {"task_id": "string", "environment": "string", "prompt": _CHAT}, _trl
    ),
    "verl": Format(
        "{}.parquet",
        {
            "data_source": "string",
            "agent_name": "string",
            "prompt": _CHAT,
            "reward_model": {"style": "string", "ground_truth": "string"},
            "extra_info": {"task_id": "string", "pack": "string", "index": "int64"},
        },
        _verl,
    ),
    "verifiers": Format("envgen_verifiers/{}.jsonl", _OPENING, _opening),
    "openenv": Format("envgen_openenv/{}.jsonl", _OPENING, _opening),
    "nemo-gym": Format(
        "{}.jsonl",
        {
            "responses_create_params": {"input": _CHAT, "tools": ["json"]},
            "envgen_task": "string",
            "pack": "string",
            "agent_ref": {"type": "string", "name": "string"},
        },
        _nemo_gym,
    ),
}
