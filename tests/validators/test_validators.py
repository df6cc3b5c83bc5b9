"""Each check is shown a pack, or a grader, that is broken on purpose."""

import ast
import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from envgen.episode.handbook.writing import Writer
from envgen.episode.tools import report
from envgen.grading.criteria import answers, refusals, rules, state
from validators.__main__ import command
from validators.validate import validate

SOURCE = Path(__file__).parents[2] / "validators"


def rehash(folder):
    manifest = json.loads((folder / "pack.json").read_bytes())
    for name in manifest["files"]:
        manifest["files"][name] = hashlib.sha256((folder / name).read_bytes()).hexdigest()
    (folder / "pack.json").write_text(json.dumps(manifest))


def tasks_of(folder):
    return [json.loads(line) for line in (folder / "tasks.jsonl").read_bytes().splitlines()]


def store(folder, tasks):
    (folder / "tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks))
    rehash(folder)


def replace(folder, name, old, new):
    text = (folder / name).read_text("utf-8")
    assert old in text
    (folder / name).write_text(text.replace(old, new), "utf-8")
    rehash(folder)


def calls(task, name):
    return any(made["name"] == name for made in task["solution"])


@pytest.fixture
def pack(clinic_dir, tmp_path):
    """A few tasks of each kind: a write, a question, a refusal, and one with a setup."""
    folder = shutil.copytree(clinic_dir, tmp_path / "pack")
    tasks, kept = sorted(tasks_of(folder), key=lambda task: len(task["solution"])), {}
    for wanted in (
        lambda task: calls(task, "cancel_appointment"),
        lambda task: task["expected"]["changes"] and not task["setup"],
        lambda task: task["expected"]["answers"],
        lambda task: task["expected"]["declined"],
        lambda task: task["setup"],
    ):
        kept |= {task["id"]: task for task in list(filter(wanted, tasks))[:2]}
    store(folder, kept.values())
    return folder


def found(folder, service=False):
    return [str(finding) for finding in validate(folder, service).findings]


def assert_found(folder, text, service=False):
    findings = found(folder, service)
    assert any(text in finding for finding in findings), findings


def test_a_sound_pack_has_no_findings_and_is_left_as_it_was(pack):
    before = sorted(pack.rglob("*"))
    result = CliRunner().invoke(command, [str(pack), "--json"])
    (report,) = json.loads(result.stdout)
    assert (result.exit_code, report["findings"]) == (0, [])
    assert report["checked"]["wrong variants"] > report["checked"]["tasks"] == len(tasks_of(pack))
    assert sorted(pack.rglob("*")) == before


def test_findings_give_status_1_and_name_their_pack(pack, tmp_path):
    (pack / "policy.md").write_text("Anything goes.")
    result = CliRunner().invoke(command, [str(pack), str(tmp_path)])
    assert result.exit_code == 1
    assert f"{pack}: policy.md: hashes: This file differs from its hash" in result.stdout
    assert f"{tmp_path}: pack.json: files: It is missing" in result.stdout


@pytest.mark.parametrize("name", ["pack", "tools", "ontology", "graph", "quality"])
@pytest.mark.parametrize("text", ["{", "{}", "[]"])
def test_a_file_of_the_wrong_shape(pack, name, text):
    (pack / f"{name}.json").write_text(text)
    assert_found(pack, f"{name}.json: schema:")


def test_a_missing_file_and_a_path_that_leaves_the_pack(pack):
    (pack / "service/models.py").unlink()
    text = (pack / "pack.json").read_text("utf-8")
    (pack / "pack.json").write_text(text.replace('"policy.md"', '"../policy.md"'))
    assert_found(pack, "service/models.py: files: This file is missing")
    assert_found(pack, "pack.json: schema: $.files")


def test_a_reference_to_a_missing_row(pack):
    with closing(sqlite3.connect(pack / "world.sqlite")) as db, db:
        db.execute("UPDATE pet SET owner_id = 'gone' WHERE rowid = 1")
    rehash(pack)
    assert_found(pack, "A row of pet refers to a missing row of owner")


def test_a_tool_or_a_policy_that_is_not_the_blueprints(pack):
    replace(pack, "policy.md", "`notice`", "notice")
    replace(pack, "tools.json", "Get a pet's record.", "Get a pet.")
    assert_found(pack, "The rule notice is not stated")
    assert_found(pack, "not the tools that an episode has")


def other_split(task):
    return "test" if task["split"] == "train" else "train"


def without_look_ups(task):
    writes = [at for part in task["expected"]["requests"] for at in part["writes"]]
    parts = [part | {"writes": []} for part in task["expected"]["requests"]]
    solution = [task["solution"][at] for at in writes]
    return {
        "solution": solution,
        "prompt": "Do it.",
        "expected": task["expected"] | {"requests": parts},
    }


def already_done(task):
    return {"setup": task["setup"] + task["expected"]["changes"]}


BROKEN_TASKS = {
    "Two tasks have this id": lambda t: [t, t | {"prompt": "Other."}],
    "Its prompt is that of": lambda t: [t, t | {"id": "other"}],
    "is also in": lambda t: [t, t | {"id": "other", "prompt": "Other.", "split": other_split(t)}],
    "schema: $.split": lambda t: [t | {"split": "dev"}],
    "schema: $.expected": lambda t: [
        t | {"expected": t["expected"] | {"changes": [], "answers": {}, "declined": []}}
    ],
    "which is not a tool": lambda t: [t | {"solution": [{"name": "x", "arguments": {}}] * 30}],
    "breaks the tool's schema": lambda t: [
        t | {"solution": [*t["solution"], {"name": "get_pet", "arguments": {}}]}
    ],
    "get_pet, fails": lambda t: [
        t | {"solution": [*t["solution"], {"name": "get_pet", "arguments": {"pet_id": "none"}}]}
    ],
    "solution: It scores 0": lambda t: [t | already_done(t)],
    "which no message or earlier result shows": lambda t: [t | without_look_ups(t)],
    "there is no user": lambda t: [t | {"user": "nobody"}],
}


@pytest.mark.parametrize("text", BROKEN_TASKS)
def test_a_broken_task(pack, text):
    store(pack, BROKEN_TASKS[text](tasks_of(pack)[0]))
    assert_found(pack, text)


def forgiving(method, kind):
    return lambda case: (fault for fault in method(case) if kind not in fault.reason)


@pytest.mark.parametrize(
    ("criterion", "kind", "text"),
    [
        (state, "Unexpected", "an extra "),
        (state, "Missing", "left out) is paid"),
        (state, "change", "idle: Doing nothing scores 1"),
        (answers, "The answer to", " answered "),
        (refusals, "no request breaks it", "every rule named"),
    ],
)
def test_a_grader_that_forgives_too_much(pack, monkeypatch, criterion, kind, text):
    monkeypatch.setattr(criterion, "faults", forgiving(criterion.faults, kind))
    monkeypatch.setattr(rules, "faults", lambda case: ())
    assert_found(pack, text)


def test_a_grader_that_holds_a_corrected_report_against_the_agent(pack, monkeypatch):
    def sticky(scene, before, *given, reported=report.reported):
        new, *said = reported(scene, before, *given)
        return new._replace(declined=before.declined + new.declined), *said

    monkeypatch.setattr(report, "reported", sticky)
    assert_found(pack, "A right variant (a wrong report, then the right one) fails")


@pytest.mark.slow
def test_a_service_that_differs_from_the_engine(pack):
    replace(pack, "service/tools.json", "Get a pet's record.", "Get a pet.")
    replace(pack, "service/server.py", "appointment.slot.free = True", "pass")
    findings = "\n".join(found(pack, service=True))
    assert "get_pet is not as tools.json has it" in findings
    assert "has free=0, not true" in findings


@pytest.mark.slow
def test_a_service_that_gives_other_results(pack):
    replace(pack, "service/server.py", "    return owners[0]\n", "    return owners\n")
    assert_found(pack, "where the engine gives", service=True)


def test_a_service_that_does_not_start(pack):
    (pack / "service/server.py").write_text("raise SystemExit('No, thanks.')")
    rehash(pack)
    assert found(pack, service=True) == [
        "service/server.py: service: It does not serve: No, thanks."
    ]


def test_the_schemas_are_valid_and_nothing_private_is_imported():
    for path in (SOURCE / "schemas").iterdir():
        Draft202012Validator.check_schema(json.loads(path.read_bytes()))
    for path in SOURCE.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert not node.module.startswith("envgen"), path
            elif isinstance(node, ast.Import):
                assert not any(alias.name.startswith("envgen.") for alias in node.names), path


def test_a_handbook_that_does_not_come_to_the_rules_is_found(pack, monkeypatch):
    amendment = Writer.amendment
    monkeypatch.setattr(Writer, "amendment", lambda *given: amendment(*given[:-1], given[-1] + 1))
    assert_found(pack, "the handbook: handbook: The articles in force for")


def test_a_look_alike_that_applies_is_found(pack, monkeypatch):
    scope = Writer.scope
    monkeypatch.setattr(Writer, "scope", lambda self, flaw="": scope(self))
    assert_found(pack, "the handbook: handbook: The articles in force for")
