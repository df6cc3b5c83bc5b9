"""A call or a reply: as the journal stores it, as a trace recalls it, and what it weighs."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

from envgen.engine.state import State
from envgen.episode.episode import Episode
from envgen.grading.trace import Action, Called, Entry, Result, Said, Trace
from envgen.host.wire import to_json
from envgen.runtime.values import parts

_VALUE_BYTES = 8  # for each value in a row, besides its text


def encoded(action: Action) -> str:
    """In the journal a call is `[name, arguments]`, and a reply is its text."""
    return to_json([action["name"], action["arguments"]] if "name" in action else action["text"])


def decoded(text: str) -> Action:
    step = json.loads(text)
    return {"text": step} if isinstance(step, str) else {"name": step[0], "arguments": step[1]}


def take(episode: Episode, action: Action) -> tuple[dict[str, Any], int]:
    """The step's result, and about how many bytes it and any new state add to the episode."""
    before = episode.trace.state
    if "name" in action:
        result = _json(episode.call(action["name"], action["arguments"]))
    else:
        result = {"text": episode.reply(action["text"])}
    after = episode.trace.state
    return result, len(to_json(result)) + (0 if after is before else _weight(after))


def _weight(state: State) -> int:
    """The trace keeps each state, and `/trace` hashes it, so all its changed rows count again."""
    values = (part for row in state.changed.values() for part in parts(row))
    return sum(_VALUE_BYTES + (len(part) if type(part) is str else 0) for part in values)


def recalled(trace: Trace, at: int) -> tuple[Action, dict[str, Any]]:
    """The step at a position in the trace, and what it was answered with."""
    entry = trace.entries[at]
    if type(entry) is Called:
        return _action(entry), _json(entry.result)
    answer = None
    for position in range(at + 1, len(trace.entries)):
        if _is_step(later := trace.entries[position]):
            break
        answer = later.text if type(later) is Said else answer
    return _action(entry), {"text": answer}


def journalled(trace: Trace) -> Iterator[str]:
    return (encoded(_action(entry)) for entry in trace.entries if _is_step(entry))


def traced(episode: Episode) -> bytes:
    """The body of `/trace`. Steps are decoded one at a time, since JSON swells when it is read."""
    trace, hashed = episode.trace, lru_cache(maxsize=1)(episode.state_hash)
    states = [state for *_, state in trace.history()]
    starts = [at for at, entry in enumerate(trace.entries) if _is_step(entry)]
    head, steps = f'{{"start_hash":"{hashed(trace.opening)}","steps":['.encode(), []
    for at, end in pairwise([*starts, len(states)]):  # an event belongs to its reply
        action, result = recalled(trace, at)
        step = action | {"result": result, "state_hash": hashed(states[end - 1])}
        steps.append(to_json(step).encode())
    return b"".join([head, b",".join(steps), b"]}"])


def _is_step(entry: Entry) -> bool:
    return type(entry) is Called or (type(entry) is Said and entry.by == "agent")


def _action(entry: Entry) -> Action:
    if type(entry) is Called:
        return {"name": entry.name, "arguments": entry.arguments}
    assert type(entry) is Said
    return {"text": entry.text}


def _json(result: Result) -> dict[str, Any]:
    return {"ok": result.ok, "value": result.value, "error": result.error}
