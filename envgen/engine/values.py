"""Names that moved to `envgen.runtime`."""

from envgen.runtime.values import (
    FrozenDict,
    FrozenList,
    Record,
    Row,
    Table,
    Values,
    parts,
    rows_in,
    thawed,
)

__all__ = [
    "FrozenDict",
    "FrozenList",
    "Record",
    "Row",
    "Table",
    "Values",
    "parts",
    "rows_in",
    "thawed",
]
