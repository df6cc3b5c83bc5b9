"""Episode ids. The first four digits choose the worker, and the other 32 cannot be guessed."""

import hmac
import re
import secrets

_ID = re.compile(r"[0-9a-f]{36}")


def new_id(secret: bytes, key: str | None, parent: str = "") -> str:
    """The same for the same idempotency key, so that a retry finds what the first try made.

    A fork stays with its parent's worker, where the two share their rows.
    """
    if key is None:
        digits = secrets.token_hex(18)
    else:
        digits = hmac.digest(secret, f"id/{parent}/{key}".encode(), "sha256").hex()[:36]
    return (parent or digits)[:4] + digits[4:]


def owner(episode_id: str, workers: int) -> int:
    return int(episode_id[:4], 16) % workers if _ID.fullmatch(episode_id) else 0


def default_token(secret: bytes) -> str:
    """Made from the secret, so that a server with a journal keeps its token over a restart."""
    return hmac.digest(secret, b"token", "sha256").hex()[:40]
