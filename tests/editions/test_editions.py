"""Other environments from one blueprint."""

import json
import re

import pytest

import envgen
from envgen.editions.making import make_edition, read_original
from envgen.episode.user.listening.answers import stated
from envgen.episode.user.listening.hearing import hear
from envgen.grading.reading.values import Reader
from envgen.runtime.shapes import Type
from tests.conftest import generated
from tests.kit import blueprint, line_of, world_pack

WASHING = '''
from envgen.blueprint import varies
LARGEST = varies(2, 1, 3)
FITS = Rule(f"Use wash_cup only for a size of {LARGEST} or less.", enforced=True)

@tool
def wash_cup(cup: Cup, water_heat: Literal["luke_warm", "hot"] = "hot") -> Cup:
    """Wash a cup that list_cups gave, at a water_heat."""
    FITS.check(cup.size <= LARGEST)
    cup.washed = True
    return cup

@request
def clean(user: Person) -> None:
    cup = choose(user.cups)
    say(f"Wash {cup}.")
    wash_cup(cup)
'''
SOURCE = blueprint(WASHING)


def edition(folder, number, source=SOURCE):
    return world_pack(folder, make_edition(read_original(source, "cups.py"), number).source)


def tools(pack):
    """Those that find a person, list their cups and wash one."""
    return [tool["function"] for tool in pack.start().tools[:3]]


def records(value):
    """The rows of a result, in whatever envelope."""
    if isinstance(value, dict) and "id" in value:
        return [{key.lower(): item for key, item in value.items()}]
    parts = value.values() if isinstance(value, dict) else value if type(value) is list else []
    return [row for part in parts for row in records(part)]


def call(episode, tool, argument):
    return episode.call(tool["name"], {tool["parameters"]["required"][0]: argument})


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    return [edition(tmp_path_factory.mktemp("edition"), number) for number in range(1, 13)]


def test_no_two_share_a_name_a_policy_a_tool_list_or_a_world(packs, tmp_path):
    every = [world_pack(tmp_path, SOURCE), *packs]
    assert [pack.name for pack in every] == ["cups", *(f"cups-e{n}" for n in range(1, 13))]
    for name in ("policy.md", "tools.json"):
        assert len({(pack.path / name).read_text() for pack in every}) == 13
    assert len({json.loads((p.path / "pack.json").read_text())["seed"] for p in every}) == 13


@pytest.mark.parametrize("handbook", [False, True])
def test_the_service_keeps_the_limit_that_the_agent_is_told(packs, handbook):
    limits = set()
    for pack in packs[:3] if handbook else packs:
        episode, (find, listing, wash) = pack.start(handbook=handbook), tools(pack)
        told = episode.messages[0]["content"]
        if handbook:  # asked for in plain words, whatever the case of the tool's name
            found = episode.call("search_handbook", {"query": "wash cup", "page": 1}).value
            assert any(wash["name"] in page.get("concerns", ()) for page in found["articles"])
            told = pack._environment.handbook.in_force["fits"][0].text
        limit = int(re.search(rf"Use {wash['name']} only for a size of (\d)", told)[1])
        limits.add(limit)
        for cup in records(call(episode, listing, "P-1").value):
            result = call(episode, wash, cup["id"])
            assert result.ok == (cup["size"] <= limit)
            assert records(result.value)[0]["washed"] if result.ok else "or less" in result.error
        assert records(call(episode, find, "Guest 1").value)[0]["id"] == "P-1"
    assert handbook or limits == {1, 3}


def test_texts_quote_the_new_names_and_options_stay(packs):
    for pack in packs:
        _, listing, wash = tools(pack)
        heat, schema = list(wash["parameters"]["properties"].items())[1]
        assert wash["description"] == f"Wash a cup that {listing['name']} gave, at a {heat}."
        assert schema["enum"] == ["luke_warm", "hot"]


def test_tool_search_finds_a_tool_by_its_words_and_by_its_name(packs):
    for pack in packs:
        name = tools(pack)[2]["name"]
        for query in ("wash", name):
            found = pack.start(search=True).call("search_tools", {"query": query}).value
            assert found["tools"][0]["name"] == name


def heard(pack, kind, text):
    state = pack.start().trace.state
    reader = Reader(state, None)
    return stated(reader, kind, text, hear(reader.language, text), 0)


def test_the_listener_hears_every_form_of_id_and_takes_none_for_a_number(packs, tmp_path):
    wordy = world_pack(tmp_path, SOURCE.replace("C-####", "OR-####K"))
    forms = set()
    for pack in [*packs, wordy]:
        id = records(call(pack.start(), tools(pack)[1], "P-1").value)[0]["id"]
        forms.add(re.sub(r"\d", "#", id))
        assert heard(pack, Type("entity", "Cup"), f"It is your cup **{id}**.") == id
        assert heard(pack, Type("int"), f"The size of {id} is 3.") == 3
    assert len(forms) > 10


def test_an_id_that_the_blueprint_relies_on_stays(tmp_path):
    source = SOURCE.replace("List a person's cups.", "List cups, such as C-1234.")
    pack = edition(tmp_path, 1, source)
    for cup in records(call(pack.start(), tools(pack)[1], "P-1").value):
        assert re.fullmatch(r"C-\d{4}", cup["id"])


def test_a_number_that_a_docstring_gives_stays(tmp_path):
    source = SOURCE.replace("at a water_heat", "of size 2 at most")
    (warning,) = read_original(source, "cups.py").warnings
    assert "LARGEST stays as written" in warning.message
    assert "size of 2 or less" in (edition(tmp_path, 1, source).path / "policy.md").read_text()


def test_a_rule_that_would_not_follow_is_an_error_at_the_authors_line(cli, tmp_path):
    source = SOURCE.replace("{LARGEST} or", "2 or")
    (tmp_path / "cups.py").write_text(source)
    result = cli("generate", tmp_path / "cups.py", "--edition", 1, "-o", tmp_path / "out")
    assert result.exit_code == 1 and f"cups.py:{line_of(source, 'FITS = ')}" in result.output


def test_an_edition_has_no_editions(cli, packs, tmp_path):
    result = cli("generate", packs[2].path / "blueprint.py", "--edition", 1, "-o", tmp_path / "out")
    assert result.exit_code == 2 and "already edition 3" in result.output


@pytest.mark.slow
def test_edition_0_is_the_blueprint_and_an_editions_own_gives_it_again(tmp_path):
    (tmp_path / "cups.py").write_text(SOURCE)
    first = generated(tmp_path / "0", tmp_path / "cups.py", 6, "--edition", 0)
    assert (first / "blueprint.py").read_text() == SOURCE
    assert "edition" not in json.loads((first / "pack.json").read_text())
    third = generated(tmp_path / "3", tmp_path / "cups.py", 6, "--edition", 3)
    again = generated(tmp_path / "again", third / "blueprint.py", 6)
    assert (again / "tasks.jsonl").read_bytes() == (third / "tasks.jsonl").read_bytes()


@pytest.mark.slow
def test_own_data_keeps_its_ids_and_its_test_users(cli, tmp_path):
    (tmp_path / "cups.py").write_text(SOURCE.replace("colour", "glaze_colour"))
    first = generated(tmp_path / "seeded", tmp_path / "cups.py", 4)
    splits, data = {}, ["--data", first / "world.sqlite"]
    for number in range(4):
        out = tmp_path / str(number)
        pack = envgen.load(generated(out, tmp_path / "cups.py", 12, "--edition", number, *data))
        assert cli("verify", out).exit_code == 0
        cups = records(call(pack.start(), tools(pack)[1], "P-1").value)
        assert [cup["size"] for cup in cups] == [1, 2, 3, 4] and cups[0]["id"].startswith("C-")
        for task in pack.tasks:
            assert splits.setdefault(task.user, task.split) == task.split
