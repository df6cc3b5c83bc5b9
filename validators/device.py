"""The user's own tools, which a spoken conversation reaches only by the names in its prompt."""

import re
from collections.abc import Iterator
from typing import Any

from validators.contents import Json
from validators.findings import Finding

LENT = " This is done on the user's own device."


def theirs(loaded: Any) -> dict[str, str]:
    """Each with its description."""
    tools = [tool["function"] for tool in loaded.start().tools]
    return {
        tool["name"]: " ".join(tool["description"].removesuffix(LENT).split())
        for tool in tools
        if tool["description"].endswith(LENT)
    }


def make(episode: Any, lent: dict[str, str], call: Json, asking: str = "Could you {step}?") -> None:
    """Makes a call, or asks the user to."""
    if call["name"] not in lent:
        episode.call(**call)
        return
    line = rf'^- (".*"): {re.escape(lent[call["name"]])}$'
    found = re.search(line, episode.messages[0]["content"], re.MULTILINE)
    names = re.findall('"(.*?)"', found[1]) if found else ["do what the prompt does not name"]
    options = [str(value).replace("_", " ") for value in call["arguments"].values()]
    named = [name for name in names if any(f" {option} " in f" {name} " for option in options)]
    named = named or [name for name in names if any(option in name for option in options)]
    episode.reply(asking.format(step=(named or names)[0]))


def check_out_of_reach(loaded: Any, task: Json) -> Iterator[Finding]:
    lent = theirs(loaded)
    for call in (call for call in task["solution"] if call["name"] in lent):
        episode = loaded.start(task["id"], spoken=True)
        listed = [tool["function"]["name"] for tool in episode.tools]
        if call["name"] in listed or episode.call(**call).ok:
            yield Finding("spoken", task["id"], f"The agent can use {call['name']} unasked.")
