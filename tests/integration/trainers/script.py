"""What the drivers share. A driver runs in a trainer's environment, where envgen is absent.

Its standard input is the tasks, by id, and it saves what it saw in result.json.
"""

import json
import sys
from pathlib import Path

TASKS = json.load(sys.stdin)


def task_in(text):
    found = [task for task in TASKS.values() if task["prompt"] in text]
    return max(found, key=lambda task: len(task["prompt"]))


def turn(text, solve):
    """The next turn in Qwen's format: the whole solution as parallel calls, then a last word."""
    if not solve or "<tool_response>" in text:
        return "Done.<|im_end|>"
    calls = (f"<tool_call>\n{json.dumps(call)}\n</tool_call>" for call in task_in(text)["solution"])
    return "\n".join(calls) + "<|im_end|>"


def tools_in(text):
    return [
        json.loads(line) for line in text.split("<tools>\n")[1].split("\n</tools>")[0].split("\n")
    ]


def report(result):
    Path("result.json").write_text(json.dumps(result))
