# mypy: disable-error-code="import-not-found, untyped-decorator"
"""A task for Inspect. A failure of the host is the sample's error, and has no score."""

import json
from typing import Any

from anyio import CancelScope, to_thread
from inspect_ai import Task
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.model import ChatMessageSystem, ChatMessageTool, ChatMessageUser, get_model
from inspect_ai.scorer import Score, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, TaskState, solver
from inspect_ai.tool import ToolInfo

from .client import check_host, data_file, settings, start
from .stepping import Message, Stepper

_open: dict[str, Stepper] = {}  # by a sample's uuid: one that hits a limit must still be graded
_ROLES = {"system": ChatMessageSystem, "user": ChatMessageUser}


def envgen_task(split: str) -> Task:
    check_host()
    return Task(
        dataset=json_dataset(str(data_file(split)), _sample),
        solver=converse(),
        scorer=graded(),
        cleanup=_close,
    )


def _sample(row: dict[str, Any]) -> Sample:
    metadata = {"pack": row["pack"], "options": row["options"]}
    return Sample(list(map(_shown, row["messages"])), id=row["task_id"], metadata=metadata)


def _shown(message: Message) -> Any:
    if message["role"] != "tool":
        return _ROLES[message["role"]](content=message["content"])
    call = {"tool_call_id": message.get("tool_call_id"), "function": message["name"]}
    return ChatMessageTool(content=message["content"], **call)


def _openai(message: Any) -> Message:
    calls = [
        {
            "id": call.id,
            "type": "function",
            # Inspect gives {} for what it cannot read, with which a call might succeed.
            "function": {
                "name": call.function,
                "arguments": "(not JSON)" if call.parse_error else json.dumps(call.arguments),
            },
        }
        for call in message.tool_calls or []
    ]
    return {"content": message.text} | ({"tool_calls": calls} if calls else {})


@solver
def converse() -> Any:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        stepper = await to_thread.run_sync(start, state.sample_id, state.metadata["options"])
        _open[state.uuid] = stepper
        tools = [ToolInfo(**tool["function"]) for tool in stepper.tools]
        for _ in range(settings()["limits"]["turns"]):
            state.output = await get_model().generate(state.messages, tools)
            state.messages.append(state.output.message)
            if state.output.stop_reason in ("max_tokens", "model_length"):
                break
            answers = await to_thread.run_sync(stepper.step, _openai(state.output.message))
            state.messages.extend(list(map(_shown, answers)))
            if stepper.done:
                break
        return state

    return solve


@scorer(metrics=[mean(), stderr()])
def graded() -> Any:
    async def score(state: TaskState, target: Target) -> Score:
        if state.uuid not in _open:
            raise ValueError("This sample has no open episode. Use the task's own solver.")
        found = await to_thread.run_sync(_open.pop(state.uuid).finish)
        metadata = {"progress": found.progress, "faults": found.faults}
        return Score(value=found.score, explanation="\n".join(found.reasons), metadata=metadata)

    return score


async def _close(state: TaskState) -> None:
    if stepper := _open.pop(state.uuid, None):
        with CancelScope(shield=True):
            await to_thread.run_sync(stepper.close)
