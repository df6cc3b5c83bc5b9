"""How a user sounds: terse, chatty, impatient, careless with spelling, or plain."""

import re
from typing import Any
from zlib import crc32

from envgen.templates import phrases

_WORDS = phrases(__file__)
_SLIPS = _WORDS["misspellings"]


def _careless(line: str) -> str:
    return re.sub(r"(?<![\w{'])[a-z']+(?![\w}])", lambda w: _SLIPS.get(w[0], w[0]), line.lower())


_LINES: dict[str, dict[str, list[str]]] = {
    name: _WORDS["lines"]["plain"] | own for name, own in _WORDS["lines"].items()
}
_LINES["careless"] = {kind: [*map(_careless, lines)] for kind, lines in _LINES["plain"].items()}
_PERSONAS = list(_LINES.values())


def voice(conversation: str, sent: int, kinds: list[str], **values: Any) -> str:
    """One line of each kind. `conversation` settles the persona, and with `sent` the wording."""
    lines = _PERSONAS[crc32(conversation.encode()) % len(_PERSONAS)]
    pick = crc32(f"{sent}/{conversation}".encode()) >> 8
    return " ".join(lines[kind][pick % len(lines[kind])].format_map(values) for kind in kinds)
