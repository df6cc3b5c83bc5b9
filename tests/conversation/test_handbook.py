import json
from pathlib import Path

import pytest

import envgen
from envgen.tasks.audit.reference_agent import follow
from tests.kit import play

DATA = Path(__file__).parents[1] / "data"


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
