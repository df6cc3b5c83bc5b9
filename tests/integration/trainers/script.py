"""The scripted policy, and what the drivers share.

A driver runs in a trainer's environment, where envgen is absent. Its standard input is a right
transcript for each task, by id, and it saves what it saw in result.json.
"""

import json
from pathlib import Path

ATTEMPTS = ("right", "wrong", "lost")
GIBBERISH = "Banana."


def row_in(rows, text):
    found = [row for row in rows.values() if row["messages"][1]["content"] in text]
    return max(found, key=lambda row: len(row["messages"][1]["content"]))


def next_message(row, way, turn):
    """A wrong try makes the same calls with gibberish or, where words do not count, none at all.

    A lost one opens with a call on which the host fails.
    """
    plan = [message for message in row["messages"] if message["role"] == "assistant"]
    if way == "lost":
        crash = {"name": row["tools"][0]["function"]["name"], "arguments": {"crash": 0}}
        plan = [{"content": "", "tool_calls": [{"id": "crash", "function": crash}]}, *plan]
    if way == "wrong":
        plan = [m if "tool_calls" in m else {"content": GIBBERISH} for m in plan]
        plan = plan if row["options"]["spoken"] else []
    return plan[turn] if turn < len(plan) else {"content": GIBBERISH}


class Sampler:
    """One rollout of the scripted policy in Qwen's format, token by token."""

    def __init__(self, rows, tokenizer, prompt_ids, way):
        text, self.tokenizer, self.sampled = tokenizer.decode(prompt_ids), tokenizer, []
        self.row, self.way, self.prompt_ids = row_in(rows, text), way, list(prompt_ids)
        listed = text.split("<tools>\n")[1].split("\n</tools>")[0]
        self.tools = [json.loads(line) for line in listed.split("\n")]

    def turn(self):
        message = next_message(self.row, self.way, len(self.sampled))
        calls = [
            json.dumps(c["function"], ensure_ascii=False) for c in message.get("tool_calls", [])
        ]
        text = "\n".join(f"<tool_call>\n{call}\n</tool_call>" for call in calls)
        self.sampled.append(self.tokenizer.encode(f"{message['content']}{text}<|im_end|>"))
        return list(self.sampled[-1])

    def seen(self, reward, ids=(), mask=()):
        messages, tools = self.row["messages"], self.row["tools"]
        return {
            "task": self.row["task_id"],
            "way": self.way,
            "tools": self.tools,
            "reward": reward,
            "ids": ids,
            "mask": mask,
            "sampled": self.sampled,
            "text": self.tokenizer.decode([*self.prompt_ids, *ids]),
            "rendered": self.tokenizer.apply_chat_template(messages, tools=tools, tokenize=False),
        }


def report(result):
    Path("result.json").write_text(json.dumps(result))
