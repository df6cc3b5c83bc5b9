"""A model server that answers each stage of a design from a script, or from recorded replies."""

import json
import re
from collections import Counter
from pathlib import Path

from envgen.design import prompt
from envgen.design.draft import Draft
from tests.model_server import ModelServer

RECORDED = Path(__file__).parents[1] / "data" / "designs"
STAGES = ("ontology", "plan", "code", "world", "requests", "review", "repair")
_FOLDER = Path(prompt.__file__).with_name("prompts")
# What only that stage's prompt says: its template's longest run of fixed text.
_MARKS = {
    stage: max(re.split(r"\{\{\w+\}\}", (_FOLDER / f"{stage}.txt").read_text()), key=len)
    for stage in (
        *STAGES,
        "tables",
        "phrases",
        "theme",
        "reword",
        "recover",
        "wordings",
        "same_wording",
    )
}
EXAMPLE = Draft().merge(prompt.PROMPTS.fill("example"))
SMALL_RECIPE = "design: {entities: 3, tools: 3, rules: 2, requests: 3}\n"


def stage_of(body):
    asked = next(message["content"] for message in body["messages"] if message["role"] == "user")
    return next(stage for stage, mark in _MARKS.items() if mark in asked)


def verdicts(body, **disagreements):
    names = re.search(r"Judge each of these: (.*)\.", body["messages"][0]["content"])[1].split(", ")
    found = [{"name": name, "disagreement": disagreements.get(name, "")} for name in names]
    return json.dumps({"verdicts": found})


def code(*kinds):
    parts = [d.text for d in EXAMPLE.definitions.values() if d.kind in kinds]
    return "Here you are.\n```python\n" + "\n\n".join(parts) + "\n```"


_ONTOLOGY = {
    "name": "clinic",
    "summary": "A clinic.",
    "user": "Owner",
    "entities": [
        {"name": "Owner", "fields": ["email: str"]},
        {"name": "Pet", "owner": "owner", "fields": ["owner: Owner"]},
        {"name": "Visit", "owner": "pet.owner", "fields": ["pet: Pet"]},
    ],
}
_PLAN = {
    "tools": [
        {"name": "find_owner", "does": "finds", "writes": False},
        {"name": "list_visits", "does": "lists", "writes": False},
        {
            "name": "cancel_visit",
            "does": "cancels",
            "writes": True,
            "needs": ["list_visits"],
            "rules": ["OWN_RECORDS", "NOTICE"],
        },
    ],
    "rules": [{"name": "OWN_RECORDS", "text": "Own."}, {"name": "NOTICE", "text": "Notice."}],
    "requests": [{"name": name, "wants": name} for name in EXAMPLE.named("request")],
}
# A sound design: the example from the prompts, with few rows so that it is quick to check.
SOUND = {
    "ontology": json.dumps(_ONTOLOGY),
    "plan": json.dumps(_PLAN),
    "code": code("doc", "constant", "entity", "service", "rule", "helper", "tool"),
    "world": code("world").replace("100 * scale", "20 * scale"),
    "requests": code("request"),
    "review": verdicts,
    "repair": "```python\npass\n```",
}


class Designer(ModelServer):
    """Each stage gets its list of steps in order, and then the sound reply."""

    def __init__(self, **scripts):
        super().__init__(self.reply)
        self.scripts = scripts
        self._seen = Counter()

    def reply(self, body):
        stage = stage_of(body)
        steps, index = self.scripts.get(stage, []), self._seen[stage]
        self._seen[stage] += 1
        step = steps if callable(steps) else steps[index] if index < len(steps) else SOUND[stage]
        return step(body) if callable(step) else step

    @property
    def stages(self):
        return [stage_of(body) for body in self.requests]

    def asked(self, stage):
        return [b["messages"][-1]["content"] for b in self.requests if stage_of(b) == stage]


def recorded(name):
    """Plays a model's replies by stage and order, so that prompts and diagnostics may change."""
    scripts = {}
    for path in sorted((RECORDED / name).glob("*.txt")):
        scripts.setdefault(path.stem.partition("-")[2], []).append(path.read_text("utf-8"))
    return Designer(**scripts)
