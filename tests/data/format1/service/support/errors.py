"""Failures that are the input's or the surroundings' fault, as opposed to bugs in envgen."""

from collections.abc import Iterable
from difflib import get_close_matches


class EnvgenError(Exception):
    """The work failed. The message names the cause and, where there is one, the fix."""

    exit_code = 1


class UsageError(EnvgenError):
    """The arguments make no sense, so no work was started."""

    exit_code = 2


def suggest(word: str, options: Iterable[str]) -> str:
    """A sentence that offers the nearest spelling or, failing that, the first few options."""
    known = list(options)
    if close := get_close_matches(word[:100], known, n=1):
        return f'Did you mean "{close[0]}"?'
    if not known:
        return "There are none."
    return f"Use one of: {', '.join(known[:12])}{', ...' if len(known) > 12 else '.'}"
