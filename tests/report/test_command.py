import json
import sqlite3
from contextlib import closing

import pytest

import envgen
from tests.report.kit import embedded, play, reseal


def test_the_same_pack_gives_the_same_file_wherever_it_goes(folder, tmp_path, cli):
    assert "120 of 120 tasks" in cli("report", folder).output
    out = tmp_path / "new" / "a.html"
    assert json.loads(cli("report", folder, "-o", out, "--json").output)["path"] == str(out)
    assert out.read_bytes() == (folder / "report.html").read_bytes()
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("name", ["tasks.jsonl", "runs.sqlite", "service/../pack.json", "service"])
def test_it_does_not_write_over_the_pack(folder, cli, name):
    result = cli("report", folder, "-o", folder / name)
    assert (result.exit_code, "Give -o" in result.output) == (2, True)
    assert len(envgen.load(folder).tasks) == 120


def test_a_place_that_cannot_be_written_is_named(folder, cli):
    result = cli("report", folder, "-o", folder / "policy.md" / "a.html")
    assert (result.exit_code, "Cannot write" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("name", "text", "sealed", "cause"),
    [
        ("quality.json", None, False, "cannot be read"),
        ("quality.json", "{}", False, "has changed"),
        ("quality.json", "{}", True, "is wrong at wanted"),
        ("graph.json", '{"a": ', True, "is not JSON"),
        ("ontology.json", "[]", True, "is wrong at its top level"),
    ],
)
def test_a_damaged_file_is_named_and_the_old_report_stays(folder, cli, name, text, sealed, cause):
    (folder / "report.html").write_text("old")
    (folder / name).unlink()
    if text:
        (folder / name).write_text(text)
    if sealed:
        reseal(folder)
    result = cli("report", folder)
    assert result.exit_code == 1
    assert f"{name} {cause}" in result.output
    assert (folder / "report.html").read_text() == "old"


def test_an_edge_to_nowhere_is_refused(folder, cli):
    graph = json.loads((folder / "graph.json").read_text())
    graph["edges"][0]["to"] = "nowhere"
    (folder / "graph.json").write_text(json.dumps(graph))
    reseal(folder)
    assert "an edge names no tool" in cli("report", folder).output


@pytest.mark.parametrize("damage", ["messages = '[1]'", "steps = '{'", "reasons = '3'"])
def test_a_damaged_rollout_is_named(folder, cli, damage):
    play(folder, limit=1, samples=1)
    with closing(sqlite3.connect(folder / "runs.sqlite")) as db, db:
        db.execute(f"UPDATE rollouts SET {damage}")
    result = cli("report", folder)
    assert (result.exit_code, "runs.sqlite is damaged" in result.output) == (1, True)


def test_a_filtered_pack_says_what_was_dropped(folder, tmp_path, cli):
    play(folder, limit=12)
    assert cli("filter", folder, "-o", tmp_path / "kept", "--samples", 4).exit_code == 0
    assert cli("report", tmp_path / "kept").exit_code == 0
    data = embedded(tmp_path / "kept" / "report.html")
    assert sum(data["quality"]["filter"]["dropped"].values()) == 120 - len(data["tasks"])
    assert data["failing"] == len(data["tasks"])
