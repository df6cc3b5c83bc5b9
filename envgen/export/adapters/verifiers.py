# mypy: disable-error-code="import-not-found, misc, untyped-decorator"
"""A taskset for verifiers. A failure of the host is the rollout's error, and has no reward."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf
from mcp.types import CallToolResult, TextContent, Tool
from verifiers.v1.envs.single_agent.env import SingleAgentEnvConfig
from verifiers.v1.harnesses.null import NullHarness

from .client import Episode, HostError, converses, data_file, reward, start
from .stepping import Message, Stepper


class EnvgenData(vf.TaskData):
    pack: str
    options: dict[str, Any]


class EnvgenState(vf.State):
    """The tools run in another process, so all that a step needs is in here."""

    episode: Episode = Episode("")
    failure: str | None = None
    has_user: bool = False

    async def step(self, message: Message) -> list[Message]:
        """There are no answers once the episode is over or lost."""
        if self.failure is None:
            try:
                return await asyncio.to_thread(Stepper(self.episode).step, message)
            except HostError as error:
                self.failure = str(error)
        return []


class EnvgenToolset(vf.Toolset[vf.SharedToolsetConfig, EnvgenState]):
    """One server for all rollouts. Each sees its own episode and the tools of its own pack."""

    TOOL_PREFIX = None

    def register(self, mcp: Any) -> None:
        mcp.list_tools = self._with_state(self.list_tools)
        mcp.call_tool = self._with_state(self.call_tool)

    async def list_tools(self) -> list[Tool]:
        functions = [tool["function"] for tool in self.state.episode.tools]
        return [
            Tool(name=f["name"], description=f["description"], input_schema=f["parameters"])
            for f in functions
        ]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: object = None
    ) -> CallToolResult:
        call = {"function": {"name": name, "arguments": arguments}}
        answers = await self.state.step({"tool_calls": [call]})
        text = answers[0]["content"] if answers else "Error: the service is unavailable."
        content = TextContent(type="text", text=text)
        return CallToolResult(content=[content], is_error=text.startswith("Error: "))


class EnvgenTask(vf.Task[EnvgenData, EnvgenState]):
    @property
    def key(self) -> str:
        return str(self.data.id)

    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        stepper = await asyncio.to_thread(start, self.data.id, self.data.options)
        trace.state.episode = stepper.episode

    @vf.reward(weight=1.0)
    async def envgen(self, trace: vf.Trace) -> float:
        stepper = Stepper(trace.state.episode, reward())
        stepper.messages = [_openai(message) for message in trace.messages]
        if trace.state.failure or (converses(self.data.options) and not trace.state.has_user):
            await asyncio.to_thread(stepper.close)
            raise HostError(trace.state.failure or "No user could answer. Leave out --env.id.")
        graded = await asyncio.to_thread(stepper.finish)
        trace.record_metric("progress", graded.progress)
        trace.info["reasons"] = graded.reasons
        return graded.score


def _openai(message: Any) -> Message:
    plain: Message = message.model_dump(exclude_none=True)
    for call in plain.get("tool_calls", []):
        call["function"] = {key: call.pop(key) for key in ("name", "arguments")}
    return plain


class EnvgenEnv(vf.Env[SingleAgentEnvConfig]):
    """The harness runs the policy until it speaks. Then the user answers, until they have done."""

    async def run(self, task: EnvgenTask, agents: vf.Agents) -> None:
        if not converses(task.data.options):
            await agents.agent.run(task)
            return
        async with agents.agent.interaction(task) as talk:
            segment = await talk.turn()
            while not segment.terminated and _speaks(segment.messages):
                if not (answers := await talk.trace.state.step({"content": segment.last_reply})):
                    break
                segment = await talk.turn(answers[0]["content"])
            talk.trace.state.has_user = True


def _speaks(messages: list[Any]) -> bool:
    """A limit may have stopped the policy in the middle of its calls."""
    return bool(messages) and messages[-1].role == "assistant" and not messages[-1].tool_calls


class EnvgenConfig(vf.TasksetConfig):
    split: str = "train"
    tools: vf.SharedToolsetConfig = vf.SharedToolsetConfig()


class EnvgenTaskset(vf.Taskset[EnvgenTask, EnvgenConfig]):
    @classmethod
    def toolsets(cls, config: EnvgenConfig) -> list[vf.Toolset]:
        return [EnvgenToolset(config.tools)]

    def load(self) -> Iterator[EnvgenTask]:
        with data_file(self.config.split).open("rb") as lines:
            for row in map(json.loads, lines):
                system, user = (message["content"] for message in row["messages"])
                own = {"pack": row["pack"], "options": row["options"]}
                data = EnvgenData(id=row["task_id"], system_prompt=system, prompt=user, **own)
                yield EnvgenTask(data, self.config.task)


class EnvgenHarness(NullHarness):
    """The default here. verifiers' own gives the policy a shell, and so the packs' solutions."""


if __name__ == "__main__":
    EnvgenToolset.run()
