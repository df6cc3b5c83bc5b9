"""The files against each other, and the tasks as a set."""

import sqlite3
from collections.abc import Iterator

from jsonschema import Draft202012Validator, SchemaError

from validators.contents import REPORT, Contents, Json, quoted, strings
from validators.findings import Finding


def check_world(pack: Contents) -> Iterator[Finding]:
    def finding(message: str) -> Finding:
        return Finding("world", "world.sqlite", message)

    try:
        with pack.world() as db:
            if (verdict := db.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
                yield finding(verdict)
            for table, _, target, _ in db.execute("PRAGMA foreign_key_check").fetchmany(10):
                yield finding(f"A row of {table} refers to a missing row of {target}.")
            for entity in pack.entities.values():
                info = db.execute(f"PRAGMA table_info({quoted(entity['table'])})")
                wanted = ["id", *(field["wire"] for field in entity["fields"])]
                if [column[1] for column in info] != wanted:
                    yield finding(f"The columns of {entity['table']} are not ontology.json's.")
    except sqlite3.Error as error:
        yield finding(f"This cannot be read: {error}.")


def check_tools(pack: Contents) -> Iterator[Finding]:
    for name, tool in pack.tools.items():
        try:
            Draft202012Validator.check_schema(tool["parameters"])
        except SchemaError as error:
            yield Finding("tools", "tools.json", f"{name} has a bad schema: {error.message[:200]}")
        if "$ref" in strings(tool["parameters"]):
            yield Finding("tools", "tools.json", f"{name} has a $ref in its schema.")
    for name in sorted(pack.tools.keys() ^ {*pack.nodes, REPORT}):
        yield Finding("tools", "graph.json", f"{name} is in only one of tools.json and graph.json.")
    if pack.user not in pack.entities:
        yield Finding("tools", "ontology.json", f"The user {pack.user} is not an entity.")


def check_tasks(pack: Contents) -> Iterator[Finding]:
    ids: set[str] = set()
    prompts: dict[str, str] = {}
    splits: dict[str, tuple[str, str]] = {}
    policy = (pack.folder / "policy.md").read_text("utf-8", "replace")
    schemas = {name: Draft202012Validator(tool["parameters"]) for name, tool in pack.tools.items()}
    for rule in pack.rules:
        if f"`{rule}`" not in policy:
            yield Finding("policy", "policy.md", f"The rule {rule} is not stated.")
    for task in pack.tasks():
        id, user = task["id"], task["user"]
        if id in ids:
            yield Finding("duplicates", id, "Two tasks have this id.")
        ids.add(id)
        if (first := prompts.setdefault(" ".join(task["prompt"].split()), id)) != id:
            yield Finding("duplicates", id, f"Its prompt is that of {first}.")
        split, first = splits.setdefault(user, (task["split"], id))
        if split != task["split"]:
            yield Finding("splits", id, f"Its user {user} is also in {split}, with {first}.")
        for message in _faults(pack, task, schemas):
            yield Finding("task", id, message)


def _faults(pack: Contents, task: Json, schemas: dict[str, Draft202012Validator]) -> Iterator[str]:
    expected = task["expected"]
    for made in task["solution"]:
        if made["name"] not in schemas:
            yield f"Its solution calls {made['name']}, which is not a tool."
            continue
        for fault in schemas[made["name"]].iter_errors(made["arguments"]):
            yield f"Its call of {made['name']} breaks the tool's schema: {fault.message[:200]}"
    if listed := task.get("tools"):
        for name in sorted(set(listed) - pack.tools.keys()):
            yield f"It lists {name}, which is not a tool."
        grounds = [part["grounds"] for part in expected["requests"] if "grounds" in part]
        calls = task["solution"] + [call for each in grounds for call in each["calls"]]
        for name in sorted({call["name"] for call in calls} - {*listed, REPORT}):
            yield f"It does not list {name}, which its requests call for."
    for change in task["setup"] + expected["changes"]:
        entity = pack.entities.get(change["entity"])
        if entity is None or change["fields"].keys() - {f["wire"] for f in entity["fields"]}:
            yield f"Its change of {change['entity']} {change['id']} does not fit ontology.json."
    named = [rule for group in expected["declined"] for rule in group]
    for rule in sorted(set(named) - set(pack.rules)):
        yield f"It expects the rule {rule}, which an agent cannot name."
    if len(expected["requests"]) != len(task["requests"]):
        yield "Its outcome does not have one part for each request."
    if any(at >= len(task["solution"]) for part in expected["requests"] for at in part["writes"]):
        yield "Its outcome names a write past the end of its solution."
