"""The README's list of built-ins. `tests/reward/test_spoken_trial.py` replays its conversation."""

import re

from envgen.resources import built_ins
from tests.release.test_manual import ROOT

LINES = (ROOT / "README.md").read_text("utf-8").splitlines()
TEXT = " ".join(LINES)


def test_the_built_ins_that_it_lists_are_those_there_are():
    listed = re.search(r"The built-in blueprints are (.+?)\.", TEXT)[1]
    assert re.findall(r"`(\w+)`", listed) == sorted(built_ins())
