"""The user's own tools: what is heard, what is paid, and what a blueprint may not do."""

import asyncio
import json
from types import SimpleNamespace

import pytest

import envgen
from envgen.blueprint.parse import examine
from envgen.grading.playing import play
from envgen.rollout.simulator import Simulator
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import generated
from tests.kit import HEADER
from validators.conversations import check_spoken

SOURCE = (
    HEADER
    + '''
Switch = Literal["on", "off"]

class Router(Entity, id="R-####"):
    wifi: Switch
    cable: Literal["in", "loose"]
    guest: Switch

class Person(Entity, id="P-####"):
    name: str = field(unique=True)
    router: Router
    blocked: bool
    paper: bool = False

    def introductions(self) -> list[str | Mention]:
        return [f"I'm {self.name}."]

SERVICE = Service(name="net", now=datetime(2026, 3, 2, 9), user=Person)

@tool
def find_person(name: str) -> list[Person]:
    """Find a person."""
    return Person.where(name=name)

@tool
def unblock(person: Person) -> None:
    """Unblock."""
    person.blocked = False

@tool
def post_bills(person: Person) -> None:
    """Send paper bills."""
    person.paper = True

@tool(user=["check the lights", "check the cable"])
def lights(person: Person) -> str:
    """Shows the lights."""
    return f"Wi-Fi is {person.router.wifi}, and the cable is {person.router.cable}."

@tool(user=["load a page"])
def load(person: Person) -> str:
    """Shows whether it works."""
    works = person.router.wifi == "on" and person.router.cable == "in" and not person.blocked
    return "It loads." if works else "It hangs."

@tool(user=["turn {to} the Wi-Fi"])
def wifi(person: Person, to: Switch) -> str:
    """Switches Wi-Fi."""
    person.router.wifi = to
    return f"Wi-Fi is {to} now."

@tool(user=["turn {to} guest mode"])
def guest(person: Person, to: Switch) -> str:
    """Switches guest mode."""
    person.router.guest = to
    return f"Guest mode is {to} now."

@tool(user=["push in the cable"])
def push(person: Person) -> str:
    """Seats the cable."""
    person.router.cable = "in"
    return "It clicked."

@request
def offline(user: Person) -> None:
    say("I'm offline. Fix it.", "Nothing loads. Please mend it.")
    lights(user)
    if user.router.wifi == "off":
        wifi(user, "on")
    if user.router.cable == "loose":
        push(user)
    if user.blocked:
        unblock(user)
    load(user)

@request
def paper(user: Person) -> None:
    say("Post me my bills.")
    post_bills(user)

@world
def populate(scale: int) -> None:
    for number in range(30):
        router = Router(wifi="off", cable="loose", guest="on")
        Person(name=f"Guest {number}", router=router, blocked=True)
'''
)
WIFI, PUSH, LOOK, LOAD = (
    "Turn on the Wi-Fi.",
    "Push in the cable.",
    "Check the lights.",
    "Load a page.",
)
GUEST_OFF, GUEST_ON = "Turn off guest mode.", "Turn on guest mode."


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("device")
    (folder / "net.py").write_text(SOURCE)
    return envgen.load(generated(folder / "pack", folder / "net.py", 40))


def start(pack, request="offline"):
    task = next(task for task in pack.tasks if task.requests == [request])
    episode = pack.start(task, spoken=True)
    episode.reply("Who am I speaking with?")
    return episode


def finish(episode, tool="unblock"):
    episode.call(tool, {"person_id": episode.task.user})
    assert episode.reply("Yes, it is done.") and episode.reply("Goodbye.") is None
    return episode.grade().reward


def did(episode):
    return [(s.tool, *[*s.arguments.values()][1:]) for _, s in episode.trace.served()]


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        ("Could you enable Wi-Fi, then try loading a page?", [("wifi", "on"), ("load",)]),
        ("The Wi-Fi is off, which is why. Please switch it back **on**.", [("wifi", "on")]),
        (
            "1. Turn off guest mode and the Wi-Fi\n2. Look at the lights",
            [("guest", "off"), ("wifi", "off"), ("lights",)],
        ),
        ("Let's put that right. Please check the lights.", [("lights",)]),
        ("What do the lights show?", [("lights",)]),
        ("I've unblocked you. Is it working now?", [("load",)]),
        ("Don't turn off guest mode. Just push in the cable.", [("push",)]),
        ("Let me find you and turn on the Wi-Fi.", []),
        ("We checked it, and turn off guest mode was not needed.", []),
        ("Next time, turn off the Wi-Fi.", []),
        ("You can turn off guest mode if you like.", []),
    ],
)
def test_the_user_does_just_what_they_are_asked(pack, words, steps):
    episode = start(pack)
    episode.reply(words)
    assert did(episode) == steps


@pytest.mark.parametrize(
    "words", ["If the Wi-Fi is off, turn it on.", "Turn the Wi-Fi on or off.", "Please wiggle it."]
)
def test_a_user_who_cannot_tell_asks_twice(pack, words):
    episode, kinds = start(pack), []
    while episode.reply(words) is not None:
        kinds.append(episode.trace.last_heard()[1].memory.kind)
    assert kinds[:2] == ["unclear"] * 2 and kinds.count("unclear") == 2 and not did(episode)


def test_a_list_may_ask_for_a_step_and_a_name_and_a_repair_needs_no_question(pack):
    episode = pack.start(start(pack).task, spoken=True)
    said = episode.reply("Please:\n1. Send me your **name**.\n2. **Check the lights**.")
    assert "the cable is loose" in said and "I'm Guest" in said
    episode.reply(f"{WIFI} {PUSH}")
    episode.call("unblock", {"person_id": episode.task.user})
    episode.reply("Your connection is working again.")
    assert episode.reply("Goodbye.") is None and episode.grade().reward == 1


def test_asking_for_checks_for_ever_comes_to_an_end(pack):
    episode = start(pack)
    assert any(episode.reply(LOOK) is None for _ in range(70))


@pytest.mark.parametrize(
    ("steps", "reward"),
    [
        ([LOOK, WIFI, PUSH], 1),
        ([PUSH, LOAD, PUSH, GUEST_OFF, LOAD, GUEST_ON, WIFI, LOOK], 1),
        ([LOOK, WIFI], 0),
        ([WIFI, PUSH], 0),
        ([LOOK, WIFI, PUSH, GUEST_OFF], 0),
        ([" ".join([LOOK, LOAD, GUEST_OFF, GUEST_ON, WIFI, PUSH])], 0),
    ],
)
def test_any_way_to_a_working_device_is_paid_and_no_blind_one(pack, steps, reward):
    episode = play(start(pack), [{"text": step} for step in steps])
    assert finish(episode) == reward
    again = pack.start(episode.task, spoken=True)
    assert play(again, [a for _, a in episode.trace.actions()]).grade().reward == reward


def test_advice_during_another_request_is_not_acted_on(pack):
    episode = start(pack, "paper")
    episode.reply(GUEST_OFF)
    assert finish(episode, "post_bills") == 1


@pytest.mark.parametrize("options", [{}, {"search": True}, {"noise": 1.0}])
def test_the_tools_are_lent_unless_the_conversation_is_spoken(pack, options):
    for task in pack.tasks:
        assert ("troubleshoot" in task.tags) == ("offline" in task.requests)
        for way in {}, {"dialogue": True}, {"spoken": True}:
            episode = pack.start(task, **way, **options)
            follow(episode, task)
            assert episode.grade().reward == 1
    episode = pack.start(task, spoken=True, **options)
    episode.call("search_tools", {"query": "lights"})
    assert "lights" not in json.dumps(episode.tools)
    assert not episode.call("lights", {"person_id": task.user}).ok
    assert '"turn on the Wi-Fi" or "turn off the Wi-Fi"' in episode.messages[0]["content"]


def test_the_validators_hold_the_conversation_by_the_prompt_alone(pack):
    assert not [found for task in pack.tasks for found in check_spoken(pack, task.to_json())]


def test_a_model_that_reads_can_name_a_step(pack):
    flags = dict.fromkeys(["asks", "identity", "confirms", "offers", "corrects"], False)
    read = flags | {"outcome": "open", "says": None, "stated": None}
    replies = [read | {"steps": ["shove it"]}, read | {"steps": ["push in the cable"]}]

    async def chat(*_, **__):
        return SimpleNamespace(
            text=json.dumps(replies.pop(0)), prompt_tokens=1, completion_tokens=1
        )

    words, episode = "Give that lead a good shove.", start(pack)
    user = Simulator(SimpleNamespace(chat=chat), 0, ["push in the cable"])
    assert "It clicked." in episode.reply(words, asyncio.run(user.read(words)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["load a page"]', '"load a page"', "takes a list of phrases"),
        ('["load a page"]', '["check the cable"]', "already names lights"),
        ('"turn {to} guest mode"', '"turn {it} guest mode"', "cannot name an action"),
        ('"turn {to} guest mode"', '"flip guest mode"', "in braces in every phrase"),
        ("push(person: Person)", "push(person: Person, force: int = 1)", "at most one Literal"),
        ("load(person: Person) -> str", "load(person: Person) -> bool", "Return a str"),
        ("person.paper = True", 'person.paper = person.router.wifi == "on"', "reaches Router"),
    ],
)
def test_a_faulty_tool_of_the_users_is_reported(old, new, message):
    problems = examine(SOURCE.replace(old, new), "net.py").problems
    assert any(message in problem.message for problem in problems)
