"""How a user sounds: terse, chatty, impatient, careless with spelling, or plain."""

import re
from functools import lru_cache
from typing import Any
from zlib import crc32

from envgen.languages.language import Language


def _careless(line: str, slips: dict[str, str]) -> str:
    return re.sub(r"(?<![\w{'])[a-z']+(?![\w}])", lambda w: slips.get(w[0], w[0]), line.lower())


@lru_cache(maxsize=64)
def _personas(language: Language) -> list[dict[str, list[str]]]:
    lines, slips = language["listening"]["lines"], language["listening"]["misspellings"]
    personas = {name: lines["plain"] | own for name, own in lines.items()}
    if language.english:
        plain = lines["plain"].items()
        personas["careless"] = {kind: [_careless(s, slips) for s in said] for kind, said in plain}
    return list(personas.values())


def voice(language: Language, conversation: str, sent: int, kinds: list[str], **values: Any) -> str:
    """One line of each kind. `conversation` settles the persona, and with `sent` the wording."""
    personas = _personas(language)
    lines = personas[crc32(conversation.encode()) % len(personas)]
    pick = crc32(f"{sent}/{conversation}".encode()) >> 8
    said = (lines[kind][pick % len(lines[kind])].format_map(values) for kind in kinds)
    return language.gap.join(said)
