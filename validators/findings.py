"""What a check reports."""

import json
from typing import Any, NamedTuple


class Finding(NamedTuple):
    """`where` is a file, or a task's id."""

    check: str
    where: str
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.check}: {self.message}"


def brief(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 200 else text[:200] + "..."
