import gc
import pickle
from dataclasses import replace
from itertools import count, islice

import pytest

from envgen.errors import EnvgenError
from envgen.tasks.check import check_blueprint
from envgen.tasks.generation import Generation
from envgen.tasks.parcel import Parcel
from envgen.tasks.recipe import load_recipe
from envgen.tasks.verification import verify_task
from envgen.tasks.workers import pool
from envgen.tasks.workshop import Workshop
from tests.conftest import DATA


def square(workshop, number):
    return number * number


@pytest.mark.parametrize("workers", [1, 2])
def test_a_pool_streams_endless_inputs_in_order(workers):
    with pool(square, None, workers) as run:
        assert list(islice(run(count()), 100)) == [number**2 for number in range(100)]


def test_a_parcel_opens_as_the_same_world(clinic):
    parcel = Parcel.of(clinic._environment)
    environment = pickle.loads(pickle.dumps(parcel)).opened()
    assert Parcel.of(environment) == parcel
    workshop = Workshop(environment)
    assert [verify_task(workshop, task).fault for task in clinic.tasks[:5]] == [None] * 5


def test_a_node_with_other_versions_refuses_a_parcel(clinic):
    with pytest.raises(EnvgenError, match=r"envgen 0\.0\.1\. Install the same on every node"):
        replace(Parcel.of(clinic._environment), versions="envgen 0.0.1").opened()


def test_making_tasks_leaves_little_to_the_garbage_collector():
    """Reference cycles in what every draw makes cost a tenth of the time."""
    checked = check_blueprint((DATA / "clinic.py").read_text("utf-8"), "clinic.py")
    generation = Generation(checked.workshop, checked.survey, load_recipe("default"), 40)
    gc.collect()
    gc.disable()
    try:
        assert len(list(generation.lines())) == 40
        assert gc.collect() < 40 * 100
    finally:
        gc.enable()
