"""The page's long texts, which everything else refers to by number."""

import json
from typing import Any

MAX_TEXT = 8_000


class Texts:
    """Each text once, since tasks and rollouts share system messages and most results."""

    def __init__(self, room: int) -> None:
        self.numbers: dict[str, int] = {}
        self._room = room

    @property
    def full(self) -> bool:
        return self._room <= 0

    def add(self, value: Any, whole: bool = False) -> int:
        """What is not text is added as JSON."""
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if len(text) > MAX_TEXT and not whole:
            half = MAX_TEXT // 2
            text = f"{text[:half]}\n[{len(text) - MAX_TEXT:,} characters left out]\n{text[-half:]}"
        if text not in self.numbers:
            self.numbers[text] = len(self.numbers)
            self._room -= len(text)
        self._room -= 30  # about what the entry that refers to it takes
        return self.numbers[text]
