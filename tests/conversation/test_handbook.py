import json

import pytest
from click.testing import CliRunner

import envgen
from envgen.cli import main
from envgen.episode.handbook.figures import figures
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import DATA, generated
from tests.export.exports import rows
from tests.kit import blueprint, play, world_pack
from tests.model_server import ModelServer
from tests.rollout.agents import copied, skilled


def search(episode, query, **more):
    result = episode.call("search_handbook", {"query": query, **more})
    assert result.ok, result.error
    return result.value["articles"]


def declining(pack):
    return next(t for t in pack.tasks if t.expected["declined"] and not t.expected["ends"])


@pytest.mark.parametrize("way", [{}, {"dialogue": True}, {"spoken": True}, {"search": True}])
def test_nothing_but_the_handbook_gives_a_rule(clinic, way):
    episode = clinic.start(clinic.tasks[0], handbook=True, noise=1, **way)
    seen = json.dumps([episode.messages[0], episode.tools], ensure_ascii=False)
    for rule, text in clinic._environment.program.rules.items():
        assert text not in seen and f'"{rule}"' not in seen and f"`{rule}`" not in seen


def test_no_hint_of_noise_names_a_rule(clinic):
    def hints(**options):
        for seed in range(60):
            episode = clinic.start(clinic.tasks[0], noise=1, seed=seed, **options)
            for call in clinic.tasks[0].solution:
                value = episode.call(**call).value
                yield value.get("hint", "") if isinstance(value, dict) else ""

    assert any("rule" in hint for hint in hints())
    assert not any("rule" in hint for hint in hints(handbook=True))


@pytest.mark.parametrize(
    "way", [{}, {"dialogue": True}, {"spoken": True}, {"search": True, "noise": 0.7}]
)
def test_the_reference_agent_searches_and_passes(clinic, way):
    for task in clinic.tasks[:6]:
        episode = clinic.start(task, handbook=True, **way)
        follow(episode, episode.task)
        assert episode.grade().reward == 1
        assert episode.trace.actions()[0][1]["name"] == "search_handbook"


def test_a_pack_of_format_1_has_a_handbook():
    pack = envgen.load(DATA / "format1")
    episode = pack.start(declining(pack), handbook=True)
    assert search(episode, declining(pack).expected["declined"][0][0])
    follow(episode, declining(pack))
    assert episode.grade().reward == 1


def test_a_refusal_is_reported_by_the_rule_or_the_id_of_its_article(clinic):
    task = declining(clinic)
    named = [group[0] for group in task.expected["declined"]]
    episode = clinic.start(task, handbook=True)
    play(episode, task.solution)
    assert episode.grade().reward == 1
    ids = [search(episode, rule)[0]["id"].lower() for rule in named]
    assert episode.call("submit_report", {"declined": ids}).ok
    assert episode.grade().reward == 1
    other = next(r for r in clinic._environment.program.rules if r not in json.dumps(task.expected))
    assert episode.call("submit_report", {"declined": [*ids, search(episode, other)[0]["id"]]}).ok
    assert episode.grade().reward == 0


@pytest.mark.parametrize(
    "query",
    ['" OR 1=1 --', "NEAR(a b", "body:*", "a AND NOT", "'); DROP TABLE pages", "\x00", "\ud800", "",
     "^-+", "🙂", "x " * 50_000, "_" * 600, "\u0301"],
    ids=range(13),
)  # fmt: skip
def test_an_odd_query_is_only_words(clinic, query):
    episode = clinic.start(handbook=True)
    assert isinstance(search(episode, query), list)
    assert search(episode, "cancelling appointments")


def test_bad_arguments_are_error_results(clinic):
    episode = clinic.start(handbook=True)
    for arguments in ({}, {"query": 3}, {"query": "a", "page": 0}, "[", {"query": "a", "b": 1}):
        assert not episode.call("search_handbook", arguments).ok
    assert search(episode, "appointment", page=10**30) == []
    assert "No article" in episode.call("read_article", {"id": "KB-1"}).error
    assert not episode.call(["search_handbook"], {}).ok
    assert not clinic.start().call("search_handbook", {"query": "a"}).ok


def test_pages_do_not_overlap_and_an_id_finds_its_article(clinic):
    episode = clinic.start(handbook=True)
    found = [a for page in (1, 2, 3) for a in search(episode, "cancel appointment", page=page)]
    assert len({article["id"] for article in found}) == len(found) > 8
    assert "cancel" in json.dumps(found[0])
    for article in found:
        assert article in search(episode, article["id"])
        assert episode.call("read_article", {"id": article["id"]}).value == article


def test_under_tool_search_an_article_gives_the_tools_that_it_concerns(clinic):
    episode = clinic.start(clinic.tasks[0], handbook=True, search=True)
    article = next(a for a in search(episode, "cancel_appointment") if "concerns" in a)
    assert "No search" in episode.call("cancel_appointment", {}).error
    tools = episode.call("read_article", {"id": article["id"]}).value["tools"]
    assert "cancel_appointment" in [tool["name"] for tool in tools]
    assert "No search" not in episode.call("cancel_appointment", {}).error


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It costs $0.40 a unit, or $1,250.50 for 12 months.", ["0.40", "1250.50", "12"]),
        ("From 09:30 or 9.30 am on 2026-03-02, 4G and v1.2.3 cost 0.125 or 0.", []),
        ("手数料は1,500円、期限は14日です。", ["1500", "14"]),
    ],
)
def test_only_quantities_are_figures_that_may_be_amended(text, found):
    assert [str(figure.value) for figure in figures(text)] == found


def test_a_rule_that_a_look_up_checks_is_among_the_general_ones(tmp_path):
    source = blueprint("""
        PRIVATE = Rule("Show nobody another person's cup.")
        CLEAN = Rule("Wash no cup twice.")

        @tool
        def get_cup(cup: Cup) -> Cup:
            "Get a cup."
            PRIVATE.check(cup.owner == caller())
            return cup

        @tool
        def wash(cup: Cup) -> Cup:
            "Wash a cup."
            CLEAN.check(not cup.washed)
            cup.washed = True
            return cup
        """)
    episode = world_pack(tmp_path, source).start(handbook=True)
    for rule, subject in [("private", "general"), ("clean", "wash")]:
        articles = [a for a in search(episode, f"{rule} rule") if "concerns" in a]
        assert {tuple(a["concerns"]) for a in articles if a["rule"] == rule} == {(subject,)}


def test_play_has_the_handbook(clinic_dir):
    command = ["play", str(clinic_dir), "--handbook"]
    output = CliRunner().invoke(main, command, input="search_handbook query=cancel").output
    assert "## The handbook" in output and '"period"' in output and "## Policy" not in output


@pytest.mark.slow
def test_rollouts_with_the_handbook_are_stored_filtered_and_exported(cli, tmp_path):
    folder = copied(DATA / "format1", tmp_path)
    script = skilled(envgen.load(folder), lambda *_: 0.5)
    with ModelServer(script) as server:
        flags = "--model", "m", "--base-url", server.url, "--handbook", "--samples", 2
        assert cli("rollout", folder, *flags).exit_code == 0
        assert cli("filter", folder, *flags, "--judges", 0, "-o", tmp_path / "kept").exit_code == 0
    assert all("## The handbook" in body["messages"][0]["content"] for body in server.requests)
    kept = envgen.load(tmp_path / "kept")
    assert kept.start(handbook=True).messages == envgen.load(folder).start(handbook=True).messages
    flags = "--format", "sft", "--from", "rollouts", "--handbook", "-o", tmp_path / "sft"
    assert cli("export", folder, *flags).exit_code == 0
    assert {row["options"]["handbook"] for row in rows(tmp_path / "sft")} == {True}


@pytest.mark.slow
@pytest.mark.parametrize("skill", ["handbook", "amendments"])
def test_a_recipe_sets_how_many_tasks_need_it(tmp_path, skill):
    (recipe := tmp_path / "recipe.yaml").write_text(f"floors: {{needs_{skill}: 0.8}}\n")
    pack = envgen.load(generated(tmp_path / "pack", DATA / "clinic.py", 40, "--recipe", recipe))
    assert len(pack.tasks) == 40
    assert sum(f"needs_{skill}" in task.tags for task in pack.tasks) >= 32
    scores = json.loads((pack.path / "quality.json").read_text())["shortcuts"]
    assert scores[f"ignores_{skill}"] <= 0.2
