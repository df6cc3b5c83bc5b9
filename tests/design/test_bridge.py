import json
import re

from envgen.blueprint.parse import parse
from envgen.design.bridge import design_bridge
from envgen.llm.settings import Settings
from tests.fusion.packs import CLUB, GARAGE, REPAIRS
from tests.model_server import ModelServer


def test_a_sound_bridge_outlasts_a_repair_that_never_comes(tmp_path):
    example = "A motoring club.\n\n```\nan example\n```\n"
    club = CLUB.read_text().replace("A motoring club.", example)
    services = [parse(GARAGE.read_text(), "garage.py"), parse(club, "club.py")]
    drafts = [f"```python\n{REPAIRS.read_text()}```"]  # sound, but with too few requests

    def reply(body):
        if judged := re.search(r"Judge each of these: (.*)\.", body["messages"][-1]["content"]):
            verdicts = [{"name": name, "disagreement": ""} for name in judged[1].split(", ")]
            return json.dumps({"verdicts": verdicts})
        return drafts.pop() if drafts else "I cannot help with that."

    with ModelServer(reply) as server:
        source, _ = design_bridge(services, Settings("m", server.url), tmp_path, print)
    assert "def refund_bill" in source
    assert example in server.requests[0]["messages"][-1]["content"]
