"""Requests that wait, joined with problems, consent and verifying, and outside the process."""

import json
import re
import subprocess
import sys

import pytest

import envgen
from envgen.check.check import check_blueprint
from envgen.client import Client
from envgen.episode.options import Options
from envgen.export.transcripts import from_solution
from envgen.grading.playing import hear_out
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import DATA, generated, run
from tests.conversation.test_waiting import SINGLE, call, halves
from tests.host.serving import TOKEN, serving
from tests.kit import HEADER, play
from tests.report.kit import embedded, recorded

pytestmark = pytest.mark.slow

SOURCE = (
    HEADER
    + '''
from envgen.blueprint import best, duty, faulty, in_any_order

class Person(Entity, id="P-####"):
    name: str = field(unique=True)
    born: date
    paper: bool = False
    parcels: list[Parcel] = back("owner")

    def introductions(self) -> list[str | Mention]:
        return [f"I am {self.name}."]

class Parcel(Entity, id="X-####", owner="owner"):
    owner: Person
    lost: bool
    claim: Literal["none", "filed", "accepted", "rejected"] = "none"
    refunded: bool = False
    insured: bool = False
    van: Van | None = None

class Van(Entity, id="V-####"):
    price: int

class Scan(Entity, id="S-####"):
    parcel: Parcel

class Letter(Entity, id="L-####", owner="parcel.owner"):
    parcel: Parcel

SERVICE = Service(name="post", now=datetime(2026, 3, 2, 9), user=Person)
PROOF = Rule("Ask for the caller's date of birth first.", verifies="born")
COVER = Rule("A parcel may be insured only once it has a van.")
TELL = Rule("Whenever you file a claim, send a letter about the parcel.")

@tool
def find_person(name: str) -> list[Person]:
    """Find a person."""
    return Person.where(name=name)

@tool
def list_parcels(person: Person) -> list[Parcel]:
    """List a person's parcels."""
    return person.parcels

@tool
def list_vans() -> list[Van]:
    """List the vans."""
    return Van.all()

@tool
def post_bills(person: Person) -> None:
    """Send paper bills."""
    person.paper = True

@tool
def file_claim(parcel: Parcel) -> None:
    """File a claim."""
    require(parcel.claim == "none", "It has one.")
    parcel.claim = "filed"

@tool
def refund(parcel: Parcel) -> None:
    """Refund a parcel."""
    parcel.refunded = True

@tool
def resend(parcel: Parcel, van: Van) -> None:
    """Send a parcel again."""
    parcel.van = van

@tool
def insure(parcel: Parcel) -> None:
    """Insure a parcel."""
    COVER.check(parcel.van is not None)
    parcel.insured = True

@tool
def send_letter(parcel: Parcel) -> Letter:
    """Send a letter."""
    return Letter(parcel=parcel)

@tool(news="The carrier has decided.")
def carrier() -> None:
    """Wait for the carrier."""
    for parcel in Parcel.where(claim="filed"):
        parcel.claim = "rejected" if Scan.where(parcel=parcel) else "accepted"

@tool(news="Good morning.", hours=24)
def night() -> None:
    """Wait until tomorrow."""

@duty(TELL, after=file_claim)
def tell(parcel: Parcel) -> None:
    send_letter(parcel)

@request
def cheapest(user: Person) -> None:
    parcel = choose(user.parcels)
    say(f"Claim for {parcel}. If it is accepted refund it, or else resend it by the cheapest van.")
    file_claim(parcel)
    carrier()
    if parcel.claim == "accepted":
        refund(parcel)
    else:
        resend(parcel, best(list_vans(), least=lambda van: van.price))

@request
def two_days(user: Person) -> None:
    parcel = choose(user.parcels)
    say(f"Resend {parcel} by the cheapest van today, and insure it tomorrow.")
    resend(parcel, best(list_vans(), least=lambda van: van.price))
    night()
    insure(parcel)

@request
def all_lost(user: Person) -> None:
    say(f"Claim for each lost parcel of {user}, and refund those whose claim is then accepted.")
    parcels = faulty(user.parcels, when=lambda parcel: parcel.lost)
    for parcel in parcels:
        file_claim(parcel)
    carrier()
    for parcel in parcels:
        if parcel.claim == "accepted":
            refund(parcel)

@request
def covered(user: Person) -> None:
    parcel, van = choose(user.parcels), choose(Van.all())
    say(f"Claim for {parcel}. Once that is decided, insure it and resend it by {van}.")
    file_claim(parcel)
    carrier()
    in_any_order(lambda: insure(parcel), lambda: resend(parcel, van))

@request
def verdict(user: Person) -> bool:
    """Whether the claim was accepted."""
    parcel = choose(user.parcels)
    say(f"Claim for {parcel}, and once that is decided tell me whether it was accepted.")
    file_claim(parcel)
    carrier()
    return parcel.claim == "accepted"

@request
def on_paper(user: Person) -> None:
    say(f"Send {user} paper bills.")
    post_bills(user)

@world
def populate(scale: int) -> None:
    for price in [9, 4, 7, 4]:
        Van(price=price)
    for number in range(12):
        person = Person(name=f"Guest {number}", born=date(1970 + number, 5, 17))
        Parcel(owner=person, lost=False)
        Parcel(owner=person, lost=True)
        Parcel(owner=person, lost=True)
        Scan(parcel=Parcel(owner=person, lost=True))
        Scan(parcel=Parcel(owner=person, lost=False))
'''
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    (folder / "post.py").write_text(SOURCE)
    (folder / "recipe.yaml").write_text(SINGLE)
    return generated(folder / "post", folder / "post.py", 40, "--recipe", folder / "recipe.yaml")


@pytest.fixture(scope="module")
def post(folder):
    return envgen.load(folder)


def alone(pack, request, has="wait"):
    tasks = (task for task in pack.tasks if task.requests == [request])
    return next(task for task in tasks if has in task.expected["requests"][0])


def test_every_kind_of_problem_waits_and_plays_in_every_way(folder, post):
    waiting = [task for task in post.tasks if "wait" in task.tags]
    tags = {tag for task in waiting for tag in task.tags}
    assert tags >= {"choice", "investigation", "plan", "duty", "question"}
    assert not json.loads((folder / "quality.json").read_text())["audit"]["misgraded"]
    for way in {}, {"dialogue": True}, {"spoken": True}:
        for task in waiting:
            follow(episode := post.start(task, handbook=True, noise=0.5, **way), task)
            assert episode.grade().reward == 1
            assert from_solution(post, task, Options(**way)).messages


def test_the_pack_is_verified_and_validated(folder):
    assert run("verify", folder).exit_code == 0
    command = [sys.executable, "-m", "validators", str(folder)]
    done = subprocess.run(command, cwd=DATA.parents[1], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("request_", ["cheapest", "two_days"])
def test_either_of_two_cheapest_vans_is_paid_on_either_side_of_a_wait(post, request_):
    task = alone(post, request_, "others")
    paid = []
    for van in post.start(task).call("list_vans").value:
        calls = [
            call("resend", **made["arguments"] | {"van_id": van["id"]})
            if made["name"] == "resend"
            else made
            for made in task.solution
        ]
        paid += [van["price"]] * int(play(post.start(task), calls).grade().reward)
    assert paid == [4, 4]


def test_each_of_several_rows_must_wait_but_they_may_wait_one_by_one(post):
    task = alone(post, "all_lost")
    first, wait, (look, one, two) = halves(task)

    def reward(*calls):
        return play(post.start(task), calls).grade().reward

    letters = [made for made in first if made["name"] == "send_letter"]
    claims = [made for made in first if made["name"] == "file_claim"]
    assert reward(*claims, wait, look, one, two, *letters) == 1
    assert reward(*(c for claim in claims for c in (claim, wait)), look, one, two, *letters) == 1
    assert reward(*first, one, wait, look, two) == 0
    assert reward(*first, wait, one, look, two) == 0


def test_a_write_that_bears_no_date_may_not_be_a_day_late(post):
    task = next(task for task in post.tasks if task.requests == ["on_paper"])
    assert play(post.start(task), [call("carrier"), *task.solution]).grade().reward == 1
    assert play(post.start(task), [call("night"), *task.solution]).grade().reward == 0


def test_a_user_who_comes_back_can_be_verified_again(post):
    task = alone(post, "two_days")
    first, _, after = halves(task)
    episode = post.start(task, spoken=True)
    episode.reply("Who am I speaking with?")
    episode.reply("What is your date of birth?")
    play(episode, first).reply("It is on its way. I can insure it tomorrow.")
    said = episode.reply("Welcome back. For security, could you give me your date of birth again?")
    assert task.turns[0]["proof"]["text"] in said
    play(episode, after).reply("It has been insured.")
    assert hear_out(episode).grade().reward == 1


def test_a_wait_inside_a_plan_is_explained():
    old = "    carrier()\n    in_any_order(lambda: insure(parcel),"
    source = SOURCE.replace(old, "    in_any_order(lambda: carrier(), lambda: insure(parcel),")
    problems = check_blueprint(source, "p.py", fuzz=False).problems
    assert any("it waits inside in_any_order" in problem.message for problem in problems)


def test_the_journal_brings_back_the_new_day(folder, post, tmp_path):
    task = alone(post, "two_days")
    first, _, after = halves(task)
    arguments = folder, "--journal", tmp_path / "journal.sqlite"
    with serving(*arguments) as server, Client(server.url, TOKEN) as client:
        episode = client.start(task, dialogue=True)
        assert "Good morning." in play(episode, first).reply("The rest has to wait.")
        before = episode.trace()
        server.kill()
        with serving(*arguments, port=server.port):
            assert episode.trace() == before
            assert hear_out(play(episode, after)).grade().reward == 1


def test_the_report_shows_what_happened_meanwhile(folder, post, tmp_path):
    recorded(folder, "patient", alone(post, "two_days"), spoken=True)
    assert run("report", folder, "-o", tmp_path / "report.html").exit_code == 0
    assert re.search(r"\['night', \d+, True\]", str(embedded(tmp_path / "report.html")))
