"""Planting a look-alike where a user has none.

The look-alike is another user's row, moved over with all that hangs from it. Unlike a made-up
row, it comes with consistent dates, totals and children.
"""

from random import Random

from envgen.engine.state import State
from envgen.runtime.values import Row, rows_in
from envgen.tasks.context import Context
from envgen.tasks.scenario.boundaries import edited, sound

_DONORS = 25
_MAX_FAMILY = 30


def plant(context: Context, state: State, original: Row, random: Random) -> State | None:
    """`state` with a row like `original` beside it, or None if the world has none that fits."""
    table, field_stats = original.table, context.field_stats
    if not table.shape.owner or state.values(original) is None:
        return None
    link = table.position[table.shape.owner[0]]
    parent, distinct = state.get(original, link), field_stats.distinct(table, link)
    if distinct is None or parent is None:
        return None
    siblings, rows = state.select(table, link, parent), field_stats.sample(table)
    donors = [
        row
        for row in random.sample(rows, min(len(rows), _DONORS))
        if state.owner(row) not in (None, state.owner(original))
        and not any(
            state.get(row, p) == state.get(other, p) for p in distinct for other in siblings
        )
    ]

    def differences(row: Row) -> int:
        return sum(
            state.get(row, p) != state.get(original, p)
            for p in range(len(table.fields))
            if p != link
        )

    for donor in sorted(filter(differences, donors), key=differences)[:5]:
        moved = edited(state, donor, {link: parent})
        if _self_contained(context, state, donor, link) and sound(context, state, moved, donor):
            return moved
    return None


def _self_contained(context: Context, state: State, donor: Row, link: int) -> bool:
    """Whether nothing but `link` ties the donor and its descendants to its user's other rows."""
    family = [donor]
    for row in family:
        for table, position in row.table.referrers:
            for other in state.select(table, position, row):
                if other not in family:
                    if (
                        table.shape.owner[:1] != (table.fields[position].name,)
                        or len(family) > _MAX_FAMILY
                    ):
                        return False
                    family.append(other)
    # A row that is counted in a total of its user's cannot leave without changing it.
    entities = context.program.entities
    for row in family:
        for entity, _ in context.totals.ledgers.get(row.table.name, ()):
            theirs = entities[entity].shape.owner or entities[entity] in context.program.accounts
            if theirs and not any(other.table.name == entity for other in family):
                return False
    held = [
        other
        for row in family
        for position in row.table.links
        if (row, position) != (donor, link)
        for other in rows_in(state.get(row, position))
    ]
    return all(other in family or state.owner(other) is None for other in held)
