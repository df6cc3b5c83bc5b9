"""The ASGI front of a worker: it checks a request, reads its body and finds who must answer."""

from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import Any

from envgen.host import ids, routes
from envgen.host.guard import Guard
from envgen.host.handlers import Handlers
from envgen.host.limits import KEY_LENGTH
from envgen.host.peers import Peers
from envgen.host.wire import PAST_LIMIT, Refusal, Request, Response

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]

_READ = {
    name.encode(): name
    for name in (
        "authorization",
        "content-length",
        "host",
        "idempotency-key",
        "mcp-method",
        "mcp-name",
        "mcp-protocol-version",
        "origin",
    )
}


class App:
    def __init__(self, handlers: Handlers, guard: Guard, peers: Peers) -> None:
        self._handlers = handlers
        self._guard = guard
        self._peers = peers

    async def __call__(
        self, scope: Message, receive: Receive, send: Callable[[Message], Awaitable[None]]
    ) -> None:
        began = perf_counter()
        name = "none"
        try:
            headers = _headers(scope)
            self._guard.check_site(headers.get("host", ""), headers.get("origin"))
            route, target = routes.find(scope["method"], scope["path"])
            name = route.name
            if route.who == "trainer":
                self._guard.check_token(headers.pop("authorization", ""))
            body = await self._body(headers, receive)
            if name == "start":
                target = ids.new_id(self._handlers.secret, headers.get("idempotency-key"))
            base_url = f"{scope['scheme']}://{headers['host']}"
            request = Request(name, target, headers, scope["query_string"], body, base_url)
            worker = self._peers.index
            if self._peers.count > 1 and route.path.startswith("/episodes"):
                worker = ids.owner(target, self._peers.count)
            if worker == self._peers.index:
                response = self._handlers.handle(request)
            else:
                response = await self._peers.ask(worker, request)
        except Refusal as refusal:
            response = refusal.response()
        self._handlers.metrics.request(name, response.status, perf_counter() - began)
        await send(_head(response))
        await send({"type": "http.response.body", "body": response.body})

    async def _body(self, headers: dict[str, str], receive: Receive) -> bytes:
        limit = self._handlers.limits.body
        declared = headers.get("content-length", "")
        body = b""
        while len(body) <= limit and not (declared.isdecimal() and int(declared) > limit):
            message = await receive()
            if message["type"] == "http.disconnect":
                raise Refusal(400, "The connection closed before the whole body had come.")
            body += bytes(message["body"])
            if not message["more_body"] and len(body) <= limit:
                return body
        cause = f"The body is larger than the limit of {limit:,} bytes (--max-body)."
        raise Refusal(413, cause, PAST_LIMIT)


def _headers(scope: Message) -> dict[str, str]:
    headers = {}
    for raw, value in scope["headers"]:
        if name := _READ.get(raw):
            if name in headers:
                raise Refusal(400, f"The {name} header is given twice.")
            headers[name] = value.decode("latin-1")
    if (key := headers.get("idempotency-key")) == "":
        del headers["idempotency-key"]
    elif key and len(key) > KEY_LENGTH:
        raise Refusal(422, f"An Idempotency-Key has at most {KEY_LENGTH} characters.")
    return headers


def _head(response: Response) -> Message:
    headers = [(name.encode(), value.encode()) for name, value in response.headers]
    if response.status != 204:
        headers.append((b"content-length", b"%d" % len(response.body)))
    return {"type": "http.response.start", "status": response.status, "headers": headers}
