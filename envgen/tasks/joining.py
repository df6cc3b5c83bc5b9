"""How each request of a task stands to those before it, which decides how it is put."""

from typing import Any

from envgen.runtime.run import Query
from envgen.runtime.values import Row
from envgen.tasks.draft import Draft, Part
from envgen.tasks.wording.message import Item, repeated, shortened
from envgen.tasks.wording.sentences import Wording


def items(draft: Draft) -> list[Item]:
    """The order is given wherever one request writes what another uses, whatever comes of it."""
    parts = draft.parts
    found = [Item(parts[0].wording, "also")]
    uses = [_uses(part) for part in parts] if len(parts) > 1 else []
    for at, part in enumerate(parts[1:], 1):
        last, (reads, writes) = parts[at - 1], uses[at]
        follows = [bool(w & reads or writes & r or w & writes) for r, w in uses[:at]]
        wording = again = _again(draft, part, last)
        if wording is None:
            made = {row.table for row, (old, _) in last.intent.edits.items() if old is None}
            plain = made.isdisjoint(row.table for row in part.intent.subjects)
            whole = found[-1].wording.text == last.wording.text
            wording = shortened(part.wording, last.wording) if plain and whole else part.wording
        shared = set(part.intent.subjects) & set(last.intent.subjects)
        if follows[-1]:
            found.append(Item(wording, "then"))
        elif any(follows) or part.intent.closes or "interaction" in part.tags:
            found.append(Item(wording, "after" if at > 1 and not part.handling.ends else "then"))
        else:
            found.append(Item(wording, "related" if shared or again else "also"))
    return found


def _uses(part: Part) -> tuple[set[Any], set[Any]]:
    """The facts and the tables that it reads, and those that it writes or would."""
    handling = part.handling
    read = [need.read for need in handling.all_needs]
    read += [each for ref in part.wording.refs for each in ref.reads]
    reads: set[Any] = {each.table if isinstance(each, Query) else each for each in read}
    reads |= {ref.value.table for ref in part.wording.refs if ref.kind == "new"}
    tables = {row.table for row, values in part.intent.edits.items() if None in values}
    return reads, {*part.intent.cells, *tables}


def _again(draft: Draft, part: Part, last: Part) -> Wording | None:
    """Fewer words, if it differs from the last request in one row and nothing else."""
    if part.intent.name != last.intent.name or part.wording.claim or part.wording.preference:
        return None
    if last.wording.claim:
        return None
    mine, theirs = part.intent.drawn.locals, last.intent.drawn.locals
    used = draft.context.traits[part.intent.name].used
    rows = [mine[name] for name in used if mine[name] != theirs[name]]
    if len(rows) != 1 or not isinstance(rows[0], Row) or not part.wording.only(rows[0]):
        return None
    slots = [slot for slot in part.wording.slots if slot.value is rows[0]]
    others = {slot.words for slot in part.wording.slots if slot.value is not rows[0]}
    same = slots and others <= {slot.words for slot in last.wording.slots}
    return repeated(part.wording.language, slots[0]) if same else None
