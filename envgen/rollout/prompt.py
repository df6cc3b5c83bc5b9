"""Fills in the templates of prompts/."""

import re
from pathlib import Path

from envgen.llm.reply import Message


def asking(name: str, /, **values: object) -> list[Message]:
    """A chat of one message. A missing value raises."""
    template = (Path(__file__).with_name("prompts") / f"{name}.txt").read_text("utf-8")
    text = re.sub(r"\{\{(\w+)\}\}", lambda match: str(values[match[1]]), template)
    return [{"role": "user", "content": text}]
