"""What must hold after a call: unique fields, references and invariants."""

from typing import Any

from support.kinds import shown
from support.run import Crash, Refused, Run
from support.transaction import Transaction, Values, column_of
from support.values import rows_in

_HOPS = 3


def check_changes(transaction: Transaction) -> None:
    """Checks the rows that a call changed, and the invariants of the rows around them."""
    before = transaction.before
    for row, old in before.items():
        if row not in transaction.gone:
            _check_row(transaction, row, old)
    touched, rows = {type(row) for row in before}, list(before)
    dependent = [cls for cls in transaction.service.models if cls.__shape__.depends & touched]
    if dependent:
        rows += [row for row in _referred(transaction) if type(row) in dependent]
        for row in before:
            for entity, via in row.__shape__.referrers:
                rows += transaction.holders(row, entity, via) if entity in dependent else ()
    for row in dict.fromkeys(rows):
        valid = row.__shape__.valid
        if valid and row not in transaction.gone and not Run(transaction).do(valid, row):
            values = transaction.values(row).items()
            listed = ", ".join(f"{name}={shown(value)!r:.40}" for name, value in values)
            raise Crash(f"{type(row).__name__} {row.id} breaks its invariant, with {listed}")


def _check_row(transaction: Transaction, row: Any, old: Values | None) -> None:
    values = transaction.values(row)
    for name, slot in row.__shape__.fields.items():
        value = values[name]
        if (
            column_of(row, slot).unique
            and value is not None
            and (old is None or old[name] != value)
            and len(transaction.where(type(row), {name: value})) > 1
        ):
            raise Refused(
                f'Another {type(row).__name__} already has the {slot.wire} "{shown(value)}".'
            )
    for name in row.__shape__.links:
        for other in rows_in(values[name]):
            if other in transaction.gone:
                raise Crash(f"{row.id} refers to {other.id}, which has been deleted")


def _referred(transaction: Transaction) -> list[Any]:
    def now(row: Any) -> Values | None:
        return None if row in transaction.gone else transaction.values(row)

    found: dict[Any, None] = {}
    level = [(row, values) for row, old in transaction.before.items() for values in (old, now(row))]
    for _ in range(_HOPS):
        held = dict.fromkeys(
            other
            for row, values in level
            if values
            for name in row.__shape__.links
            for other in rows_in(values[name])
        )
        level = [(row, now(row)) for row in held if row not in found]
        found |= held
    return list(found)
