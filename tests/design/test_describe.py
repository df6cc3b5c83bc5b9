import json
import re
from pathlib import Path

import pytest

import envgen
from envgen.check.check import check_blueprint
from envgen.languages.catalogue import template
from tests.design.designer import EXAMPLE, SOUND, Designer, recorded, verdicts
from tests.model_server import completion, error

FIRST_PASS = ["ontology", "plan", "code", "world", "requests", "review"]
CANCEL = EXAMPLE.definitions["cancel_visit"].text
UNDEFINED = SOUND["code"].replace("return owner.pets", "return owner.animals")


def best_draft(result):
    return Path(re.search(r"best draft (?:so far )?is (\S+\.py)", result.output)[1])


def test_the_example_in_the_prompts_is_a_faultless_blueprint():
    assert check_blueprint(EXAMPLE.text(imports=True), "example.py").problems == []


@pytest.mark.slow
def test_a_real_models_replies_make_a_pack(generate):
    with recorded("bike_share") as server:
        result = generate(server, "--recipe", "default", "--tasks", 20, "-o", "pack")
    assert result.exit_code == 0, result.output
    assert len(envgen.load("pack").tasks) == 20


def test_a_sound_design_needs_no_repair_and_a_rerun_no_request(generate):
    with Designer() as server:
        first = generate(server, "--role", "reviewer=other")
        again = generate(server, "--role", "reviewer=other")
    assert (first.exit_code, again.exit_code) == (0, 0), first.output
    assert server.stages == FIRST_PASS
    assert [body["model"] for body in server.requests] == [*"mmmmm", "other"]
    assert re.search(r"total +6 +0 +60 +30", first.output)
    assert len(envgen.load("generated/clinic").tasks) == 4
    assert sorted(path.name for path in Path("generated").iterdir()) == ["_designs", "clinic"]


def test_a_repair_is_told_the_failing_call_and_replaces_only_that_definition(generate):
    broken = SOUND["code"].replace("visit.reason = reason", "visit.fee -= 50")
    with Designer(code=[broken], repair=[CANCEL]) as server:
        assert generate(server).exit_code == 0
    assert re.search(r"- error in .*cancel_visit\(", server.asked("repair")[0], re.S)
    assert "Judge each of these: OWN_RECORDS, NOTICE, cancel," in server.asked("review")[1]
    built = Path("generated/clinic/blueprint.py").read_text()
    assert built == EXAMPLE.merge(SOUND["world"]).text(imports=True)


def test_a_valid_but_shallow_draft_goes_back_with_its_discard_counts(generate):
    extra = (
        'class Cage(Entity, id="C-###"):\n    clean: bool\n\n'
        '@tool\ndef clean_cage(cage: Cage) -> None:\n    """Clean."""\n    cage.clean = True\n'
    )
    never = SOUND["requests"].replace("assume(visit.pet.owner != user)", "assume(False)")
    never = never.replace("assume(len(booked(user)) > 0)", "assume(False)")
    with Designer(requests=[f"{never}\n```python\n{extra}```"]) as server:
        result = generate(server)
    told = server.asked("repair")[0]
    assert re.search(r"cancel_for_neighbour yields no task.*\d+ because.*`assume\(False\)`", told)
    for finding in ("break OWN_RECORDS", "2 requests that", "No request calls", "shows a Cage"):
        assert finding in told
    assert result.exit_code == 0
    assert "Left unrepaired: shallow in clean_cage" in result.output


def test_the_review_and_the_plan_raise_findings_for_repair(generate):
    plan = json.loads(SOUND["plan"])
    plan["tools"][2]["needs"] = ["find_owner"]
    review = [lambda body: verdicts(body, NOTICE="The text says 48.")]
    with Designer(plan=[json.dumps(plan)], review=review) as server:
        generate(server)
    told = server.asked("repair")[0]
    assert "- review in NOTICE: The text says 48." in told
    assert "- plan in cancel_visit: It was planned to take an id that find_owner gives" in told


def test_unusable_replies_are_asked_for_again(generate):
    stray = SOUND["ontology"].replace("pet: Pet", "pet: Animal")
    scripts = {
        "ontology": [stray],
        "plan": [completion(None, refusal="No.")],
        "code": [completion(SOUND["code"][:900], "length"), ""],
        "world": [SOUND["requests"]],
    }
    with Designer(**scripts) as server:
        assert generate(server).exit_code == 0
    assert '"Animal" is not a type' in server.asked("ontology")[1]
    assert "refusal" in server.asked("plan")[1]
    assert "cut off" in server.asked("code")[1]
    assert "empty" in server.asked("code")[2]
    assert "defines no world" in server.asked("world")[1]


def test_a_design_that_is_never_repaired_leaves_a_draft_whose_edits_are_safe(generate):
    with Designer(code=[UNDEFINED]) as server:
        result = generate(server)
        draft = best_draft(result)
        draft.write_text("# mine")
        generate(server)
    assert result.exit_code == 1
    assert "errors after 5 repairs" in result.output
    assert server.stages.count("repair") == 5
    assert draft.read_text() == "# mine"
    assert not Path("generated/clinic").exists()


def test_a_spent_budget_keeps_what_was_paid_for(generate):
    with Designer(code=[completion(SOUND["code"], usage=(9000, 9000))]) as server:
        stopped = generate(server, "--budget", 50_000)
        assert (stopped.exit_code, server.stages) == (1, FIRST_PASS[:3])
        assert "higher --budget" in stopped.output
        assert "def cancel_visit" in best_draft(stopped).read_text()
        assert generate(server).exit_code == 0
    assert server.stages == FIRST_PASS


def test_one_failed_domain_does_not_stop_the_others(generate):
    theme = {
        "services": [{"name": n, "description": f"For {n}."} for n in ("cats", "eels", "dogs")]
    }

    def ontology(body):
        return error(400) if "eels" in body["messages"][1]["content"] else SOUND["ontology"]

    with Designer(theme=[json.dumps(theme)], ontology=ontology) as server:
        result = generate(server, "--domains", 3, "-o", "vets", describe="vets")
    assert result.exit_code == 1
    assert "1 of 3 domains failed.\neels: " in result.output
    assert sorted(path.name for path in Path("vets").iterdir()) == ["_designs", "cats", "dogs"]
    assert server.stages[1:3] == ["ontology", "ontology"]


def test_a_batch_run_exits_with_3_until_every_result_is_in(generate):
    with Designer() as server:
        asked = []
        while (result := generate(server, "--batch", "b")).exit_code == 3:
            (line,) = map(json.loads, Path("b/requests.jsonl").read_text().splitlines())
            asked.append(line["custom_id"].partition("-")[0])
            assert (line["method"], line["url"]) == ("POST", "/v1/chat/completions")
            response = {"status_code": 200, "body": completion(server.reply(line["body"]))}
            entry = {"custom_id": line["custom_id"], "response": response, "error": None}
            Path("b/results.jsonl").write_text(json.dumps(entry))
    assert (result.exit_code, asked, server.requests) == (0, FIRST_PASS, [])


def test_a_mock_that_departs_from_the_api_is_repaired(generate):
    text = {"type": "string"}
    schema = {"properties": {"visitId": text, "reason": text}, "required": ["visitId", "reason"]}
    Path("api.json").write_text(json.dumps([{"name": "cancel_visit", "parameters": schema}]))
    wired = CANCEL.replace("visit: Visit,", 'visit: Annotated[Visit, Wire("visitId")],')
    with Designer(repair=[wired]) as server:
        assert generate(server, "--from", "api.json").exit_code == 0
    assert "visit_id is not in the API; visitId is missing" in server.asked("repair")[0]
    assert "visitId" in Path("generated/clinic/tools.json").read_text()


def test_a_document_is_sent_whole_and_a_name_that_is_taken_is_not_replaced(generate):
    Path("handbook.md").write_text("Cats come first.\r\n", "utf-16")
    Path("generated/clinic").mkdir(parents=True)
    with Designer() as server:
        assert generate(server, describe="handbook.md").exit_code == 0
    assert "<description>\nCats come first.\n</description>" in server.asked("code")[0]
    assert not any(Path("generated/clinic").iterdir())


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["--describe", "a clinic"], "Pass --model NAME"),
        (["--describe", "missing.md", "--model", "m"], "no file missing.md"),
        (["--describe", " ", "--model", "m"], "is empty"),
        (["--describe", "x", "--role", "reviwer=m"], 'Did you mean "reviewer"'),
        (["clinic", "--domains", 2], "--describe"),
        (["clinic", "--model", "m"], "Model flags go with"),
    ],
)
def test_wrong_usage_is_explained_before_any_work(cli, tmp_path, monkeypatch, args, said):
    monkeypatch.chdir(tmp_path)
    result = cli("generate", *args)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert said in result.output


def test_the_designer_writes_the_phrases_of_a_language_that_is_not_shipped(generate):
    code = SOUND["code"].replace('currency="$"', 'currency="$", language="de"')
    service = EXAMPLE.definitions["SERVICE"].text[:-1] + ', language="de", phrases=PHRASES)'
    whole = f"```python\nPHRASES = {template()!r}\n{service}\n```"
    with Designer(code=[code], phrases=[whole.replace("{proof}", "{beweis}"), whole]) as server:
        result = generate(server)
    assert result.exit_code == 0, result.output
    assert server.stages == [*FIRST_PASS[:-1], "phrases", "phrases", "review"]
    assert "März 2026" in envgen.load("generated/clinic").start().messages[0]["content"]
