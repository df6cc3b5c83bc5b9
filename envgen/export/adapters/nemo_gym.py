# mypy: disable-error-code="import-not-found, misc"
"""A resources server for NeMo Gym. A failure of the host gives `mask_sample`."""

import asyncio
from collections import OrderedDict
from typing import Any

from fastapi import HTTPException, Request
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
from pydantic import PrivateAttr

from .client import Episode, HostError, check_host

REMEMBERED = 100_000  # closed sessions, whose late seeds must be refused


class SeedRequest(BaseSeedSessionRequest):
    envgen_task: str


class VerifyRequest(BaseVerifyRequest):
    envgen_task: str  # the policy never sees it, so it cannot pass off a tool call as /verify


class VerifyResponse(BaseVerifyResponse):
    envgen_task: str
    progress: float | None = None


class EnvgenServer(SimpleResourcesServer):
    ray_enabled = False
    _open: dict[str, tuple[str, asyncio.Task[Episode]]] = PrivateAttr(default_factory=dict)
    _closed: OrderedDict[str, None] = PrivateAttr(default_factory=OrderedDict)

    def setup_webserver(self) -> Any:
        check_host()  # later failures are masked, so a wrong set-up has to show now
        app = super().setup_webserver()
        app.post("/{tool}")(self.call)
        return app

    async def seed_session(
        self, request: Request, body: ResourcesSeedSessionRequest | SeedRequest
    ) -> ResourcesSeedSessionResponse | BaseSeedSessionResponse:
        if isinstance(body, SeedRequest):
            session, task = request.session[SESSION_ID_KEY], body.envgen_task
            response = BaseSeedSessionResponse()
        else:
            session, task = body.resources_session_id, body.task_data.get("envgen_task")
            response = ResourcesSeedSessionResponse(resources_session_id=session)
        if not isinstance(task, str):
            raise HTTPException(422, "task_data has no envgen_task.")
        if session in self._closed:
            raise HTTPException(409, "This session is closed.")
        if session not in self._open:
            self._open[session] = task, asyncio.create_task(asyncio.to_thread(_start, task))
        if self._open[session][0] != task:
            raise HTTPException(409, "This session has another task.")
        request.session[SESSION_ID_KEY] = session
        await asyncio.shield(self._open[session][1])
        return response

    async def call(self, tool: str, request: Request) -> PlainTextResponse:
        if (session := request.session[SESSION_ID_KEY]) not in self._open:
            raise HTTPException(409, "This session has no episode.")
        episode = await self._open[session][1]
        try:
            arguments = await request.json()
        except (ValueError, RecursionError):
            return PlainTextResponse("Error: the arguments are not JSON.")
        return PlainTextResponse(await asyncio.to_thread(episode.call, tool, arguments))

    async def verify(self, request: Request, body: VerifyRequest) -> VerifyResponse:
        session, rollout = request.session[SESSION_ID_KEY], body.model_dump()
        if session in self._open and self._open[session][0] != body.envgen_task:
            raise HTTPException(409, "This session has another task.")
        episode = await self._take(session) or Episode("", "The session has no episode.")
        try:
            grade = await asyncio.to_thread(episode.finish)
        except HostError as error:
            why = {"failure_kind": SESSION_LOST, "failure_reason": str(error)}
            return VerifyResponse(**rollout, reward=0.0, mask_sample=True, **why)
        return VerifyResponse(**rollout, reward=grade["score"], progress=grade["progress"])

    async def close_resources_session(
        self, body: ResourcesCloseSessionRequest
    ) -> ResourcesCloseSessionResponse:
        if episode := await self._take(body.resources_session_id):
            await asyncio.to_thread(episode.close)
        return ResourcesCloseSessionResponse(resources_session_id=body.resources_session_id)

    async def _take(self, session: str) -> Episode | None:
        self._closed[session] = None
        if len(self._closed) > REMEMBERED:
            self._closed.popitem(last=False)
        return await self._open.pop(session)[1] if session in self._open else None


def _start(task: str) -> Episode:
    try:
        return Episode.start(task)
    except HostError as error:
        return Episode("", str(error))
