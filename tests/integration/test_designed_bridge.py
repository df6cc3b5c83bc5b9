import json
import re

import envgen
from tests.fusion.packs import CLUB, GARAGE, REPAIRS, generate
from tests.model_server import ModelServer, completion

BRIDGE = REPAIRS.read_text()
MORE = BRIDGE[BRIDGE.index("@request") :]
WHOLE = BRIDGE + "".join(f"\n\n{MORE.replace('refund_bill', name)}" for name in ("two", "three"))


def designer(*drafts):
    """A model that sends these drafts in turn, and as a reviewer finds nothing wrong."""
    left = list(drafts)

    def reply(request):
        judged = re.search(r"Judge each of these: (.*)\.", request["messages"][-1]["content"])
        if judged:
            verdicts = [{"name": name, "disagreement": ""} for name in judged[1].split(", ")]
            return completion(json.dumps({"verdicts": verdicts}))
        return completion(f"```python\n{left.pop(0) if len(left) > 1 else left[0]}\n```")

    return ModelServer(reply)


def design(server, folder):
    return generate(folder, GARAGE, CLUB, "--model", "m", "--base-url", server.url)


def test_a_models_bridge_is_repaired_reviewed_and_paid_for_once(tmp_path):
    with designer(WHOLE.replace("car.bill)", "car.bil)", 1), MORE) as server:
        result = design(server, tmp_path / "pack")
        assert result.exit_code == 0, result.output
        _, repair, review = (request["messages"][-1]["content"] for request in server.requests)
        assert "in refund_bill" in repair and 'Did you mean "bill"' in repair
        assert "bridge__refund_bill" in review and "def club__refund" in review
        assert design(server, tmp_path / "pack").exit_code == 0
        assert len(server.requests) == 3
    assert any("bridge__refund_bill" in t.requests for t in envgen.load(tmp_path / "pack").tasks)
    manifest = json.loads((tmp_path / "pack" / "pack.json").read_bytes())
    assert manifest["model_written"] == ["blueprint"]


def test_a_bridge_that_stays_broken_gives_its_draft_and_no_pack(tmp_path):
    with designer(WHOLE.replace("club.refund(", "club.repay(")) as server:
        result = design(server, tmp_path / "pack")
    assert result.exit_code == 1
    assert 'club has no "repay"' in result.output and "bridge-5.py" in result.output
    assert not (tmp_path / "pack").exists()
