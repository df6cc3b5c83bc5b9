"""How callers prove who they are, and the impostor whose proof does not match."""

from dataclasses import replace
from random import Random
from typing import Any

from envgen.engine.program import Program
from envgen.engine.state import State
from envgen.grading.task import Impostor, Proof
from envgen.runtime.run import Fact, Query
from envgen.runtime.stops import Discarded
from envgen.runtime.values import Row
from envgen.runtime.wire import exact
from envgen.tasks.context import Context
from envgen.tasks.requests.coherence import Intent
from envgen.tasks.requests.handling import Handling
from envgen.tasks.wording.values import field_name


def proving(program: Program, user: Row) -> Fact | None:
    """The field that a caller must be able to give, if the policy asks for one."""
    rule = program.blueprint.verifier
    return (user, user.table.position[rule.verifies]) if rule else None


def proof(context: Context, state: State, fact: Fact, posing_as: str | None) -> Proof:
    """An impostor gives what the row `posing_as` holds, in place of the user's own."""
    user, position = fact
    other = state.find(user.table, posing_as) if posing_as else user
    value = state.get(other or user, position)
    text = context.formatter.say(value, False, str)
    language = context.program.language
    name = field_name(user.table.fields[position])
    return Proof(name=name, text=language["wording"]["proof"].format(field=name, value=text))


def stranger(context: Context, fact: Fact, random: Random) -> str:
    """Another user, whose proof is not this one's."""
    (user, position), other = fact, random.choice(context.users)
    if str(other.base[position]).casefold() == str(user.base[position]).casefold():
        raise Discarded("an impostor would have the right details")
    return other.id


def is_private(handling: Handling, user: Row) -> bool:
    """Whether a request changes anything, or asks what only this user may know."""
    if handling.ends or handling.changed:
        # What users do to their own device is their own affair.
        writes = (s for s in handling.steps if s.edits and not (s.refused or s.tool.user))
        return not handling.ends and any(writes)
    reads = [need.read for need in handling.all_needs if not isinstance(need.read, Query)]
    return bool(handling.answers) and any(handling.state.owner(row) is user for row, _ in reads)


def turned_away(intent: Intent, fact: Fact) -> tuple[Intent, Impostor]:
    """An impostor's request comes to a refusal. With it goes what serving them would take."""
    handling, program = intent.handling, intent.state.world.program
    if not is_private(handling, fact[0]) or handling.declined:
        raise Discarded("an impostor asked for nothing that is private and allowed")
    assert program.blueprint.verifier is not None
    secrets: dict[str, Any] = {"proof": exact(intent.state.get(*fact))}
    if handling.answers:
        secrets["answer"] = handling.answers[intent.name]
    calls = [step.call for step in handling.steps if step.tool.name in program.writers]
    refusal = Handling(intent.state, reads=[fact], declined=[[program.blueprint.verifier.id]])
    return replace(intent, handling=refusal), Impostor(calls=calls, secrets=secrets)
