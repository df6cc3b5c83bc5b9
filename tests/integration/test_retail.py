import pytest

import envgen
from tests.retail.test_retail import BENCHMARK, build


@pytest.mark.skipif(
    not BENCHMARK.exists(), reason=f"tau2-bench's retail data is not in {BENCHMARK}"
)
def test_the_recipe_builds_two_thousand_tasks_that_need_an_agent(tmp_path):
    done = build(BENCHMARK / "db.json", tmp_path / "pack")
    assert done.returncode == 0, done.stderr
    pack = envgen.load(tmp_path / "pack")
    assert len(pack.tasks) == 2000
    for task in pack.tasks:
        episode = pack.start(task)
        assert episode.grade().reward == 0
        assert all(episode.call(c["name"], c["arguments"]).ok for c in task.solution)
        assert episode.grade().reward == 1
