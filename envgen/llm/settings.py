"""Which model plays which role, on which server, and within which limits."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from envgen.errors import UsageError

DEFAULT_BUDGET = 1_000_000
DEFAULT_CONCURRENCY = 8
DEFAULT_TIMEOUT = 1800.0  # a local model may take long over a whole blueprint
EVERY_ROLE = ""


@dataclass(frozen=True)
class Endpoint:
    model: str
    base_url: str
    key: str = field(repr=False)
    api: str | None = None  # "chat" or "responses"; None is the first, until it asks for the second

    def __str__(self) -> str:
        """As messages show it: a URL's password and query may be secrets."""
        url = urlsplit(self.base_url)
        return f"{self.model} at {url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"


@dataclass(frozen=True)
class Settings:
    model: str | None = None
    base_url: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)  # role -> MODEL or MODEL@URL
    budget: int | None = None  # tokens; None is the command's default
    concurrency: int = DEFAULT_CONCURRENCY
    batch: Path | None = None
    timeout: float = DEFAULT_TIMEOUT
    # These three are by role, or under EVERY_ROLE.
    api: Mapping[str, str] = field(default_factory=dict)
    reasoning_effort: Mapping[str, str] = field(default_factory=dict)
    extra_body: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def fields(self, role: str) -> dict[str, Any]:
        """What the user adds to each request of the role's."""
        effort = self.reasoning_effort.get(role, self.reasoning_effort.get(EVERY_ROLE))
        extra = self.extra_body.get(role, self.extra_body.get(EVERY_ROLE, {}))
        return {"reasoning_effort": effort, **extra} if effort else dict(extra)

    def endpoint(self, role: str) -> Endpoint:
        model, at, rest = (self.roles.get(role) or self.model or "").partition("@http")
        if not model:
            raise UsageError(
                f"No model is set for the {role} role. Pass --model NAME, with OPENAI_API_KEY "
                "set for a hosted model or --base-url URL for your own server."
            )
        url = f"http{rest}" if at else self.base_url or os.environ.get("OPENAI_BASE_URL")
        key = os.environ.get(f"OPENAI_API_KEY_{role.upper()}") or os.environ.get("OPENAI_API_KEY")
        key = (key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise UsageError("The API key has characters that no key has. Copy it again.")
        if not (url or key or self.batch):
            raise UsageError(
                f"There is no server for {model}. Set OPENAI_API_KEY for OpenAI, or pass "
                "--base-url URL for any server that speaks its protocol."
            )
        if url and not _is_url(url):
            raise UsageError("The base URL must look like http://127.0.0.1:8000/v1.")
        api = self.api.get(role, self.api.get(EVERY_ROLE))
        return Endpoint(model, url or "https://api.openai.com/v1", key, api)


def _is_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
