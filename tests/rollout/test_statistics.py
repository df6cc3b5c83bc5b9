import asyncio
from collections import Counter
from random import Random

import pytest

from envgen.rollout.band import Band, measure
from envgen.rollout.focus import weaknesses
from envgen.rollout.rates import Count, pass_all, pass_any
from envgen.rollout.record import Rollout, Score
from envgen.rollout.topology import Topology


def test_pass_at_k_and_pass_to_the_k():
    tasks = [Count(2, 4), Count(4, 4), Count(0, 1)]
    # Of the first task's six pairs, five have a pass and one has two. The last task has no pair.
    assert pass_any(tasks, 2)["rate"] == pytest.approx((5 / 6 + 1) / 2, abs=1e-6)
    assert pass_all(tasks, 2)["rate"] == pytest.approx((1 / 6 + 1) / 2, abs=1e-6)
    assert pass_any(tasks)["rate"] == 0.5


def test_with_one_sample_the_interval_is_wilsons():
    rate = pass_any([Count(1, 1)] * 8 + [Count(0, 1)] * 2)
    assert (rate["low"], rate["high"]) == pytest.approx((0.490, 0.943), abs=1e-3)


@pytest.mark.parametrize("shape", [0.2, 20])
def test_intervals_cover_the_true_rate_however_alike_a_tasks_rollouts_are(shape):
    random, covered = Random(1), 0
    for _ in range(400):
        chances = [random.betavariate(shape, 3 * shape) for _ in range(40)]
        rate = pass_any([Count(sum(random.random() < p for _ in range(8)), 8) for p in chances])
        covered += rate["low"] <= 0.25 <= rate["high"]
    assert 0.92 <= covered / 400 <= 0.99


@pytest.mark.parametrize("chances", [(0, 1), (0, 0.5, 1), (0.02, 0.3, 0.7, 0.98)])
def test_adaptive_sampling_decides_as_all_the_samples_do(chances):
    random, band, played = Random(2), Band(0.1, 0.9, 16), []
    coins = {
        str(n): [random.random() < chances[n % len(chances)] for _ in range(16)] for n in range(300)
    }

    async def fill(jobs):
        played.extend(jobs)
        return [Score(*job, "", None, coins[job.task][job.sample], 0, 0, 0, 0, 0) for job in jobs]

    found = asyncio.run(measure(band, list(coins), [], fill))
    sides = ["below"] * 2 + ["within"] * 13 + ["above"] * 2
    assert sum(found[task][0] == sides[sum(coins[task])] for task in coins) >= 0.95 * 300
    assert len(set(played)) == len(played) <= 0.6 * 16 * 300


def test_a_weakness_is_told_from_its_companions_and_from_chance():
    def observed(weak):
        random, tasks = Random(3), []
        for _ in range(200):
            names = random.sample("abcdefghij", 3)
            names += ["b"] * ("a" in names and random.random() < 0.7)
            causes = Counter([("any", "task"), *(("request", name) for name in names)])
            tasks.append((causes, float(random.random() < (0.8 if weak in names else 0.2))))
        return tasks

    assert list(weaknesses(observed("a"))) == [("request", "a")]
    assert weaknesses(observed(None)) == {}


def played(*paths):
    """Each path has a letter for a call, and passes if it ends in "!"."""
    return [
        Rollout(
            path, n, 0, "finished", None, float(path[-1] == "!"), 0, [], [], [],
            [{"name": name, "arguments": {}, "ok": True, "result": ""} for name in path.strip("!")],
        )
        for n, path in enumerate(paths)
    ]  # fmt: skip


def test_sft_prefers_short_passes_and_recoveries_and_repeats_none():
    def best(*paths):
        return [rollout.task for rollout in Topology(played(*paths)).best()]

    assert best("abcdew!", "aw!", "aw!", "z") == ["aw!", "abcdew!"]
    assert best("abw!", "axw!", "ax", "ax", "ax") == ["axw!", "abw!"]


def test_rl_prefers_many_ways_to_fail_and_to_pass():
    rich, plain, settled = (
        Topology(played(*paths)).teaching()
        for paths in (["aw!", "bw!", "ax", "by"], ["aw!", "aw!", "ax", "ax"], ["aw!", "bw!"])
    )
    assert rich > plain > settled == 0
