# mypy: disable-error-code="import-not-found, misc"
"""An agent loop for verl. Each trajectory is one episode, with its own pack's tools."""

import asyncio
import sys
from collections import deque
from types import SimpleNamespace
from typing import Any

from verl.experimental.agent_loop.tool_agent_loop import AgentState, ToolAgentLoop
from verl.tools.schemas import OpenAIFunctionToolSchema, ToolResponse

from .client import start
from .stepping import Message


class EnvgenLoop(ToolAgentLoop):
    """verl makes one of these for each trajectory. A failure of the host raises `HostError`."""

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> Any:
        self._stepper = await asyncio.to_thread(start, row["extra_info"]["task_id"], row["options"])
        try:
            # The prompt gets the schemas as they are: verl's model of them drops what is nested.
            self.tool_schemas = self._stepper.tools
            functions = [tool["function"] for tool in self.tool_schemas]
            self.tools = {f["name"]: SimpleNamespace(tool_schema=_for_parser(f)) for f in functions}
            self.max_parallel_calls = sys.maxsize  # verl would drop the calls past its limit
            output = await super().run(sampling_params, **row)
        except BaseException:
            await asyncio.to_thread(self._stepper.close)
            raise
        graded = await asyncio.to_thread(self._stepper.finish)
        output.reward_score = graded.score
        output.extra_fields["reward_extra_info"] = {
            "acc": float(graded.reward),
            "progress": float(graded.progress),
        }
        return output

    async def _handle_generating_state(self, data: Any, *args: Any, **kwargs: Any) -> Any:
        before = len(data.messages)
        state = await super()._handle_generating_state(data, *args, **kwargs)
        if len(data.messages) == before:  # a limit cut the turn off
            return state
        content = data.messages[-1]["content"]
        for token in self.tokenizer.all_special_tokens:  # verl's parsers leave them in
            content = content.replace(token, "")
        calls = [{"function": {"name": c.name, "arguments": c.arguments}} for c in data.tool_calls]
        answers = await asyncio.to_thread(
            self._stepper.step, {"content": content, "tool_calls": calls}
        )
        self._results = deque(answers)
        return state if calls or not answers else await self._hear(data, answers)

    async def _call_tool(self, *_: Any) -> tuple[Any, None, dict[str, Any]]:
        """verl would make a turn's calls all at once, so they have been made already, in order."""
        return ToolResponse(text=self._results.popleft()["content"]), None, {}

    async def _hear(self, data: Any, said: list[Message]) -> Any:
        """Adds the user's message, with mask 0."""
        merged, mask, logprobs = await self.ct_merge_context_msg(
            data.messages,
            data.messages + said,
            data.prompt_ids,
            data.response_mask,
            data.response_logprobs or None,
            tools=self.tool_schemas,
        )
        if len(mask) >= self.response_length:
            return AgentState.TERMINATED
        data.messages += said
        data.prompt_ids, data.response_mask = merged.token_ids, mask
        data.response_logprobs = logprobs or []
        data.user_turns += 1
        return AgentState.GENERATING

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
