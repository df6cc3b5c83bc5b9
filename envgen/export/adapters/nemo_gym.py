# mypy: disable-error-code="import-not-found, misc"
"""A resources server for NeMo Gym. A failure of the host gives `mask_sample`."""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from fastapi import Header, HTTPException, Request
from fastapi.responses import PlainTextResponse
from nemo_gym.base_resources_server import (
    BaseSeedSessionRequest,
    BaseSeedSessionResponse,
    BaseVerifyRequest,
    BaseVerifyResponse,
    ResourcesCloseSessionRequest,
    ResourcesCloseSessionResponse,
    ResourcesSeedSessionRequest,
    ResourcesSeedSessionResponse,
    SimpleResourcesServer,
)
from nemo_gym.failure_kinds import SESSION_LOST
from nemo_gym.server_utils import SESSION_ID_KEY
from pydantic import BaseModel, PrivateAttr

from .client import HostError, check_host, converses, start
from .stepping import Message, Stepper

REMEMBERED = 100_000  # closed sessions, whose late seeds must be refused


class SeedRequest(BaseSeedSessionRequest):
    envgen_task: str
    options: dict[str, Any] | None = None


class Words(BaseModel):
    text: str | None  # None if the policy stopped without any


class VerifyRequest(BaseVerifyRequest):
    envgen_task: str  # the policy never sees it, so it cannot pass off a tool call as /verify


class VerifyResponse(BaseVerifyResponse):
    envgen_task: str
    progress: float | None = None


@dataclass
class _Session:
    stepper: Stepper | None = None
    failure: str = "The session has no episode."
    needs_user: bool = False

    async def step(self, message: Message) -> list[Message]:
        """There are no answers once the episode is over or lost."""
        if self.stepper and not self.stepper.done:
            with suppress(HostError):  # `finish` raises it again
                return await asyncio.to_thread(self.stepper.step, message)
        return []


class EnvgenServer(SimpleResourcesServer):
    ray_enabled = False
    _open: dict[str, tuple[str, asyncio.Task[_Session]]] = PrivateAttr(default_factory=dict)
    _closed: OrderedDict[str, None] = PrivateAttr(default_factory=OrderedDict)

    def setup_webserver(self) -> Any:
        check_host()  # later failures are masked, so a wrong set-up has to show now
        app = super().setup_webserver()
        app.post("/user/reply")(self.reply)
        app.post("/{tool}")(self.call)
        return app

    async def seed_session(
        self, request: Request, body: ResourcesSeedSessionRequest | SeedRequest
    ) -> ResourcesSeedSessionResponse | BaseSeedSessionResponse:
        if isinstance(body, SeedRequest):
            session, row = request.session[SESSION_ID_KEY], body.model_dump()
            response = BaseSeedSessionResponse()
        else:
            session, row = body.resources_session_id, body.task_data
            response = ResourcesSeedSessionResponse(resources_session_id=session)
        if not isinstance(task := row.get("envgen_task"), str):
            raise HTTPException(422, "task_data has no envgen_task.")
        if session in self._closed:
            raise HTTPException(409, "This session is closed.")
        if session not in self._open:
            starting = asyncio.to_thread(_start, task, row.get("options"))
            self._open[session] = task, asyncio.create_task(starting)
        if self._open[session][0] != task:
            raise HTTPException(409, "This session has another task.")
        request.session[SESSION_ID_KEY] = session
        await asyncio.shield(self._open[session][1])
        return response

    async def call(self, tool: str, request: Request) -> PlainTextResponse:
        session, arguments = await self._session(request), await request.body()
        function = {"name": tool, "arguments": arguments.decode(errors="replace")}
        answers = await session.step({"tool_calls": [{"function": function}]})
        return PlainTextResponse(
            answers[0]["content"] if answers else "Error: the service is unavailable."
        )

    async def reply(
        self, request: Request, words: Words, envgen_agent: str = Header()
    ) -> dict[str, list[Message]]:
        """No tool call has the header, so the policy cannot come here by naming the path."""
        session = await self._session(request)
        session.needs_user = False
        said = [] if words.text is None else await session.step({"content": words.text})
        return {"messages": said}

    async def _session(self, request: Request) -> _Session:
        if (session := request.session[SESSION_ID_KEY]) not in self._open:
            raise HTTPException(409, "This session has no episode.")
        return await self._open[session][1]

    async def verify(self, request: Request, body: VerifyRequest) -> VerifyResponse:
        id, rollout = request.session[SESSION_ID_KEY], body.model_dump()
        if id in self._open and self._open[id][0] != body.envgen_task:
            raise HTTPException(409, "This session has another task.")
        session = await self._take(id)
        try:
            if session.stepper is None:
                raise HostError(session.failure)
            if session.needs_user:
                await asyncio.to_thread(session.stepper.close)
                raise HTTPException(409, "No user could answer. Use the agent envgen_agent.")
            graded = await asyncio.to_thread(session.stepper.finish)
        except HostError as error:
            why = {"failure_kind": SESSION_LOST, "failure_reason": str(error)}
            return VerifyResponse(**rollout, reward=0.0, mask_sample=True, **why)
        return VerifyResponse(**rollout, reward=graded.score, progress=graded.progress)

    async def close_resources_session(
        self, body: ResourcesCloseSessionRequest
    ) -> ResourcesCloseSessionResponse:
        if stepper := (await self._take(body.resources_session_id)).stepper:
            await asyncio.to_thread(stepper.close)
        return ResourcesCloseSessionResponse(resources_session_id=body.resources_session_id)

    async def _take(self, session: str) -> _Session:
        self._closed[session] = None
        if len(self._closed) > REMEMBERED:
            self._closed.popitem(last=False)
        return await self._open.pop(session)[1] if session in self._open else _Session()


def _start(task: str, options: dict[str, Any] | None) -> _Session:
    try:
        return _Session(start(task, options), needs_user=bool(options and converses(options)))
    except HostError as error:
        return _Session(failure=str(error))
