"""Names that moved to `envgen.runtime`."""

from envgen.runtime.syntax import TANGLED, Tangled, callee, children, effort, walk

__all__ = ["TANGLED", "Tangled", "callee", "children", "effort", "walk"]
