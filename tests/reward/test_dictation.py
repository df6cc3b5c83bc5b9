"""A note is graded where the user dictated it, and nowhere else."""

import pytest

import envgen
from tests.kit import blueprint

SOURCE = blueprint('''
    class Review(Entity, id="R-####", owner="cup.owner"):
        cup: Cup
        text: Note

    @tool
    def review(cup: Cup, text: Note) -> Review:
        """Review."""
        return Review(cup=cup, text=text)

    @tool
    def paint(cup: Cup, colour: str) -> None:
        """Paint."""
        cup.colour = colour

    @request
    def dictate(user: Person) -> None:
        cup, other = choose(user.cups), choose(user.cups)
        assume(cup != other)
        words = choose(["Doesn't leak", "Far too heavy"])
        say(f'Review {cup} with "{words}", and {other} with "So-so".')
        review(cup, words)
        review(other, "So-so")

    @request
    def explain(user: Person) -> None:
        cup = choose(user.cups)
        words = choose(["it leaks", "it is heavy"])
        say(f"Leave a review of {cup}, since {words}.")
        review(cup, words)

    @request
    def reuse(user: Person) -> None:
        cup = choose(user.cups)
        say(f'Paint {cup} "ochre", and leave a review.')
        paint(cup, "ochre")
        review(cup, "ochre")
''')


@pytest.fixture(scope="module")
def pack(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("reviews")
    (folder / "cups.py").write_text(SOURCE)
    (folder / "r.yaml").write_text("lengths: {1: 1}")
    options = ["-o", folder / "p", "--recipe", folder / "r.yaml", "--tasks", 18, "--workers", 1]
    assert cli("generate", folder / "cups.py", *options).exit_code == 0
    return envgen.load(folder / "p")


def rewards(pack, request, reword, order=list):
    found = set()
    for task in (task for task in pack.tasks if task.requests == [request]):
        episode = pack.start(task)
        texts = [call["arguments"]["text"] for call in task.solution if call["name"] == "review"]
        for call in order(task.solution):
            given = dict(call["arguments"])
            if call["name"] == "review":
                given["text"] = reword(given["text"], texts)
            assert episode.call(call["name"], given).ok
        found.add(episode.grade().reward)
    return found


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("reword", "reward"),
    [
        (lambda text, _: text.upper().replace("'", "\u2019").replace("-", " ") + "!", 1),
        (lambda text, _: f'The customer says: "{text}"', 1),
        (lambda text, _: "banana", 0),
        (lambda text, _: text[:-3], 0),
        (lambda text, both: both[text == both[0]], 0),  # each on the other's cup
    ],
)
def test_dictated_words_must_be_stored_on_their_own_row(pack, reword, reward, order):
    assert rewards(pack, "dictate", reword, order) == {reward}


@pytest.mark.parametrize("name", ["explain", "reuse"])
def test_a_note_that_was_not_dictated_may_be_in_any_words(pack, name):
    assert rewards(pack, name, lambda text, _: "The customer has a complaint.") == {1}
