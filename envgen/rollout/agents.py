"""Agents: a model on a server, or a Python callable."""

import asyncio
import copy
import importlib.util
import inspect
import json
import re
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from envgen.errors import EnvgenError, UsageError, suggest
from envgen.llm.client import Client
from envgen.llm.complaints import LONGER_CONTEXT, TOOL_PARSER
from envgen.llm.context import counts_tokens
from envgen.llm.errors import ModelError, PromptTooLong
from envgen.llm.reply import Message, Reply, estimate_tokens, parse_reply
from envgen.rollout.record import Setup

Tools = list[dict[str, Any]]
Function = Callable[[list[Message], Tools], Any]

_NEAR_CAP = 0.9  # servers do not all count a reply's tokens as they count them against the cap
_DENSEST = 1.25  # of an estimate, for results that are mostly ids and numbers
# How model families write a call, up to the tool's name.
_WRITTEN_CALL = re.compile(
    r'(?:"name"\s*:\s*"|<function=|<invoke name="|functions\.|<tool_call>\s*|call:|'
    r"\[TOOL_CALLS\]\s*|sep\W>|<\|tool_call_start\|>\[|\A\[)([\w.-]+)"
)


class Agent(Protocol):
    async def act(
        self, messages: list[Message], tools: Tools, setup: Setup, seed: int
    ) -> Reply: ...


class AgentCrashed(EnvgenError):
    """A Python agent raised, or returned something that is no message."""


class ModelAgent:
    """It raises where a reply shows the server's fault, which would else be scored as a 0."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._has_called = False  # after which a call that is left in the text is the model's slip
        self._sees_tools = False

    async def act(self, messages: list[Message], tools: Tools, setup: Setup, seed: int) -> Reply:
        reply = await self._client.chat(
            "agent",
            messages,
            tools=tools,
            max_tokens=setup.max_tokens,
            temperature=setup.temperature,
            seed=seed,
        )
        self._has_called |= bool(reply.calls)
        if not self._has_called:
            await self._check_tools(messages, tools, reply)
        # Encrypted reasoning is far longer than what it stands for.
        read = [message | {"reasoning_items": None} for message in messages]
        tokens = int(_DENSEST * estimate_tokens([read, tools]))
        await self._client.context("agent").check(reply, tokens)
        # Near the end of the context a server cuts the reply short, or has the cap lowered.
        if reply.outcome == "truncated" and reply.completion_tokens < _NEAR_CAP * setup.max_tokens:
            raise PromptTooLong(
                f"The server cut a turn off before --max-tokens ({setup.max_tokens:,}): the "
                "model's context is full, or the server has a lower cap. "
                f"{LONGER_CONTEXT}"
            )
        return reply

    async def require_context(self, reply: Reply, tokens: int) -> None:
        """Raises unless the server that gave `reply` has room for so many tokens."""
        if counts_tokens(reply):
            await self._client.context("agent").check(reply, tokens)
            await self._client.context("agent").require(tokens)

    async def _check_tools(self, messages: list[Message], tools: Tools, reply: Reply) -> None:
        where = self._client.settings.endpoint("agent")
        names = {tool["function"]["name"] for tool in tools}
        if reply.outcome == "text" and names & set(_WRITTEN_CALL.findall(reply.text)):
            raise ModelError(f"{where} leaves tool calls in the text. {TOOL_PARSER}")
        # Tools take room, so a count that is too low for them is worth a request without them.
        low = reply.prompt_tokens < estimate_tokens(messages) + estimate_tokens(tools) / 4
        if tools and low and counts_tokens(reply) and not self._sees_tools:
            if await self._client.context("agent").ignores(tools):
                raise ModelError(f"{where} does not show the model its tools. {TOOL_PARSER}")
            self._sees_tools = True


class PythonAgent:
    """`function(messages, tools)` gives text or an assistant message, and may be async."""

    def __init__(self, function: Function, threads: Executor) -> None:
        self._function, self._threads = function, threads

    async def act(self, messages: list[Message], tools: Tools, setup: Setup, seed: int) -> Reply:
        try:
            said = await asyncio.get_running_loop().run_in_executor(
                self._threads, self._called, *copy.deepcopy((messages, tools))
            )
            said = await said if inspect.isawaitable(said) else said
        except AgentCrashed:
            raise
        except (
            Exception,
            SystemExit,
        ) as error:  # the code is the user's, so anything may come out of it
            raise AgentCrashed(f"The agent raised {_located(error)}") from error
        if hasattr(said, "model_dump"):  # the openai library's message
            said = said.model_dump()
        message = {"content": said} if isinstance(said, str) else said
        if not isinstance(message, dict) or not {"content", "tool_calls"} & message.keys():
            raise AgentCrashed(
                f"The agent returned a value of type {type(said).__name__}. It must return text, "
                'or an assistant message with "content" or "tool_calls".'
            )
        calls = message.get("tool_calls") or []
        if not isinstance(calls, list | tuple) or not all(map(_is_call, calls)):
            raise AgentCrashed(
                '"tool_calls" must be a list of {"function": {"name": ..., "arguments": ...}}.'
            )
        try:
            body = {"choices": [{"message": json.loads(json.dumps(message))}]}
        except (TypeError, ValueError, RecursionError) as error:
            raise AgentCrashed(f"The agent's message is not JSON: {error}.") from None
        reply = parse_reply(body, 0, len(messages))
        return Reply(reply.message, reply.text, reply.calls, reply.outcome, 0, 0)

    def _called(self, messages: list[Message], tools: Tools) -> Any:
        try:
            return self._function(messages, tools)
        except StopIteration as error:  # a future cannot carry it, and would never finish
            raise AgentCrashed(f"The agent raised {_located(error)}") from error


def _is_call(call: object) -> bool:
    return isinstance(call, dict) and isinstance(call.get("function"), dict)


def load_function(name: str) -> Function:
    """The callable at `FILE.py:NAME` or `MODULE:NAME`."""
    where, _, attribute = name.rpartition(":")
    if not where or not attribute.isidentifier():
        raise UsageError("--agent takes FILE.py:FUNCTION or MODULE:FUNCTION.")
    is_file = where.endswith(".py")
    if is_file and not Path(where).is_file():
        raise UsageError(f"There is no file {where}.")
    sys.path.append(str(Path(where).resolve().parent if is_file else Path.cwd()))
    try:
        names = vars(_run(where) if is_file else importlib.import_module(where))
    except (Exception, SystemExit) as error:  # as above
        raise EnvgenError(f"Loading {where} raised {_located(error)}") from error
    if not callable(names.get(attribute)):
        known = [key for key, value in names.items() if callable(value)]
        raise UsageError(f'{where} has no function "{attribute}". {suggest(attribute, known)}')
    function: Function = names[attribute]
    return function


def _run(path: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location("_envgen_agent", path)
    assert spec is not None and spec.loader is not None  # as for any path that ends in .py
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _located(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = (
        ""
        if frame.filename.startswith("<") or "concurrent" in frame.filename
        else f" ({frame.filename}:{frame.lineno})"
    )
    return f"{type(error).__name__}: {error!s:.300}{place}".encode(errors="replace").decode()
