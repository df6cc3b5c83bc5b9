"""Names that moved to `envgen.runtime`."""

from envgen.runtime.guards import weigh

__all__ = ["weigh"]
