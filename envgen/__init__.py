"""Stateful tool environments and verifiable tasks for training agents."""

import os
from typing import TYPE_CHECKING

from envgen.errors import EnvgenError

if TYPE_CHECKING:
    from envgen.pack.pack import Pack

__all__ = ["EnvgenError", "load"]
__version__ = "0.1.0"


def load(path: str | os.PathLike[str]) -> "Pack":
    """Opens the pack in a folder. Raises `EnvgenError` if it is damaged or too new."""
    from envgen.pack.pack import Pack

    return Pack(path)
