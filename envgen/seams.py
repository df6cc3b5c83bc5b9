"""Finds what a seam's folder holds, so that a new criterion, tool layer or user is one new file."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any


@cache
def members(package: str) -> list[Any]:
    """The modules of a package that set an `ORDER`, in that order."""
    found = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    modules = [import_module(info.name) for info in found]
    return sorted((m for m in modules if hasattr(m, "ORDER")), key=lambda m: m.ORDER)
