"""Fills in the templates of prompts/."""

import re
from pathlib import Path

from envgen.llm.reply import Message

FOLDER = Path(__file__).with_name("prompts")


def render(name: str, /, **values: object) -> str:
    """A missing value raises. Values are not searched for placeholders in their turn."""
    template = (FOLDER / f"{name}.txt").read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda match: str(values[match[1]]), template)


def planning(name: str, /, **values: object) -> list[Message]:
    return _messages(render("purpose"), render(name, **values))


def coding(name: str, /, **values: object) -> list[Message]:
    language = render("language", example=render("example").strip())
    return _messages(f"{render('purpose')}\n{language}", render(name, **values))


def alone(name: str, /, **values: object) -> list[Message]:
    return [{"role": "user", "content": render(name, **values)}]


def _messages(system: str, user: str) -> list[Message]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]
