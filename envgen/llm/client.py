"""The one client through which designers, reviewers, agents, users and judges reach a model."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from envgen.errors import EnvgenError
from envgen.llm.batch import Batch
from envgen.llm.budget import Budget
from envgen.llm.cache import Cache
from envgen.llm.context import ContextProbe, Tools
from envgen.llm.errors import BadReply, ModelUnavailable, Waiting
from envgen.llm.reply import Message, Reply, estimate_tokens, parse_reply
from envgen.llm.settings import DEFAULT_BUDGET, Endpoint, Settings
from envgen.llm.structured import Shape, read_json, schema_of

if TYPE_CHECKING:
    from envgen.llm.server import Server

T = TypeVar("T")

TRIES = 3
_PROBE_TOKENS = 16  # the fewest that every API allows
_FAULTS = {
    "empty": "The reply was empty.",
    "calls": "The reply was a tool call.",
    "refusal": "The reply was a refusal.",
    "truncated": "The reply was cut off at the token limit; it must be shorter.",
}


class Client:
    """Use as `async with Client(settings) as client`. With a cache, no request is sent twice."""

    def __init__(self, settings: Settings, cache: Path | None = None) -> None:
        self.settings = settings
        self.budget = Budget(settings.budget or DEFAULT_BUDGET)
        self._batch = Batch(settings.batch) if settings.batch else None
        if settings.batch and not cache:
            cache = settings.batch / "replies.jsonl"
        self._cache = Cache(cache) if cache else None
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._servers: dict[Endpoint, Server] = {}
        self._probes: dict[Endpoint, ContextProbe] = {}
        self._down: dict[Endpoint, str] = {}
        if self._batch and self._cache:
            self._cache.add(self._batch.read_results())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        for server in self._servers.values():
            await server.close()
        if self._batch and (error is None or isinstance(error, EnvgenError)):
            if self._batch.pending:
                raise Waiting(self._batch.write_requests()) from None
            self._batch.finish()

    async def chat(
        self,
        role: str,
        messages: Sequence[Message],
        *,
        stage: str | None = None,
        tools: Sequence[dict[str, Any]] = (),
        schema: dict[str, Any] | None = None,
        max_tokens: int = 4096,
        temperature: float | None = None,
        seed: int | None = None,
    ) -> Reply:
        """One turn of the role's model. Its tokens are reported under `stage`, or the role."""
        stage = stage or role
        endpoint = self.settings.endpoint(role)
        strict = {"name": stage, "strict": True, "schema": schema}
        optional = {
            "tools": list(tools) or None,
            "response_format": schema and {"type": "json_schema", "json_schema": strict},
            "temperature": temperature,
            "seed": seed,
        }
        request: dict[str, Any] = {"model": endpoint.model, "messages": list(messages)}
        request |= {name: value for name, value in optional.items() if value is not None}
        request |= self.settings.fields(role) | {"max_completion_tokens": max_tokens}
        return await self._complete(endpoint, stage, request)

    def context(self, role: str) -> ContextProbe:
        """Tells whether the role's server reads a long prompt whole. Probes are never cached."""
        endpoint = self.settings.endpoint(role)

        async def ask(messages: list[Message], tools: Tools) -> Reply:
            request = {"model": endpoint.model, "messages": messages, **self.settings.fields(role)}
            request["max_completion_tokens"] = _PROBE_TOKENS
            if tools:
                request["tools"] = list(tools)
            async with self._slots:
                return (await self._send(endpoint, "probe", request))[1]

        if endpoint not in self._probes:
            self._probes[endpoint] = ContextProbe(str(endpoint), ask)
        return self._probes[endpoint]

    async def ask(
        self,
        role: str,
        messages: Sequence[Message],
        shape: type[Shape],
        *,
        stage: str | None = None,
        check: Callable[[Shape], Iterable[str]] = lambda _: (),
        max_tokens: int = 4096,
        tries: int = TRIES,
    ) -> Shape:
        """A JSON reply that fits `shape`, and in which `check` finds no fault.

        The prompt itself must describe the JSON, since a server may drop or refuse the schema.
        """

        def read(text: str) -> Shape:
            value = read_json(text, shape)
            if faults := list(check(value)):
                raise ValueError("\n".join(faults[:30]))
            return value

        return await self.insist(
            role,
            messages,
            read,
            stage=stage,
            schema=schema_of(shape),
            max_tokens=max_tokens,
            tries=tries,
        )

    async def insist(
        self,
        role: str,
        messages: Sequence[Message],
        read: Callable[[str], T],
        *,
        stage: str | None = None,
        schema: dict[str, Any] | None = None,
        max_tokens: int = 4096,
        tries: int = TRIES,
    ) -> T:
        """What `read` makes of the reply. Its ValueError goes back to the model, to try again."""
        history, fault, attempt, left = list(messages), "", 0, tries
        while left:
            reply = await self.chat(
                role, history, stage=stage, schema=schema, max_tokens=max_tokens
            )
            attempt += 1
            # An earlier run's failures do not use up this run's tries, or no rerun could go on.
            left -= not reply.cached or self._batch is not None or tries == 1
            try:
                if reply.outcome == "text":
                    return read(reply.text)
                fault = _FAULTS[reply.outcome]
            except ValueError as error:
                fault = str(error)
            said = reply.text if reply.outcome == "text" else reply.text[:200] or "(nothing)"
            # The count keeps this request apart from the last, which the cache would answer.
            again = f"Try {attempt} cannot be used:\n{fault}\nSend the whole reply again."
            history = [
                *messages,
                {"role": "assistant", "content": said},
                {"role": "user", "content": again},
            ]
        if tries > 1 and not self._batch:  # it may never have seen the whole prompt
            await self.context(role).check(reply, estimate_tokens(messages))
        raise BadReply(
            f"{self.settings.endpoint(role).model} gave no usable {stage or role} reply in "
            f"{tries} {'try' if tries == 1 else 'tries'}. The last one: {fault[:600]}"
        )

    async def _complete(self, endpoint: Endpoint, stage: str, request: dict[str, Any]) -> Reply:
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        request_id = f"{stage}-{digest[:24]}"
        estimate, turn = estimate_tokens(request), len(request["messages"])
        most = estimate + request["max_completion_tokens"]
        if self._cache and (body := self._cache.get(request_id)):
            reply = replace(parse_reply(body, estimate, turn), cached=True)
            # Each step of a batch job is a new run, so there the budget covers the earlier ones.
            self.budget.record(stage, reply, charged=self._batch is not None)
            return reply
        if self._batch:
            if request_id not in self._batch.pending:
                await self.budget.hold(most)
                self.budget.release(most)
                self.budget.spent += most
                self._batch.pending[request_id] = request
            raise Waiting(f"{request_id} is waiting for its batch result.")
        async with self._slots:
            if endpoint in self._down:
                raise ModelUnavailable(self._down[endpoint])
            try:
                body, reply = await self._send(endpoint, stage, request)
            except ModelUnavailable as error:
                self._down[endpoint] = str(error)
                raise
        if self._cache:
            self._cache.add({request_id: body})
        return reply

    async def _send(
        self, endpoint: Endpoint, stage: str, request: dict[str, Any]
    ) -> tuple[dict[str, Any], Reply]:
        estimate = estimate_tokens(request)
        most = estimate + request["max_completion_tokens"]
        await self.budget.hold(most)
        try:
            body = await self._server(endpoint).complete(request)
            reply = parse_reply(body, estimate, len(request["messages"]))
            self.budget.record(stage, reply, charged=True)
        finally:
            self.budget.release(most)
        return body, reply

    def _server(self, endpoint: Endpoint) -> "Server":
        from envgen.llm.server import Server

        if endpoint not in self._servers:
            self._servers[endpoint] = Server(endpoint, self.settings.timeout)
        return self._servers[endpoint]


async def settle(jobs: Iterable[Awaitable[T]]) -> list[T | EnvgenError]:
    """Runs jobs side by side. One that fails or waits for a batch does not stop the others."""

    async def settled(job: Awaitable[T]) -> T | EnvgenError:
        try:
            return await job
        except EnvgenError as error:
            return error

    return await asyncio.gather(*map(settled, jobs))
