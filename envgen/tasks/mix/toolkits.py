"""The few tools that a shallow task lists.

The list follows from the names of the task's requests alone, so it says nothing of the outcome.
"""

from collections.abc import Collection, Iterable, Mapping
from random import Random

from envgen.tasks.context import Context

Toolkits = Mapping[str, frozenset[str]]  # by request


def toolkit(context: Context, request: str, seen: Iterable[str]) -> frozenset[str]:
    """All that any branch of the handling or of its duties can call, and the look-ups `seen`."""
    program = context.program
    kit = {*context.traits[request].tools, *(name for name in seen if name in program.tools)}
    # Any route to a working device is right.
    return frozenset(kit if kit.isdisjoint(program.lent) else kit | program.lent)


def listed(context: Context, kits: Toolkits, requests: Collection[str], wanted: int) -> list[str]:
    """The requests' toolkits, a write and a read that they do not need, and more up to `wanted`."""
    program, nodes = context.program, context.graph.graph.nodes
    names = {name for request in requests for name in kits[request]}
    about = {e for name in names & program.writers for e in nodes[name]["needs"]}
    taken = names | program.lent | program.waits
    spare = [name for name in program.tools if name not in taken]
    Random(f"tools/{context.environment.world.seed}/{sorted(set(requests))}").shuffle(spare)
    # Those that take the same kinds of row come first, or the arguments would show which to call.
    spare.sort(key=lambda name: about.isdisjoint(nodes[name]["needs"]))
    writes = [name for name in spare if name in program.writers]
    reads = [name for name in spare if name not in program.writers]
    names.update(writes[:1], reads[:1])
    more = [*writes[1:2], *(name for name in spare if name not in {*names, *writes[:2]})]
    names.update(more[: max(wanted - len(names), 0)])
    return [name for name in program.tools if name in names]
