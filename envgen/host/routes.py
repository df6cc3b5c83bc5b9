"""The one table of routes. Dispatch, the token check, metrics and OpenAPI all read it."""

from dataclasses import dataclass
from typing import Literal

from envgen.host import bodies
from envgen.host.wire import Refusal


@dataclass(frozen=True)
class Route:
    name: str
    method: str
    path: str
    who: Literal["anyone", "trainer", "agent"]
    summary: str
    gives: type[bodies.Body] | None = None
    takes: type[bodies.Body] | None = None
    keyed: bool = False


# fmt: off
ROUTES = (
    Route("health", "GET", "/health", "anyone", "Whether the server can work", bodies.Health),
    Route("openapi", "GET", "/openapi.json", "anyone", "This description"),
    Route("metrics", "GET", "/metrics", "trainer", "Prometheus metrics"),
    Route("packs", "GET", "/packs", "trainer", "List the packs", bodies.Packs),
    Route("tasks", "GET", "/packs/{name}/tasks", "trainer", "List a pack's tasks", bodies.Tasks),
    Route("start", "POST", "/episodes", "trainer", "Start an episode",
          bodies.Started, bodies.Start, keyed=True),
    Route("state", "GET", "/episodes/{id}", "trainer", "Read an episode's state", bodies.State),
    Route("close", "DELETE", "/episodes/{id}", "trainer", "Close an episode"),
    Route("trace", "GET", "/episodes/{id}/trace", "trainer", "Read every step", bodies.Trace),
    Route("fork", "POST", "/episodes/{id}/fork", "trainer", "Copy an episode as it stands",
          bodies.Started, keyed=True),
    Route("grade", "POST", "/episodes/{id}/grade", "trainer", "Grade, and take no more steps",
          bodies.Grade),
    Route("faults", "GET", "/episodes/{id}/faults", "trainer", "Read each criterion's faults",
          bodies.Faults),
    Route("call", "POST", "/episodes/{id}/calls", "agent", "Call a tool",
          bodies.Result, bodies.Call, keyed=True),
    Route("reply", "POST", "/episodes/{id}/replies", "agent", "Say something to the user",
          bodies.UserMessage, bodies.Reply, keyed=True),
    Route("mcp", "POST", "/episodes/{id}/mcp", "agent", "MCP over streamable HTTP"),
)
# fmt: on

_BY_PATH = {
    path: {route.method: route for route in ROUTES if route.path == path}
    for path in {route.path for route in ROUTES}
}


def find(method: str, path: str) -> tuple[Route, str]:
    """The route of a request, and the episode id or pack name in its path."""
    parts = path.removesuffix("/").split("/")
    target = ""
    if len(parts) > 2:
        target, parts[2] = parts[2], "{id}" if parts[1] == "episodes" else "{name}"
    methods = _BY_PATH.get("/".join(parts))
    if methods is None:
        raise Refusal(404, "There is no such route. /openapi.json lists them.")
    if method not in methods:
        raise Refusal(405, f"Use {' or '.join(methods)}.", ("allow", ", ".join(methods)))
    return methods[method], target
