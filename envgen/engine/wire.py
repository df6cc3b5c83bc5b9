"""Names that moved to `envgen.runtime`."""

from envgen.runtime.wire import CENT, MAX_AMOUNT, codec, exact, load_fields, result, shown

__all__ = ["CENT", "MAX_AMOUNT", "codec", "exact", "load_fields", "result", "shown"]
