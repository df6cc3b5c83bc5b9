import gc
import pickle
from dataclasses import replace
from itertools import count, islice

import pytest

from envgen.check.check import check_blueprint
from envgen.errors import EnvgenError
from envgen.parallel.pool import pool
from envgen.parallel.snapshot import Snapshot
from envgen.tasks.audit.verify import verify_task
from envgen.tasks.context import Context
from envgen.tasks.mix.generation import Generation
from envgen.tasks.mix.recipe import load_recipe
from tests.conftest import DATA


def square(context, number):
    return number * number


@pytest.mark.parametrize("workers", [1, 2])
def test_a_pool_streams_endless_inputs_in_order(workers):
    with pool(square, None, workers) as run:
        assert list(islice(run(count()), 100)) == [number**2 for number in range(100)]


def test_a_parcel_opens_as_the_same_world(clinic):
    snapshot = Snapshot.of(clinic._environment)
    environment = pickle.loads(pickle.dumps(snapshot)).opened()
    assert Snapshot.of(environment) == snapshot
    context = Context(environment)
    assert [verify_task(context, task).fault for task in clinic.tasks[:5]] == [None] * 5


def test_a_node_with_other_versions_refuses_a_snapshot(clinic):
    with pytest.raises(EnvgenError, match=r"envgen 0\.0\.1\. Install the same on every node"):
        replace(Snapshot.of(clinic._environment), versions="envgen 0.0.1").opened()


@pytest.mark.slow
def test_making_tasks_leaves_little_to_the_garbage_collector():
    """Reference cycles in what every draw makes cost a tenth of the time."""
    checked = check_blueprint((DATA / "clinic.py").read_text("utf-8"), "clinic.py")
    generation = Generation(checked.context, checked.stats, load_recipe("default"), 40)
    gc.collect()
    gc.disable()
    try:
        assert len(list(generation.lines())) == 40
        assert gc.collect() < 40 * 100
    finally:
        gc.enable()
