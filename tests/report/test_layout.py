import random
from itertools import pairwise

import pytest

from envgen.report.layout import layered


@pytest.mark.parametrize("seed", range(30))
def test_no_link_passes_behind_a_box_even_with_cycles(seed):
    chance = random.Random(seed)
    names = [f"E{n}" for n in range(chance.randint(1, 15))]
    links = [(chance.choice(names), chance.choice(names)) for _ in range(chance.randint(0, 30))]
    layout = layered(names, links)
    columns = layout["columns"]
    assert sorted(name for column in columns for name in column if name) == sorted(names)
    assert {(link["source"], link["target"]) for link in layout["links"]} == set(links)
    for link in layout["links"]:
        first, *between, last = (columns[x][y] for x, y in link["way"])
        assert (first, last, any(between)) == (link["source"], link["target"], False)
        assert all(abs(a[0] - b[0]) == (first != last) for a, b in pairwise(link["way"]))


def test_what_is_referred_to_stands_left_and_links_do_not_cross():
    layout = layered(["A", "B", "OfB", "OfA"], [("OfB", "B"), ("OfA", "A")])
    assert layout["columns"] == [["A", "B"], ["OfA", "OfB"]]
