"""The reference transcripts of every built-in."""

import pytest

import envgen
from envgen.resources import bundled
from tests.conftest import generated, run
from tests.export.exports import replayed, rows


@pytest.mark.parametrize("name", sorted(path.stem for path in bundled("blueprints").glob("*.py")))
def test_every_spoken_noisy_row_replays_to_1(name, tmp_path):
    pack, out = envgen.load(generated(tmp_path / name, name, 30)), tmp_path / "out"
    result = run("export", pack.path, "--format", "sft", "--spoken", "--noise", 0.5, "-o", out)
    assert result.exit_code == 0, result.output
    assert len(rows(out)) == len(pack.tasks)
    for row in rows(out):
        stepper = replayed(pack.start(row["task_id"], **row["options"]), row)
        assert stepper.messages == row["messages"]
        assert stepper.finish().reward == 1
