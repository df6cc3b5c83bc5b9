"""What each route does, in the worker that owns the episode. A method is named for its route."""

import json
import logging
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from envgen.grading.trace import Action
from envgen.host import bodies, ids, mcp, openapi, steps
from envgen.host.catalog import Catalog
from envgen.host.episodes import Episodes, Live
from envgen.host.health import Health
from envgen.host.limits import PAGE_SIZE, Limits
from envgen.host.metrics import Metrics
from envgen.host.record import Origin
from envgen.host.routes import ROUTES
from envgen.host.wire import ENDED_HEADER, JSON, Refusal, Request, Response, respond, to_json

_log = logging.getLogger("envgen.serve")


class Handlers:
    def __init__(
        self,
        catalog: Catalog,
        episodes: Episodes,
        limits: Limits,
        metrics: Metrics,
        health: Health,
        secret: bytes,
    ) -> None:
        self.limits = limits
        self.metrics = metrics
        self.secret = secret
        self._ailments = health.faults
        self._catalog = catalog
        self._episodes = episodes
        self._by_route: dict[str, Callable[[Request], Response]] = {
            route.name: getattr(self, f"_{route.name}") for route in ROUTES
        }

    def handle(self, request: Request) -> Response:
        try:
            return self._by_route[request.route](request)
        except Refusal as refusal:
            return refusal.response()
        except Exception:  # noqa: BLE001
            # The cause could quote a task's expected outcome, so it is for the log alone.
            _log.exception("The %s route failed.", request.route)
            return Refusal(500, "The server failed. Its log has the cause.").response()

    def _health(self, request: Request) -> Response:
        if faults := self._ailments():
            raise Refusal(503, " ".join(faults))
        return respond({"status": "ok"})

    def _openapi(self, request: Request) -> Response:
        return respond(openapi.describe())

    def _metrics(self, request: Request) -> Response:
        kind = ("content-type", "text/plain; version=0.0.4; charset=utf-8")
        self.metrics.set("packs_open", self._catalog.open_count)
        return Response(200, self.metrics.text().encode(), (kind,))

    def _packs(self, request: Request) -> Response:
        packs = list(self._catalog.listing.packs.items())
        rows, page = _page(request, len(packs))
        listed = [{"name": packs[i][0], "tasks": packs[i][1].tasks} for i in rows]
        return respond({"packs": listed} | page)

    def _tasks(self, request: Request) -> Response:
        rows, page = _page(request, len(self._catalog.pack(request.target).tasks))
        tasks = self._catalog.tasks(request.target, rows)
        return respond({"tasks": [task.to_json() for task in tasks]} | page)

    def _start(self, request: Request) -> Response:
        body = bodies.read(bodies.Start, request.body or b"{}", self.limits.depth)
        options = to_json(body.model_dump(exclude={"task", "pack"}, exclude_defaults=True))
        origin = Origin(self._catalog.locate(body.task, body.pack), body.task, options)
        return respond(self._started(request, self._episodes.start(request.target, origin)))

    def _fork(self, request: Request) -> Response:
        parent = self._episodes.get(request.target)
        id_ = ids.new_id(self.secret, request.headers.get("idempotency-key"), request.target)
        return respond(self._started(request, self._episodes.fork(id_, parent)))

    def _state(self, request: Request) -> Response:
        live = self._episodes.get(request.target)
        (pack, episode), origin = self._episodes.held(live), live.record.origin
        # Under tool search an episode lists none of its pack's own tools.
        tools = episode.tools + pack.start().tools
        names = dict.fromkeys(tool["function"]["name"] for tool in tools)
        state = {
            "pack": origin.pack,
            "task": origin.task,
            "options": json.loads(origin.options),
            "read_only": [name for name in names if episode.read_only(name)],
            "ended": episode.ended,
            "graded": live.record.graded,
            "state_hash": episode.state_hash(),
            "changes": episode.changes(),
        }
        return respond(self._started(request, live) | state)

    def _trace(self, request: Request) -> Response:
        episode = self._episodes.episode(self._episodes.get(request.target))
        return Response(200, steps.traced(episode), (JSON,))

    def _grade(self, request: Request) -> Response:
        return respond(self._episodes.grade(self._with_task(request)))

    def _faults(self, request: Request) -> Response:
        return respond({"faults": self._episodes.episode(self._with_task(request)).faults()})

    def _with_task(self, request: Request) -> Live:
        live = self._episodes.get(request.target)
        if live.record.origin.task is None:
            raise Refusal(409, "This episode has no task, so there is nothing to grade.")
        return live

    def _close(self, request: Request) -> Response:
        self._episodes.close(self._episodes.get(request.target))
        return Response(204)

    def _call(self, request: Request) -> Response:
        live = self._episodes.get(request.target)
        call = bodies.read(bodies.Call, request.body, self.limits.depth)
        return self._step(request, live, {"name": call.name, "arguments": call.arguments})

    def _reply(self, request: Request) -> Response:
        live = self._episodes.get(request.target)
        reply = bodies.read(bodies.Reply, request.body, self.limits.depth)
        return self._step(request, live, {"text": reply.text})

    def _mcp(self, request: Request) -> Response:
        return mcp.answer(self._episodes, request, self.limits.depth)

    def _step(self, request: Request, live: Live, step: Action) -> Response:
        result = self._episodes.step(live, step, request.headers.get("idempotency-key"))
        ended = self._episodes.episode(live).ended
        return respond(result, headers=((ENDED_HEADER, "true"),) if ended else ())

    def _started(self, request: Request, live: Live) -> dict[str, Any]:
        episode = self._episodes.episode(live)
        return {
            "id": live.record.id,
            "mcp_url": f"{request.base_url}/episodes/{live.record.id}/mcp",
            "messages": episode.messages,
            "tools": episode.tools,
        }


def _page(request: Request, total: int) -> tuple[range, dict[str, Any]]:
    query = dict(parse_qsl(request.query.decode("latin-1"), keep_blank_values=True))
    try:
        offset, limit = int(query.get("offset", 0)), int(query.get("limit", 100))
    except ValueError:
        raise Refusal(422, "offset and limit must be whole numbers.") from None
    if offset < 0 or not 1 <= limit <= PAGE_SIZE:
        raise Refusal(422, f"offset is 0 or more, and limit is from 1 to {PAGE_SIZE:,}.")
    end = min(offset + limit, total)
    return range(offset, end), {"total": total, "next": end if end < total else None}
