import asyncio

from envgen.design.draft import Draft
from envgen.design.review import claims, review
from envgen.llm.client import Client
from envgen.llm.settings import Settings
from tests.design.designer import Designer, recorded, verdicts
from tests.design.planted import PLANTED, planted_source

DRAFT = Draft().merge(planted_source())


def reviewed(server, names):
    async def run():
        async with Client(Settings("m", server.url)) as client:
            return await review(client, DRAFT, names)

    with server:
        return asyncio.run(run())


def test_a_real_models_review_names_the_planted_disagreements_and_no_other():
    server = recorded("planted")
    found = reviewed(server, list(claims(DRAFT)))
    assert sorted(f.definition for f in found) == sorted(name for name, _, _ in PLANTED)
    assert all(wrong in server.asked("review")[0] for _, _, wrong in PLANTED)


def test_a_review_that_skips_a_claim_is_asked_for_again():
    server = Designer(review=['{"verdicts": []}', lambda body: verdicts(body, pay="Differs.")])
    assert [str(finding) for finding in reviewed(server, ["pay"])] == ["review in pay: Differs."]
    assert "no verdict on pay" in server.asked("review")[1]
