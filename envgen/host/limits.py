"""What one server allows. The command's options take their defaults from here."""

from dataclasses import dataclass

KEY_LENGTH = 255
PAGE_SIZE = 1_000


@dataclass(frozen=True)
class Limits:
    episodes: int = 100_000
    calls: int = 2_000
    body: int = 262_144
    depth: int = 32
    idle: int = 3_600
    size: int = 16 * 2**20
    open: int = 32
