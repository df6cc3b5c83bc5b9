"""What running a sound draft teaches, beyond what `check` warns of, and rows to show of it."""

import json
from collections.abc import Iterator

from envgen.blueprint.parse import parse
from envgen.blueprint.problems import BlueprintError
from envgen.design.finding import Finding
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.runtime.wire import shown
from envgen.tasks.context import Context
from envgen.tasks.requests.stats import RequestStats

_WASTED = 0.85  # of a request's draws
_ROWS = 4  # of each table


def wasteful(stats: RequestStats) -> Iterator[tuple[str, str]]:
    """The requests that give tasks, but seldom."""
    for name in stats.usable:
        found = stats.requests[name]
        if found.discards.total() > _WASTED * found.draws:
            causes = "; ".join(f"{n} because {why}" for why, n in found.discards.most_common(3))
            yield name, (
                f"Of {found.draws} draws, most were discarded: {causes}. Draw among the rows that "
                "fit, or give more users such rows."
            )  # fmt: skip


def implausible(context: Context) -> Iterator[Finding]:
    """Totals that the world leaves out of step with their rows, and fields that never vary."""
    program, state = context.program, context.untouched
    world = program.blueprint.world.name if program.blueprint.world else ""
    for entity, cells in sorted(context.totals.ledgers.items()):
        for owner, name in sorted(cells) if not state.select(program.entities[entity]) else ():
            table = program.entities[owner]
            field, values = table.shape.fields[name], context.field_stats.values
            counts = field.default is not None and program.default(field) == 0
            if counts and any(values(table, table.position[name])):
                message = (
                    f"{owner}.{name} starts from 0 and moves when a {entity} is made, yet the "
                    f"world gives it other values and has no {entity}. Seed the rows behind it."
                )
                yield Finding("lesson", world, message)
    written = {cell for traits in context.traits.values() for cell in traits.writes}
    checked = {cell for node in context.graph.graph.nodes.values() for cell in node["checks"]}
    for entity, name in sorted(checked - written):
        table = program.entities[entity]
        if name in table.position and not table.codecs[table.position[name]].compound:
            rows = context.field_stats.sample(table)
            if len(rows) >= 20 and len({row.base[table.position[name]] for row in rows}) == 1:
                message = f"A tool tests {entity}.{name}, but it is the same in every row. Vary it."
                yield Finding("lesson", world, message)


def some_rows(source: str) -> str:
    """The first rows of each table, which tend to belong together, if there is a world."""
    try:
        world = seed_world(Program(parse(source, "blueprint.py")), 0, 1)
    except BlueprintError:
        return ""
    lines = [f"It is now {world.program.now}."]
    for table, rows in world.rows.items():
        for row in list(rows.values())[:_ROWS]:
            values = dict(zip(table.position, map(shown, row.base), strict=True))
            lines.append(f"{table.name} {row.id} {json.dumps(values, ensure_ascii=False)[:400]}")
    return "\n".join(lines)
