import pytest

import envgen
from tests.conftest import DATA, shared

RECIPE = """
lengths: {2: 1, 3: 2}
close_calls: 0.9
conversation: {withheld: 0.4, corrected: 0.5, revised: 1, events: 1}
"""


@pytest.fixture(scope="session")
def talkative(tmp_path_factory):
    """A pack that is rich in every move of the user's."""
    folder = tmp_path_factory.mktemp("talkative")
    (folder / "recipe.yaml").write_text(RECIPE)
    options = DATA / "clinic.py", 80, "--recipe", folder / "recipe.yaml"
    return envgen.load(shared(tmp_path_factory, "talkative", *options))


@pytest.fixture(scope="session")
def turns(talkative):
    """Finds each task and request number whose turn and share of the outcome pass a test."""

    def find(test):
        found = [
            (task, request)
            for task in talkative.tasks
            for request, share in enumerate(task.expected["requests"])
            if test(task.turns[request], share)
        ]
        assert found
        return found

    return find
