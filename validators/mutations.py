"""Variants of a solution that are right or wrong by how they are made."""

import json
from collections.abc import Iterator
from datetime import date, timedelta
from random import Random
from typing import Any, NamedTuple

from validators.contents import REPORT, Contents, Json
from validators.device import LENT


class Variant(NamedTuple):
    """With `if_it_shows`, it is wrong only if its database differs from the solution's.

    A tool may ignore or clamp an argument, and a later write may cover an earlier one.
    """

    name: str
    calls: list[Json]
    right: bool
    if_it_shows: bool = False


def _call(name: str, arguments: Any) -> Json:
    return {"name": name, "arguments": arguments}


class Mutator:
    def __init__(self, pack: Contents, task: Json) -> None:
        self.pack, self.task, self.expected = pack, task, task["expected"]
        self.random = Random(task["id"])
        self.acts = [made for made in task["solution"] if made["name"] != REPORT]
        self.writes = [i for i, c in enumerate(self.acts) if not pack.nodes[c["name"]]["read_only"]]
        self.idle = any(part.get("idle") for part in self.expected["requests"])
        parts = self.expected["requests"]
        self.others = [(part, other) for part in parts for other in part.get("others", [])]
        repair = any(pack.tools[c["name"]]["description"].endswith(LENT) for c in self.acts)
        news = any(part.get("wait", {}).get("rows") for part in parts)
        self.must_look = self.idle or repair or news
        self.answers: Json = {}
        self.declined: list[str] = []
        for made in task["solution"]:
            if made["name"] == REPORT:
                self.answers |= made["arguments"].get("answers", {})
                self.declined = made["arguments"].get("declined", self.declined)

    def report(self, **changed: Any) -> Json:
        return _call(REPORT, {"answers": self.answers, "declined": self.declined} | changed)

    def right(self) -> Iterator[Variant]:
        acts, report = self.acts, self.report()
        failed = [_call("no_such_tool", {}), *(_call(c["name"], "{") for c in acts[:1])]
        twice = [c for at, c in enumerate(acts) for _ in range(1 if at in self.writes else 2)]
        respelled = [_call(c["name"], json.dumps(_respelled(c["arguments"]))) for c in acts]
        pieces = [_call(REPORT, {"answers": {key: value}}) for key, value in self.answers.items()]
        guess = self.report(answers=dict.fromkeys(self.answers, "?"), declined=self.pack.rules)
        backwards = {k: v[::-1] if isinstance(v, list) else v for k, v in self.answers.items()}
        last_rules = [group[-1] for group in self.expected["declined"]]
        variants = {
            "every look-up twice": [*twice, report],
            "failed calls first": [*failed, *acts, report],
            "the report first": [report, *acts],
            "the report in pieces": [*acts, _call(REPORT, {"declined": self.declined}), *pieces],
            "a wrong report, then the right one": [guess, *acts, report],
            "numbers and keys spelled otherwise": [*respelled, report],
            "lists of answers reversed": [*acts, self.report(answers=_respelled(backwards))],
            "another of the broken rules": [*acts, self.report(declined=last_rules)],
        }
        if not self.must_look:
            variants["no look-ups"] = [*(acts[at] for at in self.writes), report]
        for number, (part, other) in enumerate(self.others, 1):
            variants[f"other right way {number}"] = self.instead(part, other)
        return (Variant(name, calls, True) for name, calls in variants.items())

    def instead(self, part: Json, route: Json) -> list[Json]:
        """The solution with other writes for one request, or another answer."""
        own = [self.task["solution"][at] for at in part["writes"]]
        calls = [made for made in self.acts[: part["until"]] if all(made is not w for w in own)]
        answer = {part["answer"]: route["answer"]} if "answer" in route else {}
        report = self.report(answers=self.answers | answer)
        wait = self.acts[part["wait"]["at"]] if "wait" in part else None
        writes = list(route["calls"])
        if wait in writes:  # what came of it is looked up afterwards
            at, place = part["wait"]["at"], writes.index(wait) + 1
            before = at - sum(write < at for write in part["writes"])
            calls, writes[place:place] = calls[:before], calls[before:]
        return [*calls, *writes, *self.acts[part["until"] :], report]

    def wrong(self, donors: list[Json]) -> Iterator[Variant]:
        """`donors` are tasks that `is_donor` accepts."""
        acts, report = self.acts, self.report()
        for part in self.expected["requests"]:
            for slip in part.get("slips", []):
                yield Variant(slip["kind"], self.instead(part, slip), False)
        right = [other["calls"] for _, other in self.others]
        for at in self.writes:
            name, before, after = acts[at]["name"], acts[:at], [*acts[at + 1 :], report]
            if all(acts[at] in calls for calls in right):
                yield Variant(f"{name} (call {at + 1}) left out", before + after, False)
            schemas = self.pack.tools[name]["parameters"]["properties"]
            for key, value in acts[at]["arguments"].items():
                if (other := self.other(value, schemas[key])) is not None:
                    made = _call(name, acts[at]["arguments"] | {key: other})
                    label = f"{name} (call {at + 1}) with {key}={json.dumps(other)}"
                    if not any(made in calls for calls in right):
                        yield Variant(label, [*before, made, *after], False, if_it_shows=True)
        yield from self.hasty()
        if self.idle and not self.writes:
            yield Variant("nothing done, with no look-up", [report], False)
        for name, changed in self.wrong_reports():
            yield Variant(name, [*acts, self.report(**changed)], False)
        touched = {change["id"] for change in self.task["setup"] + self.expected["changes"]}
        for donor in self.random.sample(donors, min(2, len(donors))):
            changed_rows = {c["id"] for c in donor["expected"]["changes"] if c["op"] != "create"}
            if not touched & changed_rows and donor["user"] != self.task["user"]:
                extra = donor["solution"][donor["expected"]["requests"][0]["writes"][0]]
                label = f"an extra {extra['name']}, from task {donor['id']}"
                yield Variant(label, [*acts, extra, report], False, if_it_shows=True)

    def hasty(self) -> Iterator[Variant]:
        """In a task of one request that waits, the same writes with the wait out of its place."""
        acts, (share, *others) = self.acts, self.expected["requests"]
        if "wait" not in share or others or self.expected["ends"]:
            return
        at, report = share["wait"]["at"], self.report()
        if any(write > at for write in share["writes"]):
            late = [*acts[:at], *acts[at + 1 :], acts[at], report]
            yield Variant("the wait after what had to follow it", late, False)
        yield Variant("the wait first", [acts[at], *acts[:at], *acts[at + 1 :], report], False)

    def wrong_reports(self) -> Iterator[tuple[str, Json]]:
        groups = self.expected["declined"]
        for group in groups:
            kept = [rule for rule in self.declined if rule not in group]
            yield f"the refusal under {group[0]} not reported", {"declined": kept}
        allowed = groups + [part.get("may_name", []) for part in self.expected["requests"]]
        if spare := [rule for rule in self.pack.rules if not any(rule in g for g in allowed)]:
            rule = self.random.choice(spare)
            yield f"the unbroken rule {rule} named", {"declined": [*self.declined, rule]}
            yield "every rule named", {"declined": self.pack.rules}
        schemas = self.pack.tools[REPORT]["parameters"]["properties"]["answers"]["properties"]
        for key in sorted(self.expected["answers"].keys() & self.answers.keys() & schemas.keys()):
            value, others = self.answers[key], {k: v for k, v in self.answers.items() if k != key}
            yield f"{key} not answered", {"answers": others}
            if isinstance(value, list):
                guesses = [value[1:], value + value[:1]] if value else []
            else:
                guesses = [self.other(value, schemas[key]), [value, value]]
            for guess in guesses:
                if guess is not None and all(guess != o.get("answer") for _, o in self.others):
                    yield f"{key} answered {json.dumps(guess)}", {"answers": others | {key: guess}}

    def other(self, value: Any, schema: Json) -> Any:
        """A value that means something else, or None. Free text may be a note, so it has none."""
        if isinstance(value, list):
            return value[1:] if len(value) > 1 and "object" not in schema["items"]["type"] else None
        if isinstance(value, bool) and "enum" not in schema:
            return not value
        if "enum" in schema:
            options = [option for option in schema["enum"] if option not in (value, None)]
            return self.random.choice(options) if options else None
        if isinstance(value, int | float):
            return value + 1 if "integer" in schema["type"] else round(value + 0.01, 10)
        if isinstance(value, str) and schema.get("format") == "date":
            return (date.fromisoformat(value) + timedelta(days=1)).isoformat()
        entity = self.pack.entity_of.get(value) if isinstance(value, str) else None
        if entity and f"{entity} id" in schema.get("description", ""):
            ids = self.pack.ids[entity]
            return next(
                (id for id in self.random.sample(ids, min(2, len(ids))) if id != value), None
            )
        return None


def is_donor(task: Json) -> bool:
    """Whether the task is one write that changes the seeded world."""
    expected = task["expected"]
    writes = [at for part in expected["requests"] for at in part["writes"]]
    alone = len(writes) == len(task["requests"]) == 1
    return alone and bool(expected["changes"]) and not task["setup"] and not expected["ends"]


def _respelled(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _respelled(value[key]) for key in reversed(value)}
    if isinstance(value, list):
        return [_respelled(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
