import pytest

from tests.emit.harness import ROOT, assert_equivalent, emit


@pytest.mark.parametrize(
    ("name", "examples"),
    [("data/clinic.py", 15), ("data/library.py", 25), ("emit/awkward.txt", 25)],
)
def test_the_service_and_the_engine_agree_on_random_sequences(name, examples, tmp_path):
    world = emit((ROOT / "tests" / name).read_text("utf-8"), tmp_path)
    accepted = assert_equivalent(world, tmp_path, examples)
    assert len(accepted & world.program.writers) >= 0.7 * len(world.program.writers)


def test_the_comparison_notices_a_tool_that_differs(tmp_path):
    world = emit((ROOT / "tests/data/library.py").read_text("utf-8"), tmp_path)
    server = tmp_path / "service/server.py"
    server.write_text(server.read_text("utf-8").replace("copy.on_shelf = True", "pass"), "utf-8")
    with pytest.raises(AssertionError):
        assert_equivalent(world, tmp_path, 25)
