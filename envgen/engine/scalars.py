"""Names that moved to `envgen.runtime`."""

from envgen.runtime.scalars import as_object

__all__ = ["as_object"]
