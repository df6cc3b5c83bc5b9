# mypy: disable-error-code="import-not-found, misc"
"""An agent loop for verl. Each trajectory is one episode, with its own pack's tools."""

import asyncio
import json
import sys
from types import SimpleNamespace
from typing import Any

from verl.experimental.agent_loop.tool_agent_loop import ToolAgentLoop
from verl.tools.schemas import OpenAIFunctionToolSchema, ToolResponse

from .client import Episode, settings


class EnvgenLoop(ToolAgentLoop):
    """verl makes one of these for each trajectory. A failure of the host raises `HostError`."""

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> Any:
        # The prompt gets the schemas as they are: verl's own model of them drops what is nested.
        self.tool_schemas = settings()["packs"][row["extra_info"]["pack"]]["tools"]
        self.tools = {
            tool["function"]["name"]: SimpleNamespace(tool_schema=_for_parser(tool["function"]))
            for tool in self.tool_schemas
        }
        self.max_parallel_calls = sys.maxsize  # verl would drop the calls past its limit
        self._in_order = asyncio.Lock()
        self._episode = await asyncio.to_thread(Episode.start, row["extra_info"]["task_id"])
        try:
            output = await super().run(sampling_params, **row)
        except BaseException:
            await asyncio.to_thread(self._episode.close)
            raise
        grade = await asyncio.to_thread(self._episode.finish)
        output.reward_score = grade["score"]
        output.extra_fields["reward_extra_info"] = {
            "acc": float(grade["reward"]),
            "progress": float(grade["progress"]),
        }
        return output

    async def _call_tool(self, tool_call: Any, *_: Any) -> tuple[Any, None, dict[str, Any]]:
        try:
            arguments = json.loads(tool_call.arguments)
        except (ValueError, RecursionError):
            return ToolResponse(text="Error: the arguments are not JSON."), None, {}
        async with self._in_order:  # verl starts the calls of one turn together
            text = await asyncio.to_thread(self._episode.call, tool_call.name, arguments)
        return ToolResponse(text=text), None, {}

    def _cap_text_prompt_length(self, prompt_ids: list[int]) -> list[int]:
        """verl would cut off the start, and the agent be graded on a policy that it never saw."""
        if len(prompt_ids) > self.prompt_length:
            raise ValueError(
                f"A prompt has {len(prompt_ids)} tokens with its tools. "
                f"Raise data.max_prompt_length, which is {self.prompt_length}."
            )
        return prompt_ids


def _for_parser(function: dict[str, Any]) -> Any:
    """What verl's parsers need in order to type the arguments of calls that are written as XML."""
    parameters = function["parameters"]
    properties = {name: {"type": _type(p)} for name, p in parameters.get("properties", {}).items()}
    return OpenAIFunctionToolSchema(
        type="function", function=function | {"parameters": parameters | {"properties": properties}}
    )


def _type(schema: dict[str, Any]) -> str:
    for option in schema.get("anyOf", [schema]):
        kinds = option.get("type", [])
        for kind in [kinds] if isinstance(kinds, str) else kinds:
            if kind != "null":
                return "object" if kind == "array" else kind  # only "object" is parsed as JSON
    return "string"
