"""The dial of depth: its settings, the few tools of its shallow end, and its deep end."""

import asyncio
import json

import pytest
from mcp import Client

import envgen
from envgen.tasks.audit.reference_agent import follow
from envgen.tasks.mix.recipe import load_recipe
from tests.conftest import DATA, generated, run, shared
from tests.conversation.test_waiting import SOURCE as WAITING
from tests.host.serving import serving
from validators.validate import validate

KINDS = {"choice", "investigation", "plan", "duty"}
WAYS = [
    {},
    {"dialogue": True},
    {"spoken": True},
    {"handbook": True, "search": True},
    {"spoken": True, "handbook": True, "noise": 1},
]
# The marina with its readings in pages, and a plan that owes a letter for each of many boats.
DEEP = (
    (DATA / "marina.py")
    .read_text()
    .replace("def list_readings(boat: Boat)", "def list_readings(boat: Boat, page: int = 1)")
    .replace("return boat.readings", "return boat.readings[(page - 1) * 20 : page * 20]")
    .replace('"large_refund"]', '"paid_up"]')
    .replace(
        "@request\ndef lay_up",
        """PAID = Rule("After settling, send a paid_up letter about each of the owner's boats.")


@duty(PAID, after=settle)
def receipts(owner: Owner) -> None:
    for boat in owner.boats:
        send_letter(boat, "paid_up")


def fleet(user: Owner, size: int) -> None:
    assume(user.owing > 0)
    for number in range(size // 15):
        Boat(owner=user, name=f"Dinghy {number + 101}", metres=3, berth=None, insured=False)


@request(setup=fleet)
def lay_up""",
    )
)


@pytest.fixture(scope="module")
def shallow(tmp_path_factory):
    return envgen.load(shared(tmp_path_factory, "shallow", DATA / "marina.py", 30, "--depth", 0))


def names(tools):
    return {tool["function"]["name"] for tool in tools}


def assert_sound(pack):
    assert run("verify", pack.path, "--workers", 1).exit_code == 0
    assert validate(pack.path, service=False).findings == []


def assert_solved_in_every_way(pack, tasks):
    for task in tasks:
        for way in WAYS:
            follow(episode := pack.start(task, **way), task)
            assert episode.grade().reward == 1, (way, episode.grade().reasons)


def test_the_named_recipes_are_points_on_the_dial():
    for name, depth in ("easy", 3), ("default", 5), ("hard", 8):
        assert load_recipe(name) == load_recipe(depth=depth) == load_recipe("hard", depth)
    between = load_recipe(depth=9)
    assert (between.size, between.articles, between.problems) == ((100, 140), 700, 0.95)
    sizes = [load_recipe(depth=depth).articles for depth in range(11)]
    assert sizes == sorted(set(sizes))


def test_what_a_recipe_gives_holds_at_any_depth(tmp_path):
    (tmp_path / "r.yaml").write_text("depth: 0\ncalls: 4\ncaps: {blind: 1}")
    own, deep = (load_recipe(str(tmp_path / "r.yaml"), depth) for depth in (None, 10))
    assert (own.calls, own.tools, own.caps.blind, own.caps.request) == (4, 6, 1, 0.4)
    assert (deep.calls, deep.tools, deep.caps.blind, deep.caps.request) == (4, None, 1, 0.5)


@pytest.mark.parametrize("depth", ["11", "-1", "2.5", "deep", "true"])
def test_a_depth_off_the_dial_is_refused(tmp_path, depth):
    (tmp_path / "r.yaml").write_text(f"depth: {depth}")
    with pytest.raises(envgen.EnvgenError, match="whole number from 0 to 10"):
        load_recipe(str(tmp_path / "r.yaml"))


def test_depth_0_has_one_need_few_tools_and_three_calls(shallow):
    for task in shallow.tasks:
        assert len(task.requests) == 1 and len(task.solution) <= 3
        assert names(shallow.start(task).tools) == {*task.tools, "submit_report"}
        assert len(task.tools) == 6
    missing = json.loads((shallow.path / "quality.json").read_text())["coverage"]
    assert missing["missing_requests"]["lay_up"] == "the recipe allows too few calls"
    assert_sound(shallow)


def test_a_task_to_decline_lists_the_same_tools_as_one_to_do(shallow):
    lifts = [task for task in shallow.tasks if task.requests == ["lift"]]
    assert {"decline" in task.tags for task in lifts} == {True, False}
    (listed,) = {tuple(task.tools) for task in lifts}
    assert "haul_out" in listed
    assert sum(not shallow.start().read_only(name) for name in listed) > 1


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_tool_that_is_not_listed_does_not_exist(shallow, way):
    task = shallow.tasks[0]
    episode, others = shallow.start(task, **way), names(shallow.start().tools) - {*task.tools}
    others.remove("submit_report")
    seen = [episode.tools]
    for name in others:
        if way.get("search"):
            seen.append(episode.call("search_tools", {"query": name}).value)
        error = episode.call(name, {}).error
        assert ("search_tools" if way.get("search") else f'no tool "{name}"') in error
        seen.append(error.replace(name, ""))
        assert not episode.read_only(name)
    seen += [episode.call("find_owners", {"email": str(number)}).value for number in range(40)]
    assert not [name for name in others - {"service"} if name in json.dumps(seen)]


def test_shallow_tasks_are_solved_in_every_way(shallow):
    assert_solved_in_every_way(shallow, shallow.tasks[:4])


def test_an_exported_row_has_its_tasks_tools(shallow, tmp_path):
    assert run("export", shallow.path, "--format", "trl", "-o", tmp_path / "out").exit_code == 0
    settings = json.loads((tmp_path / "out/envgen_trl/settings.json").read_text())
    (pack,) = settings["packs"].values()
    for row in map(json.loads, (tmp_path / "out/envgen_trl/train.jsonl").read_text().splitlines()):
        listed = {*shallow.task(row["task_id"]).tools, "submit_report"}
        assert names(pack["environments"][row["environment"]]) == listed


@pytest.mark.slow
def test_the_host_lists_a_tasks_own_tools_over_mcp(shallow):
    async def listed(url):
        async with Client(url) as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    with serving(shallow.path, "--workers", 1) as server:
        for task in {task.requests[0]: task for task in shallow.tasks}.values():
            url = f"{server.url}/episodes/{server.start(task)}/mcp"
            assert asyncio.run(listed(url)) == {*task.tools, "submit_report"}


@pytest.mark.slow
def test_a_limit_that_no_request_fits_is_an_error(tmp_path):
    (tmp_path / "r.yaml").write_text("calls: 1\nrequests: {debt: 0, powered_berth: 0}")
    flags = "--recipe", tmp_path / "r.yaml", "-o", tmp_path / "p", "--workers", 1
    result = run("generate", DATA / "marina.py", *flags)
    assert result.exit_code == 1 and "No request was seen to fit in 1 call" in result.output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "tag"), [("telecom", "troubleshoot"), (WAITING, "wait")], ids="ab"
)
def test_few_tools_do_for_the_users_device_and_for_waiting(tmp_path, source, tag):
    if "\n" in source:
        (tmp_path / "waiting.py").write_text(source)
        source = tmp_path / "waiting.py"
    pack = envgen.load(generated(tmp_path / "pack", source, 40, "--depth", 2))
    assert 0 < sum(tag in task.tags for task in pack.tasks) < 40
    assert_sound(pack)
    assert_solved_in_every_way(pack, pack.tasks)


@pytest.mark.slow
def test_depth_10_has_200_rows_a_dozen_duties_and_1000_articles(tmp_path):
    (tmp_path / "deep.py").write_text(DEEP)
    pack = envgen.load(generated(tmp_path / "pack", tmp_path / "deep.py", 12, "--depth", 10))
    assert sum(not KINDS.isdisjoint(task.tags) for task in pack.tasks) >= 10
    audits = [task for task in pack.tasks if "check_bills" in task.requests]
    plans = [task for task in pack.tasks if "lay_up" in task.requests]
    assert max(task.difficulty["rows_weighed"] for task in audits) >= 180
    assert max(task.difficulty["duties"] for task in plans) >= 12
    assert len(pack._environment.handbook.articles) == 1000
    assert_sound(pack)
    assert_solved_in_every_way(pack, [audits[0], plans[0]])
