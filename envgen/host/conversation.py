"""The tool by which an MCP client with no other channel holds a spoken conversation."""

from collections.abc import Callable
from typing import Any

from envgen.episode.episode import Episode
from envgen.episode.tools.layer import Added


def _says(episode: Episode) -> dict[str, Any]:
    return episode.trace.state.world.program.language["host"]


def user_tool(episode: Episode) -> Added | None:
    if not (episode.options.spoken and episode.task):
        return None
    taken = [tool["function"]["name"] for tool in episode.tools]
    return Added(
        "message_user", taken, _says(episode)["description"], [], message={"type": "string"}
    )


def instructions(episode: Episode) -> str:
    system, *said = (message["content"] for message in episode.messages)
    tool = user_tool(episode)
    return (
        f"{system}\n\n{_says(episode)['opening'].format(tool=tool.name, said=said[0])}"
        if tool
        else system
    )


def message_user(
    episode: Episode, tool: Added, arguments: Any, step: Callable[[dict[str, Any]], dict[str, Any]]
) -> dict[str, Any]:
    """A call's result. `step` takes the reply, as the route for replies would."""
    try:
        text = tool.read(arguments, message=str | None).get("message")
    except ValueError as error:
        return {"ok": False, "error": str(error)}
    said = episode.trace.last_heard()[1].text if text is None else step({"text": text})["text"]
    return {"ok": True, "value": {"user": said, "finished": said is None}}
