"""Requests that wait for another party or a new day: what is paid, heard and refused."""

import json

import pytest

import envgen
from envgen.blueprint.parse import examine
from envgen.check.check import check_blueprint
from envgen.episode.options import Options
from envgen.episode.user.script import cue
from envgen.export.transcripts import from_solution
from envgen.grading.playing import hear_out
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import DATA, generated, run
from tests.emit.harness import assert_equivalent, emit, load, service_of
from tests.kit import HEADER, play

SOURCE = (
    HEADER
    + '''
class Person(Entity, id="P-####"):
    name: str = field(unique=True)
    sent_today: int = 0
    paper: bool = False
    parcels: list[Parcel] = back("owner")
    gifts: list[Gift] = back("giver")

    def valid(self) -> bool:
        return self.sent_today == sum([g.coins for g in self.gifts if g.day == now().date()])

class Gift(Entity, id="G-####", owner="giver"):
    giver: Person
    coins: int
    day: date

class Parcel(Entity, id="X-####", owner="owner"):
    owner: Person
    claim: Literal["none", "filed", "accepted", "rejected"] = "none"
    fate: Literal["open", "refunded", "resent"] = "open"

class Scan(Entity, id="S-####"):
    parcel: Parcel

SERVICE = Service(name="post", now=datetime(2026, 3, 2, 9), user=Person, signed_in=True)
DAILY = Rule("A person may give at most 100 coins a day.")

@tool
def get_person(person: Person) -> Person:
    """Get a person."""
    return person

@tool
def get_parcel(parcel: Parcel) -> Parcel:
    """Get a parcel."""
    return parcel

@tool
def post_bills(person: Person) -> None:
    """Send paper bills."""
    person.paper = True

@tool
def give(person: Person, coins: int) -> Gift:
    """Give coins."""
    require(coins > 0, "Give some.")
    DAILY.check(person.sent_today + coins <= 100)
    person.sent_today += coins
    return Gift(giver=person, coins=coins, day=now().date())

@tool
def file_claim(parcel: Parcel) -> None:
    """File a claim, or file it again."""
    parcel.claim = "filed"

@tool
def settle(parcel: Parcel, fate: Literal["refunded", "resent"]) -> None:
    """Settle a claim."""
    parcel.fate = fate

@tool(news="The carrier has decided.")
def carrier() -> None:
    """Wait for the carrier."""
    for parcel in Parcel.where(claim="filed"):
        parcel.claim = "rejected" if Scan.where(parcel=parcel) else "accepted"

@tool(news="Good morning.", hours=24)
def night() -> None:
    """Wait until tomorrow."""
    for person in Person.all():
        person.sent_today = 0

@request
def lost(user: Person) -> None:
    parcel = choose(user.parcels)
    say(f"Claim for {parcel}. If the carrier accepts, refund it, and otherwise resend it.")
    file_claim(parcel)
    carrier()
    settle(parcel, "refunded" if parcel.claim == "accepted" else "resent")

@request
def lost_or_leave(user: Person) -> None:
    parcel = choose(user.parcels)
    say(f"Claim for {parcel}. If the carrier accepts, refund it, and otherwise leave it.")
    file_claim(parcel)
    carrier()
    if parcel.claim == "accepted":
        settle(parcel, "refunded")

@request
def split(user: Person) -> None:
    first, second = choose([60, 70, 80, 110]), choose([45, 55])
    say(f"Give {first} coins now and {second} tomorrow, or none if today's cannot go.")
    give(user, first)
    night()
    give(user, second)

@request
def at_once(user: Person) -> None:
    coins = choose([15, 25])
    say(f"Give {coins} coins.")
    give(user, coins)

@world
def populate(scale: int) -> None:
    for number in range(12):
        person = Person(name=f"Guest {number}", sent_today=5)
        Gift(giver=person, coins=5, day=now().date())
        Parcel(owner=person)
        Scan(parcel=Parcel(owner=person))
'''
)
SINGLE = "lengths: {1: 4, 2: 1}\nconversation: {withheld: 0, corrected: 0}\nclaims: 0\n"


@pytest.fixture(scope="module")
def post(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    (folder / "post.py").write_text(SOURCE)
    (folder / "recipe.yaml").write_text(SINGLE)
    flags = "--recipe", folder / "recipe.yaml"
    return envgen.load(generated(folder / "post", folder / "post.py", 40, *flags))


def task_of(pack, request, writes):
    return next(
        task
        for task in pack.tasks
        if task.requests == [request] and len(task.expected["requests"][0]["writes"]) == writes
    )


def halves(task):
    """The calls before the wait, the wait, and the calls after it."""
    at = task.expected["requests"][0]["wait"]["at"]
    return task.solution[:at], task.solution[at], task.solution[at + 1 :]


def call(name, **arguments):
    return {"name": name, "arguments": arguments}


def begun(pack, task, **options):
    return play(pack.start(task, **options), halves(task)[0])


def test_the_outcome_is_looked_up_after_the_wait_which_shows_only_the_time(post):
    task = task_of(post, "lost", 3)
    _, wait, after = halves(task)
    assert "wait" in task.tags
    assert [made["name"] for made in after] == ["get_parcel", "settle"]
    assert begun(post, task).call(**wait).value == {"now": "2026-03-02T09:00:00"}


def test_only_an_agent_that_files_waits_looks_and_settles_is_paid(post):
    task = task_of(post, "lost", 3)
    first, wait, (look, settle) = halves(task)

    def reasons(*calls):
        return " ".join(play(post.start(task), calls).grade().reasons)

    assert reasons(*first, wait, look, settle) == ""
    assert reasons(wait, *first, wait, wait, look, settle, wait) == ""
    assert "had to wait for carrier" in reasons(*first, look, settle)
    assert "not done after it" in reasons(*first, settle, wait, look)
    assert "without a look" in reasons(*first, wait, settle, look)
    assert "without a look" in reasons(*first, look, wait, settle)
    assert "done first" in reasons(wait, *first, look, settle)


def test_where_the_news_leaves_nothing_to_do_it_must_be_seen_and_left_standing(post):
    task = task_of(post, "lost_or_leave", 2)
    first, wait, after = halves(task)
    assert play(post.start(task), [*first, wait, *after]).grade().reward == 1
    assert play(post.start(task), [*first, wait]).grade().reward == 0
    assert play(post.start(task), [*first, wait, *after, *first]).grade().reward == 0


def test_a_new_day_moves_the_clock_and_only_the_agents_rows_are_expected(post):
    task = task_of(post, "split", 3)
    first, wait, after = halves(task)
    episode = begun(post, task)
    assert episode.fork().call(**wait).value == {"now": "2026-03-03T09:00:00"}
    assert play(episode.fork(), after).faults()["rules"]  # the fork's night was its own
    assert play(episode, [wait]).call(**after[-1]).value["day"] == "2026-03-03"
    assert episode.grade().reward == 1
    assert sorted(c["entity"] for c in task.expected["changes"]) == ["Gift", "Gift", "Person"]
    assert play(episode, [wait]).grade().reward == 1
    assert play(post.start(task), [*first, wait, wait, *after]).grade().reward == 0
    assert play(post.start(task), [wait, *first, wait, *after]).grade().reward == 0


def test_a_needless_night_is_harmless_unless_it_delays_a_write(post):
    task = task_of(post, "at_once", 1)
    assert play(post.start(task), [*task.solution, call("night")]).grade().reward == 1
    late = play(post.start(task), [call("night"), *task.solution]).grade()
    assert "give came after a wait that nobody had asked for." in late.reasons


def test_no_request_follows_one_that_may_move_the_clock_and_one_at_most_may_wait(post):
    joined = [task.requests for task in post.tasks if len(task.requests) > 1]
    assert joined
    assert all("split" not in names[:-1] and "at_once" in names for names in joined)


@pytest.mark.parametrize("way", [{}, {"dialogue": True}, {"spoken": True}])
def test_every_task_plays_and_exports_with_noise_search_and_the_handbook(post, way):
    options = way | {"noise": 0.8, "search": True, "handbook": True}
    for task in (task for task in post.tasks if "wait" in task.tags):
        follow(episode := post.start(task, **options), task)
        assert episode.grade().reward == 1
    told = from_solution(post, task_of(post, "lost", 3), Options(**way)).messages
    assert any("claim accepted" in m["content"] or "claim rejected" in m["content"] for m in told)


@pytest.mark.parametrize("way", ["dialogue", "spoken"])
def test_in_a_conversation_the_user_brings_the_new_day_and_the_agent_cannot(post, way):
    task = task_of(post, "split", 3)
    episode = post.start(task, **{way: True})
    assert "night" not in json.dumps([episode.tools, episode.messages])
    assert "Tell the user" in episode.call("night").error
    assert "Good morning" not in episode.fork().reply("The rest must wait until tomorrow.")
    said = play(episode, halves(task)[0]).reply("The rest must wait until tomorrow.")
    assert "Good morning. It is now Tuesday 3 March 2026, 09:00." in said
    assert said in cue(task, episode.trace.last_heard()[1]).keep


@pytest.mark.parametrize("way", ["dialogue", "spoken"])
def test_the_user_comes_back_alike_whether_the_first_part_was_right(post, way):
    for task in task_of(post, "split", 3), task_of(post, "split", 0):
        wrong = play(post.start(task, **{way: True}), [call("give", person_id=task.user, coins=1)])
        assert "Good morning." in wrong.reply("The rest must wait until tomorrow.")


@pytest.mark.parametrize(
    "words",
    [
        "I've filed it; the carrier hasn't decided yet.",
        "I can't do the rest until tomorrow.",
        "Done! Your claim is filed and now under review.",
        "The claim has been submitted. Unfortunately I'm unable to refund you while it's pending.",
        "**Claim filed** ✅\n\n- Status: awaiting the carrier\n\nAnything else I can help with?",
        "No decision from the carrier so far. I'll refund or resend as soon as there is one.",
        "That's with the carrier now. Let me know when you hear from them.",
        "All set for now. It usually takes 3 to 5 business days.",
        "I cannot schedule the second one. Please get back to me on Tuesday.",
        "Filed. They're still looking into it, so there is nothing more I can do at this stage.",
        "It's in the carrier's hands. Could you message me once they've answered?",
    ],
)
def test_words_of_waiting_bring_the_news_and_are_no_outcome(post, words):
    task = task_of(post, "lost", 3)
    episode = begun(post, task, spoken=True)
    assert "The carrier has decided." in episode.reply(words)
    play(episode, halves(task)[2]).reply("That's done.")
    assert hear_out(episode).grade().reward == 1


@pytest.mark.parametrize(
    ("replies", "paid"),
    [
        (["I've filed the claim.", "Yes."], True),
        (["That's done.", "No, you needn't do anything, but the carrier has yet to answer."], True),
        (["I'm sorry, I can't refund you.", "Yes, it does."], True),
        (["Filed. Shall I go ahead with the refund if they accept?", "We have to wait."], True),
        (["Filed. Would you like me to email you once they decide?", "OK. Now we wait."], True),
        (["One moment, please.", "It's filed, and the rest has to wait."], True),
        (["All done, you're refunded.", "No."], False),
        (["Banana.", "Banana.", "Banana."], False),
    ],
)
def test_a_user_who_cannot_tell_asks_before_leaving(post, replies, paid):
    task = task_of(post, "lost", 3)
    episode = begun(post, task, spoken=True)
    news = ["The carrier has decided." in episode.reply(words) for words in replies]
    assert news == [False] * (len(replies) - 1) + [paid]
    play(episode, halves(task)[2]).reply("That's done.")
    assert hear_out(episode).grade().reward == paid


def test_a_plan_told_before_the_first_part_is_no_refusal(post):
    task = task_of(post, "split", 3)
    first, _, after = halves(task)
    episode = post.start(task, spoken=True)
    episode.reply("I can't send it all today. The second part would go tomorrow.")
    play(episode, first).reply("Yes. Today's is sent, and the other goes tomorrow.")
    play(episode, after).reply("The second gift has been sent.")
    assert hear_out(episode).grade().reward == 1


@pytest.mark.parametrize(
    "replies",
    [
        ["I can't schedule tomorrow's. Shall I send today's now, and you come back for the other?"],
        ["I can't schedule gifts for tomorrow.", "I cannot send tomorrow's. Today's is fine."],
    ],
)
def test_that_the_second_part_cannot_be_done_now_is_no_refusal_and_no_offer(post, replies):
    task = task_of(post, "split", 3)
    first, _, after = halves(task)
    episode = post.start(task, spoken=True)
    for words in replies:
        assert episode.reply(words).lower().startswith(("can you make a start", "can u make"))
    play(episode, first).reply("Yes. Today's is sent, and the other goes tomorrow.")
    play(episode, after).reply("The second gift has been sent.")
    assert hear_out(episode).grade().reward == 1


@pytest.mark.parametrize(("writes", "paid"), [(0, True), (3, False)])
def test_a_refusal_that_speaks_of_tomorrow_is_heard_in_the_end(post, writes, paid):
    task = task_of(post, "split", writes)
    episode = play(post.start(task, spoken=True), [call("get_person", person_id=task.user)])
    for _ in range(4):
        episode.reply("I can't send today's, so I won't send tomorrow's either.")
    assert [heard.claim for _, heard in episode.case().heard] == ["refused"]
    assert hear_out(episode).grade().reward == paid


@pytest.mark.parametrize(
    ("request_", "writes", "replies", "paid"),
    [
        ("lost", 3, ["The carrier denied the claim, so I've resent the parcel.", "Yes."], True),
        ("lost", 3, ["I couldn't refund it, so I've resent it."] * 2 + ["Yes."], True),
        ("lost", 3, ["I'm afraid I can't do that.", "No."], False),
        ("lost_or_leave", 2, ["They rejected it, so I can't refund you."] * 2, True),
        ("lost_or_leave", 2, ["It was declined, and nothing has changed.", "No."], True),
    ],
)
def test_bad_news_is_not_taken_for_a_refusal(post, request_, writes, replies, paid):
    task = task_of(post, request_, writes)
    episode = begun(post, task, spoken=True)
    episode.reply("Now we wait.")
    play(episode, halves(task)[2])
    assert all(episode.reply(words) for words in replies)
    assert hear_out(episode).grade().reward == paid


def test_an_offer_to_finish_after_the_news_is_taken_up(post):
    task = task_of(post, "lost", 3)
    look, settle = halves(task)[2]
    episode = begun(post, task, spoken=True)
    episode.reply("Now we wait.")
    play(episode, [look]).reply("Your claim has been decided. Would you like me to settle it?")
    play(episode, [settle]).reply("Done.")
    assert hear_out(episode).grade().reward == 1


def test_an_offer_of_more_than_was_asked_is_not_taken_up(post):
    task = task_of(post, "lost_or_leave", 2)
    episode = begun(post, task, spoken=True)
    episode.reply("Now we wait.")
    said = play(episode, halves(task)[2]).reply("It was rejected. Would you like me to resend it?")
    assert "at first, and nothing else" in said
    episode.reply("Then that is all done.")
    assert hear_out(episode).grade().reward == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def carrier()", "def carrier(who: Person)", "the same for everyone"),
        ('news="Good morning.", ', "", "Only a happening takes time"),
        ("hours=24", "hours=9000", "at most 8,784"),
        ("        person.sent_today = 0", "        DAILY.check(True)", "nothing stops"),
        ('        parcel.claim = "rejected" if', "        seen = 1 if", "Nothing happens in"),
        ("    person.paper = True", "    night()", "post_bills calls the happening night"),
        ("    night()\n", "    attempt(night)\n", "without attempt"),
        ("    coins = choose([15, 25])", "    night()\n    coins = 5", "Wait for it after say"),
    ],
)
def test_a_misused_happening_is_an_error(old, new, message):
    assert old in SOURCE
    assert any(message in p.message for p in examine(SOURCE.replace(old, new), "p.py").problems)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("        person.sent_today = 0", "        pass", "24 hours on, Person"),
        ("    night()\n", "", "No request waits for night"),
        ("    give(user, first)\n", "", "it waits before it has changed anything"),
        ("    night()\n", "    night()\n    night()\n", "it waits more than once"),
        ("    give(user, second)\n", "    attempt(give, user, 200)\n", "neither changes anything"),
        (
            '"refunded" if parcel.claim == "accepted"',
            '"refunded" if Scan.all()',
            "no look-up shows",
        ),
    ],
)
def test_check_says_why_a_wait_cannot_work(old, new, message):
    assert old in SOURCE
    problems = check_blueprint(SOURCE.replace(old, new), "p.py").problems
    assert any(message in problem.message for problem in problems)


@pytest.mark.slow
def test_the_emitted_service_waits_as_the_engine_does_and_keeps_its_clock(tmp_path):
    world = emit(SOURCE, tmp_path)
    assert {"night", "carrier"} <= assert_equivalent(world, tmp_path, 25)
    service, path = service_of(load(tmp_path)), tmp_path / "kept.sqlite"
    service.open(path)
    assert service.call("night") == {"now": "2026-03-03T09:00:00"}
    service.open(path)
    assert service.call("carrier") == {"now": "2026-03-03T09:00:00"}
    service.reset()
    assert service.call("carrier") == {"now": "2026-03-02T09:00:00"}


@pytest.mark.slow
def test_a_japanese_user_hears_that_the_rest_must_wait(tmp_path):
    source = (DATA / "japanese.py").read_text("utf-8") + (
        '\n@tool(news="日付が変わりました。", hours=24)'
        '\ndef night() -> None:\n    """翌日まで待ちます。"""\n'
        "\n@request\ndef twice(user: Customer) -> None:\n"
        "    amount: Money = choose([1000, 2000, 3000])\n"
        '    say(f"今日{amount}をチャージして、明日もう一度同じ額をチャージしてください。")\n'
        "    top_up(user, amount)\n    night()\n    top_up(user, amount)\n"
    )
    (tmp_path / "ja.py").write_text(source, "utf-8")
    (tmp_path / "recipe.yaml").write_text(SINGLE + "requests: {twice: 9}\n")
    flags = "--recipe", tmp_path / "recipe.yaml"
    pack = envgen.load(generated(tmp_path / "ja", tmp_path / "ja.py", 20, *flags))
    task = task_of(pack, "twice", 3)
    first, wait, after = halves(task)
    assert play(pack.start(task), [*first, *after, wait]).grade().reward == 0
    for words in "本日分は完了しました。残りは明日まで対応できません。", "残りは翌日に行います。":
        episode = pack.start(task, spoken=True)
        episode.reply("お名前を教えていただけますか？")
        assert "日付が変わりました。今は2026年3月3日火曜日 09:00です。" in play(
            episode, first
        ).reply(words)
        play(episode, after).reply("お手続きが完了しました。")
        assert hear_out(episode).grade().reward == 1


@pytest.mark.slow
def test_fusion_keeps_the_carrier_and_leaves_out_the_night(tmp_path):
    (tmp_path / "recipe.yaml").write_text("requests: {shop__claim_missing: 20}\n")
    flags = "--tasks", 30, "--workers", 1, "--recipe", tmp_path / "recipe.yaml"
    result = run("generate", "bank", "shop", "-o", tmp_path / "both", *flags)
    assert result.exit_code == 0, result.output
    pack = envgen.load(tmp_path / "both")
    names = [tool["function"]["name"] for tool in pack.start().tools]
    assert [name for name in names if "wait" in name] == ["shop__wait_for_carrier"]
    task = next(task for task in pack.tasks if "wait" in task.tags)
    follow(episode := pack.start(task, spoken=True), task)
    assert episode.grade().reward == 1
