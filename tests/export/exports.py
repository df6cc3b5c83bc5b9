"""Reading exports back."""

import json
from pathlib import Path

from envgen.training import Stepper

LOCKERS = Path(__file__).with_name("lockers.py")


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def rows(folder):
    return [row for path in sorted(folder.glob("*.jsonl")) for row in lines(path)]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def replayed(episode, row, say=None):
    """Steps through a transcript, perhaps with `say` in place of all its words."""
    stepper = Stepper(episode)
    for message in row["messages"]:
        if message["role"] == "assistant" and not stepper.done:
            stepper.step(message if say is None or "tool_calls" in message else {"content": say})
    return stepper
