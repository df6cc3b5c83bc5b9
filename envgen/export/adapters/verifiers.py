# mypy: disable-error-code="import-not-found, misc, untyped-decorator"
"""A taskset for verifiers. A failure of the host is the rollout's error, and has no reward."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf
from mcp.types import CallToolResult, TextContent, Tool
from verifiers.v1.harnesses.null import NullHarness

from .client import Episode, data_file, settings


class EnvgenData(vf.TaskData):
    pack: str


class EnvgenState(vf.State):
    pack: str = ""
    episode: Episode = Episode("")


class EnvgenToolset(vf.Toolset[vf.SharedToolsetConfig, EnvgenState]):
    """One server for all rollouts. Each sees its own episode and the tools of its own pack."""

    TOOL_PREFIX = None

    def register(self, mcp: Any) -> None:
        mcp.list_tools = self._with_state(self.list_tools)
        mcp.call_tool = self._with_state(self.call_tool)

    async def list_tools(self) -> list[Tool]:
        functions = [tool["function"] for tool in settings()["packs"][self.state.pack]["tools"]]
        return [
            Tool(name=f["name"], description=f["description"], input_schema=f["parameters"])
            for f in functions
        ]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: object = None
    ) -> CallToolResult:
        text = await asyncio.to_thread(self.state.episode.call, name, arguments)
        content = TextContent(type="text", text=text)
        return CallToolResult(content=[content], is_error=text.startswith("Error: "))


class EnvgenTask(vf.Task[EnvgenData, EnvgenState]):
    @property
    def key(self) -> str:
        return str(self.data.id)

    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        trace.state.pack = self.data.pack
        trace.state.episode = await asyncio.to_thread(Episode.start, self.data.id)

    @vf.reward(weight=1.0)
    async def envgen(self, trace: vf.Trace) -> float:
        grade = await asyncio.to_thread(trace.state.episode.finish)
        trace.record_metric("progress", float(grade["progress"]))
        trace.info["reasons"] = grade["reasons"]
        return float(grade["score"])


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
                data = EnvgenData(
                    id=row["task_id"], pack=row["pack"], system_prompt=system, prompt=user
                )
                yield EnvgenTask(data, self.config.task)


class EnvgenHarness(NullHarness):
    """The default here. verifiers' own gives the policy a shell, and so the packs' solutions."""


if __name__ == "__main__":
    EnvgenToolset.run()
