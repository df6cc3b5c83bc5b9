"""Names that moved to `envgen.runtime`."""

from envgen.runtime.integrity import check_changes, check_world

__all__ = ["check_changes", "check_world"]
