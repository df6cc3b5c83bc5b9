"""Editions of whole blueprints: all are sound, each differs, and learning one does not do."""

import json

import pytest

import envgen
from envgen.resources import built_ins
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import DATA, generated
from tests.editions.memorised import Memoriser
from tests.host.serving import serving
from validators.validate import validate

EDITIONS = 26  # edition 0 and twenty-five others
WAYS = [
    {"spoken": True},
    {"handbook": True, "search": True},
    {"dialogue": True, "noise": 1, "search": True},
    {"spoken": True, "handbook": True},
]
SOURCES = {
    **{name: [name] for name in built_ins()},
    **{path.stem: [path] for path in [*sorted(DATA.glob("written/*.py")), DATA / "japanese.py"]},
    "library": [DATA / "library.py"],
    "marina": [DATA / "marina.py"],
    "few_tools": ["telecom", "--depth", 1],
    "fused": ["clinic", "pet_insurance"],
}


@pytest.fixture(scope="module")
def shops(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("editions")
    made = cli("library", "shop", "-o", folder, "--editions", EDITIONS, "--tasks", 20)
    assert made.exit_code == 0, made.output
    return [folder / "shop", *(folder / f"shop-e{number}" for number in range(1, EDITIONS))]


def test_twenty_five_editions_all_verify(cli, shops):
    for folder in shops[1:]:
        verified = cli("verify", folder, "--workers", 1)
        assert verified.exit_code == 0, verified.output
        assert len(envgen.load(folder).tasks) == 20


@pytest.mark.parametrize("name", ["policy.md", "tools.json"])
def test_no_two_have_the_same_policy_or_tools(shops, name):
    assert len({(folder / name).read_bytes() for folder in shops}) == len(shops)


def test_the_numbers_of_edition_0_fail_where_they_decide(shops):
    first, caught, rewards = (shops[0] / "blueprint.py").read_text("utf-8"), [], []
    for folder in shops[1:]:
        pack = envgen.load(folder)
        current = Memoriser(pack, (folder / "blueprint.py").read_text("utf-8"))
        stale = Memoriser(pack, first)
        for task in (task for task in pack.tasks if "impostor" not in task.tags):
            right, reward = current.play(task)
            assert reward == 1, (pack.name, task.id)
            if (played := stale.play(task)) is None:
                continue
            rewards.append(played[1])
            if played[0] != right:
                assert played[1] == 0, (pack.name, task.id)
                caught.append(pack.name)
    print(f"{len(caught)} decided in {len(set(caught))} editions; {sum(rewards)} of {len(rewards)}")
    assert len(set(caught)) > len(shops) / 2
    assert sum(rewards) >= 0.95 * (len(rewards) - len(caught))


def test_one_server_hosts_them_side_by_side(shops):
    with serving(shops[0].parent, "--workers", 1) as server:
        listed = server.trainer.get("/packs", params={"limit": 100}).json()["packs"]
        assert {pack["name"] for pack in listed} == {folder.name for folder in shops}
        tasks = [envgen.load(folder).tasks[0] for folder in shops[:6]]
        for task, episode in [(task, server.start(task)) for task in tasks]:
            for call in task.solution:
                assert server.call(episode, call).json()["ok"]
            assert server.trainer.post(f"/episodes/{episode}/grade").json()["reward"] == 1


def test_one_export_holds_several(cli, shops, tmp_path):
    made = cli("export", *shops[:3], "--format", "sft", "--spoken", "-o", tmp_path / "out")
    assert made.exit_code == 0, made.output
    packs = json.loads((tmp_path / "out" / "export.json").read_bytes())["packs"]
    assert list(packs) == ["shop", "shop-e1", "shop-e2"]
    assert all(sum(pack["rows"].values()) == 20 for pack in packs.values())


@pytest.mark.parametrize("name", SOURCES)
def test_an_edition_of_any_blueprint_is_valid_and_playable(cli, tmp_path, name):
    (first, *others), edition = SOURCES[name], 1 + list(SOURCES).index(name)
    folder = generated(tmp_path / "pack", first, 20, *others, "--edition", edition)
    assert json.loads((folder / "quality.json").read_bytes())["tasks"] == 20
    assert cli("verify", folder, "--workers", 1).exit_code == 0
    assert validate(folder).findings == []  # which also compares the emitted service
    pack = envgen.load(folder)
    for seed, task in enumerate(pack.tasks):
        for options in WAYS:
            episode = pack.start(task, seed=seed, **options)
            follow(episode, task)
            assert episode.grade().reasons == [], (task.id, options)
