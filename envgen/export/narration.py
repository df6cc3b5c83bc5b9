"""The reference agent's account of what it did and why, from what its calls have shown it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from envgen.engine.draws import Dice
from envgen.engine.state import State
from envgen.episode.episode import Episode
from envgen.episode.tools.noise import Noise
from envgen.grading.changes import differing
from envgen.grading.speaking import account, spelled
from envgen.grading.task import Task, Wait
from envgen.grading.trace import Called, Served
from envgen.runtime.run import Query, Read
from envgen.runtime.stops import Stop
from envgen.runtime.values import Row, rows_in
from envgen.runtime.wire import exact
from envgen.tasks.requests.handling import draw, handle
from envgen.templates import phrases

WORDS = phrases(__file__)
_ROWS, _FACTS = 2, 3  # the most that are told of one call or refusal, and of one row
_UNTOLD = ("list", "dict", "record", "Note")


class Narrator:
    """It speaks of `episode` as that stands at the time."""

    def __init__(self, episode: Episode, task: Task) -> None:
        self.episode, self.task = episode, task
        self.program = episode.trace.state.world.program
        self.random = episode.options.random(task.id, "narration")

    def say(self, kind: str, **values: str) -> str:
        text = self.random.choice(WORDS[kind]).format(**values).replace("  ", " ").strip()
        return str(text[:1].upper() + text[1:])

    def ask(self, request: int) -> str:
        vague = self.task.turns[request]["detail"]["vague"]
        return self.say("gap") if vague.startswith("(") else self.say("detail", vague=vague)

    def account(self, request: int) -> str:
        share = self.task.expected["requests"][request]
        if (key := share["answer"]) and (field := self.program.blueprint.requests[key].answer):
            answer = spelled(self.program, field.type, self.task.expected["answers"][key])
            if field.type.bare.kind == "bool":
                return f"{answer}."
            compound = field.type.bare.kind in ("list", "dict", "record")
            return self.say("listed" if compound else "answered", answer=answer)
        if share.get("idle") and share.get("objects"):
            return self.say("objected")
        if share.get("idle"):
            return self.say("idle", seen=self._grounds(request, None))
        made, writes, options = self._made(), share["writes"], self.episode.options
        if "wait" in share:
            writes = [at for at in writes if at > share["wait"]["at"]]
        did = self.did([made[at] for at in writes if at in made])
        if "wait" in share:
            # In a conversation the first part has been told already.
            first = [made[at] for at in share["writes"] if at < share["wait"]["at"] and at in made]
            told = (
                [] if options.dialogue or options.spoken else [self.did(first), self.say("waited")]
            )
            did = " ".join(filter(None, [*told, self._came_of_it(share["wait"]), did]))
        if options.spoken and any(at not in made for at in writes):
            did = f"{self.say('together')} {did}"  # the user made those, on their own device
        if not share["declined"]:
            return self.say("done", did=did)
        why = " ".join(
            f"{self.say('rule', rule=self.program.rules[rule])} {self._grounds(request, rule)}"
            for rule in dict.fromkeys(group[0] for group in share["declined"])
        )
        return self.say("partly" if share["writes"] else "refused", why=why.strip(), did=did)

    def must_wait(self, request: int) -> str:
        """What has been done so far, and that the rest has to wait."""
        made, writes = self._made(), self.task.expected["requests"][request]["writes"]
        return self.say("waits", did=self.did([made[at] for at in writes if at in made]))

    def _came_of_it(self, wait: Wait) -> str:
        """What the happening changed in the deciding rows, as far as they were shown after it."""
        calls = [served for _, served in self.episode.trace.served()]
        at = next(n for n, served in enumerate(calls) if served.tool in self.program.waits)
        before, after = calls[at].before, calls[at].after
        shown = {row for served in calls[at:] for row in rows_in(served.returned)}
        told = []
        for row in calls[at].written:
            old, new, name = before.values(row), after.values(row), row.table.name
            deciding = [name, row.id] in wait["rows"] or [name, None] in wait["rows"]
            if old and new and deciding and row in shown:
                facts = self._facts(after, row, differing(self.program, row.table, old, new))
                told += [self.say("came_of_it", row=self._name(row), facts=facts)] if facts else []
        return " ".join(told[:_ROWS])

    def did(self, writes: list[Called]) -> str:
        told, before = [], None
        for served in (call.served for call in writes if call.served):
            tool = self.program.tools[served.tool]
            action = _action(tool.node.name, tool.description)
            if action and action != before and not served.ends:
                told.append(self.say("action", action=action))
            told += self._effects(served, named=bool(action))
            before = action
        if any(type(note) is Noise and note.reference for call in writes for note in call.notes):
            told.append(self.say("recovered"))
        return " ".join(dict.fromkeys(told))

    def _made(self) -> dict[int, Called]:
        """The calls that carried out the solution's writes so far, by their place in it."""
        calls = [e for e in self.episode.trace.entries if type(e) is Called and e.served]
        found = {}
        for at in (at for share in self.task.expected["requests"] for at in share["writes"]):
            wanted = self.task.solution[at]["name"], self.task.solution[at]["arguments"]
            for place, call in enumerate(calls):
                if call.served and (call.served.tool, call.served.arguments) == wanted:
                    found[at], calls = call, calls[place + 1 :]
                    break
        return found

    def _effects(self, served: Served, named: bool) -> Iterator[str]:
        """With the action `named`, a bare "I've updated" would add nothing."""
        if served.ends:
            yield self.say("handed_over")
            return
        returned, given = set(rows_in(served.returned)), list(served.arguments.values())
        known = [row for row in served.written if row in returned or row.id in given]
        for place, row in enumerate(sorted(known, key=lambda row: row not in returned)[:_ROWS]):
            old, new, name = served.before.values(row), served.after.values(row), self._name(row)
            if new is None:
                yield self.say("deleted", row=name)
                continue
            asked = [at for at, value in enumerate(new) if exact(value) in given]
            if old is None:
                fields = row.table.fields
                places = [at for at, f in enumerate(fields) if f.type.bare.kind == "Money"]
                places = [at for at in places if row in returned and new[at]] + asked
                places = [at for at in places if new[at] is not self.episode.user]
            else:
                places = differing(self.program, row.table, old, new)
                places = [at for at in places if row in returned or at in asked]
                places = [at for at in places if new[at] is not None]
            kind, facts = "updated" if old else "created", self._facts(served.after, row, places)
            if old and facts.startswith("status ") and len(places) == 1:
                yield self.say("status", row=name, facts=facts.removeprefix("status "))
            elif old and len(places) == 1 and type(new[places[0]]) is bool:
                flag = row.table.fields[places[0]].name.replace("_", " ")
                yield self.say("marked" if new[places[0]] else "unmarked", row=name, facts=flag)
            elif facts or not (old and (place or named)):
                yield self.say(f"{kind}_with" if facts else kind, row=name, facts=facts)

    def _grounds(self, request: int, rule: str | None) -> str:
        """What decides a request: of that, only what was shown and is the user's to know."""
        if "posing_as" in self.task.origin:
            return self.say("unverified")
        shown = {row for _, s in self.episode.trace.served() for row in rows_in(s.returned)}
        state, reads = self._deciding(request, rule)
        places: dict[Row, list[int]] = {}
        for row, at in (read for read in reads if not isinstance(read, Query)):
            mine = (
                row in shown and state.values(row) and state.owner(row) in (self.episode.user, None)
            )
            if mine and at not in row.table.links:
                places.setdefault(row, []).append(at)
        if len(places) > _ROWS + 1:  # a count or a sum, which a few of its rows do not explain
            return ""
        told = ((row, self._facts(state, row, found)) for row, found in places.items())
        return " ".join(self.say("seen", row=self._name(r), facts=f) for r, f in told if f)

    def _deciding(self, request: int, rule: str | None) -> tuple[State, list[Read]]:
        """The request is handled again, to see what the rule or, with none, its last test read."""
        made, shares = self._made(), self.task.expected["requests"]
        later = (made[at].served for s in shares[request:] for at in s["writes"] if at in made)
        state = next((served.before for served in later if served), self.episode.trace.state)
        with suppress(Stop, LookupError):
            spec, user = self.task.origin["requests"][request], self.episode.user
            assert user
            script, dice = self.program.scripts[spec["request"]], Dice(None, spec["draws"])
            handling = handle(draw(script, state, user, dice, traced=False), state, may_idle=True)
            if rule is None and handling.idle and not handling.futile:
                return state, handling.reads[-1:]
            for step in handling.futile if rule is None else ():
                return step.before, step.outcome.run.reads[-1:] if step.outcome.stop else []
            for step in handling.steps:
                run = step.outcome.run
                for check in run.checks:
                    if check.rule == rule and not check.held:
                        return step.before, run.reads[check.start : check.end]
        return state, []

    def _name(self, row: Row) -> str:
        noun = row.table.shape.table.rpartition("__")[2].replace("_", " ")
        return WORDS["own_row"] if row is self.episode.user else f"{noun} {row.id}"

    def _facts(self, state: State, row: Row, places: list[int]) -> str:
        values: Any = state.values(row)
        facts = []
        for at in dict.fromkeys(places):
            field, value = row.table.fields[at], exact(values[at])
            name, kind = field.name.replace("_", " "), field.type.bare.kind
            if kind == "bool" and value is not None:
                facts.append(f'"{name}" switched {"on" if value else "off"}')
            elif value is None:
                facts.append(f'"{name}" empty')
            elif kind not in _UNTOLD:
                text = spelled(self.program, field.type, value)
                facts.append(f"{name} {text.replace('_', ' ') if kind == 'Literal' else text}")
        *first, last = facts[:_FACTS] or [""]
        return f"{', '.join(first)} and {last}" if first else last


class BriefNarrator(Narrator):
    """For a language other than English, whose records cannot be told by their names in code."""

    def say(self, kind: str, **values: str) -> str:
        return str(self.random.choice(self.program.language["agent"][kind]))

    def ask(self, request: int) -> str:
        return self.say("detail")

    def account(self, request: int) -> str:
        return account(self.program, self.task, request, self.say)

    def did(self, writes: list[Called]) -> str:
        return ""


def _action(tool: str, description: str) -> str:
    """Such as "cancel the order", if the description opens with the verb in the tool's name."""
    clause = re.split(r"[.,;:(\n]", description, maxsplit=1)[0].strip()
    verb, *rest = clause.split() or [""]
    plain = len(rest) <= 7 and {"a", "an", "or", "caller", "caller's", "user's", "one"}.isdisjoint(
        rest[1:]
    )
    if not (plain and rest[:1] in (["a"], ["an"]) and verb.lower() in tool.split("_")):
        return ""
    return " ".join([verb.lower(), "the", *rest[1:]])
