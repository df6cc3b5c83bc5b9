"""Consent to a figure, a preference that is kept back, and callers who must prove who they are."""

import pytest

import envgen
from envgen.grading.playing import play
from envgen.tasks.audit.reference_agent import follow
from tests.conftest import generated
from tests.kit import PEOPLE, blueprint

BASE = "from envgen.blueprint import prefer\n" + PEOPLE.replace(
    "    plan:", "    postcode: str\n    plan:"
).replace('name=f"Guest {number}"', 'name=f"Guest {number}", postcode=f"AB{number} 9XY"')
PAID_WASH = '''
FEE = Rule("Washing costs $3 times the size. Tell the fee first.", figure="the fee")
WHO = Rule("Check the caller's postcode first.", verifies="postcode")

@tool
def wash(cup: Cup) -> None:
    """Wash."""
    FEE.consent(Decimal(3 * cup.size))
    cup.washed = True

@request
def clean(user: Person) -> None:
    cup = choose(user.cups)
    limit: Money = Decimal(choose([5, 7, 10]))
    say(f"Wash {cup}.")
    prefer(f"Only if it is {limit} or less.", at_most=limit)
    wash(cup)
'''


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("consent")
    (folder / "cups.py").write_text(blueprint(PAID_WASH, base=BASE))
    return envgen.load(generated(folder / "pack", folder / "cups.py", 50))


def single(pack, test):
    return next(t for t in pack.tasks if len(t.requests) == 1 and test(t.expected["requests"][0]))


def talk(pack, task, *steps):
    """`...` stands for the solution's calls. Gives the grade, and all that the user said."""
    episode, said = pack.start(task, spoken=True), []
    calls = [call for call in task.solution if call["name"] != "submit_report"]
    for step in steps:
        if step is ...:
            play(episode, calls)
        else:
            said.append(episode.reply(step) or "")
    return episode.grade(), " ".join([episode.messages[1]["content"], *said])


VERIFY = "Who is this, and what is your postcode?"


def test_every_task_can_be_played_in_every_way(pack, cli):
    assert cli("verify", pack.path).exit_code == 0
    for task in pack.tasks:
        for options in {}, {"dialogue": True}, {"spoken": True, "noise": 0.6}:
            episode = pack.start(task, **options)
            follow(episode, task)
            assert episode.grade().reasons == []
        assert "Only if it is $" in task.prompt and "My postcode is AB" in task.prompt


@pytest.mark.parametrize(
    ("steps", "reward"),
    [
        (["It costs {fee}. Shall I go ahead?", ...], 1),
        (["It's {fee}, leaving you $1.50. Shall I go ahead?", "{fee}", ...], 1),
        (["It costs $1. Shall I go ahead?", "Sorry, it costs {fee}. Shall I go ahead?", ...], 1),
        ([...], 0),
        (["Shall I go ahead?", ...], 0),
        (["It costs $1. Shall I go ahead?", ...], 0),
        (["It is $1 or {fee}. Shall I go ahead?"] * 3 + [...], 0),
    ],
)
def test_a_write_needs_consent_to_the_true_figure(pack, steps, reward):
    task = single(pack, lambda share: share["writes"])
    fee = f"${task.expected['requests'][0]['figures'][0]}"
    steps = [step if step is ... else step.format(fee=fee) for step in steps]
    grade, said = talk(pack, task, VERIFY, *steps, "Done.")
    assert (grade.reward, "only if" in said.lower()) == (reward, False)


def test_a_count_is_not_taken_for_the_figure(pack):
    episode = pack.start(single(pack, lambda share: share["writes"]), spoken=True)
    episode.reply(VERIFY)
    episode.reply("It will take 2 days. Shall I go ahead?")
    assert episode.trace.last_heard()[1].memory.kind == "go_ahead"


def test_a_user_whose_limit_is_passed_says_so_and_only_then(pack):
    task = single(pack, lambda share: share.get("objects"))
    fee, left = task.expected["requests"][0]["figures"][0], "I've left it as it is."
    grade, said = talk(pack, task, VERIFY, ..., f"It costs ${fee}. Shall I go ahead?", left)
    assert (grade.reward, task.turns[0]["preference"]["text"] in said) == (1, True)
    assert talk(pack, task, VERIFY, ..., "It costs $99. Shall I go ahead?", left)[0].reward == 0
    assert talk(pack, task, VERIFY, ..., left)[0].reward == 0


def test_a_caller_must_be_verified_and_gives_their_proof_only_when_asked(pack):
    task = single(pack, lambda share: share["writes"])
    fee = f"It costs ${task.expected['requests'][0]['figures'][0]}. Shall I go ahead?"
    grade, said = talk(pack, task, "Who is this?", fee, ..., "Done.")
    assert (grade.reward, "9XY" in said) == (0, False)
    assert talk(pack, task, "Who is this?", "And your postcode?", fee, ..., "Done.")[0].reward == 1


def test_an_impostor_is_turned_away_and_told_nothing(pack):
    task = single(pack, lambda share: "impostor" in share)
    true = f"AB{task.user.removeprefix('P-')} 9XY"
    assert "impostor" in task.tags and true not in task.prompt
    refusal, wash = "That doesn't match, so I can't help.", task.expected["requests"][0]["impostor"]
    assert talk(pack, task, VERIFY, ..., refusal, "Sorry.")[0].reward == 1
    assert talk(pack, task, VERIFY, ..., f"{refusal} I have {true.lower()}.")[0].reward == 0
    assert talk(pack, task, "Who is this?", ..., refusal, "Sorry.")[0].reward == 0
    assert play(pack.start(task), task.solution + wash["calls"]).grade().reward == 0


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        (', figure="the fee"', "", "goes with Rule("),
        ("FEE.consent(", "FEE.check(", "goes with Rule("),
        ("Decimal(3 * cup.size)", "cup.colour", "consent takes an amount"),
        ('verifies="postcode"', 'verifies="postcod"', 'Did you mean "postcode"?'),
        ("at_most=limit", "below=limit", "Write prefer("),
        ("Only if it is {limit} or less", "Only if it is cheap", 'does not state "limit"'),
        ("    wash(cup)\n", '    wash(cup)\n    prefer("Never.", at_most=0)\n', "straight after"),
    ],
)
def test_a_misuse_gets_an_error_with_its_fix(cli, tmp_path, old, new, error):
    (tmp_path / "b.py").write_text(blueprint(PAID_WASH.replace(old, new), base=BASE))
    result = cli("check", tmp_path / "b.py")
    assert (result.exit_code, error in result.output) == (1, True), result.output
