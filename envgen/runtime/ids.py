"""Opaque, seeded ids."""

import re
from functools import cache, lru_cache
from hashlib import blake2b


@cache
def _pieces(pattern: str) -> list[str]:
    """For each character of an id, the characters that it may be."""
    choices = {"#": "0123456789", "?": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
    return [choices.get(piece, piece[-1]) for piece in re.findall(r"\\.|.", pattern, re.DOTALL)]


@lru_cache(maxsize=4096)
def candidate_id(pattern: str, stream: str, entity: str, number: int) -> str:
    """The id that a stream offers at a position. One that was ever in use is passed over."""
    digest = int.from_bytes(blake2b(f"{stream}/{entity}/{number}".encode()).digest())
    letters = []
    for choices in _pieces(pattern):
        digest, index = divmod(digest, len(choices))
        letters.append(choices[index])
    return "".join(letters)


def id_pattern(pattern: str) -> str:
    """A regular expression for the ids of a pattern."""
    return "".join(f"[{re.escape(choices)}]" for choices in _pieces(pattern))
