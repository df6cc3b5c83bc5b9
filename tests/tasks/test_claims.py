"""What a user claims is no sign of the outcome, and a pack says when it passes a cap."""

import json
from collections import Counter

import pytest

import envgen
from tests.kit import blueprint

# Only a wash can carry a claim, and three in four of those are declined.
SOURCE = blueprint('''
    SMALL = Rule("Only cups of size 1 are washed.")

    @tool
    def wash(cup: Cup) -> None:
        """Wash."""
        SMALL.check(cup.size == 1)
        cup.washed = True

    @tool
    def paint(cup: Cup, colour: str) -> None:
        """Paint."""
        cup.colour = colour

    @request
    def wash_one(user: Person) -> None:
        cup = choose(user.cups, mentions=lambda cup: [f"cup {cup.id}"])
        say(f"Wash {cup}.")
        wash(cup)

    @request
    def repaint(user: Person) -> None:
        cup, colour = choose(user.cups), fake.color_name()
        say(f"Paint {cup} {colour}.")
        paint(cup, colour)
''').replace("range(12 * scale)", "range(100 * scale)")


@pytest.fixture(scope="module")
def made(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("claims")
    (folder / "cups.py").write_text(SOURCE)
    (folder / "r.yaml").write_text(
        "lengths: {1: 1}\nclaims: 0.8\ndeclined: 0.3\nclose_calls: 0\ncaps: {blind: 1}"
    )
    options = ["-o", folder / "p", "--recipe", folder / "r.yaml", "--tasks", 200, "--workers", 1]
    result = cli("generate", folder / "cups.py", *options)
    return envgen.load(folder / "p"), result.output


def test_requests_with_a_claim_are_declined_as_often_as_others(made):
    tasks = list(made[0].tasks)
    claims = [task for task in tasks if {"true_claim", "false_claim"} & set(task.tags)]
    assert len(claims) >= 20
    shares = [sum("decline" in t.tags for t in some) / len(some) for some in (claims, tasks)]
    assert shares[0] == pytest.approx(shares[1], abs=0.1)
    assert 0.3 < sum("false_claim" in task.tags for task in claims) / len(claims) < 0.7


def test_a_passed_cap_gets_a_warning(made):
    pack, output = made
    ((name, count),) = Counter(task.requests[0] for task in pack.tasks).most_common(1)
    share = count / 200
    assert f"the request {name} is in {share:.0%} of the tasks, above its cap of 28%" in output
    passed = json.loads((pack.path / "quality.json").read_bytes())["caps_passed"]
    assert passed[f"the request {name}"] == {"share": share, "cap": 0.28}
    assert "the tag blind" not in passed
