from pathlib import Path

import pytest

from envgen.blueprint.parse import parse
from envgen.design.draft import Draft
from envgen.design.review import changed, claims

CLINIC = Draft().merge((Path(__file__).parents[1] / "data" / "clinic.py").read_text())
HELPER = "def double(n: int) -> int:\n    return 2 * n"


def test_a_draft_is_a_blueprint_with_the_imports_that_it_needs():
    blueprint = parse(CLINIC.text(imports=True), "clinic.py")
    assert (len(blueprint.entities), len(blueprint.tools), len(blueprint.requests)) == (7, 17, 11)
    assert "some" not in blueprint.imported


@pytest.mark.parametrize(
    "reply",
    [
        f"Here it is:\n```python\n{HELPER}\n```\nAnything else?",
        f"Sure, here it is.\n\n{HELPER}\n\nThis doubles a number.",
        f"```json\n{{}}\n```\n```py\nimport os\n{HELPER}",
    ],
)
def test_code_is_found_among_prose(reply):
    assert Draft().merge(reply).text() == HELPER + "\n"


def test_a_reply_changes_only_the_definitions_that_it_names():
    new = CLINIC.merge('```python\nNOTICE = Rule("Never.")\ndel change_phone\n```')
    differing = [n for n, d in CLINIC.definitions.items() if new.definitions.get(n) != d]
    assert differing == ["NOTICE", "change_phone"]


def test_methods_join_their_entity_and_outlive_a_change_of_its_fields():
    new = CLINIC.merge("class Vet:\n  def valid(self) -> bool:\n    return self.name != ''")
    vet = parse(new.text(imports=True), "x").entities["Vet"]
    assert (list(vet.fields), list(vet.methods)) == (["name", "treats"], ["mentions", "valid"])
    new = CLINIC.merge('class Vet(Entity, id="V-###"):\n    name: str\n    treats: list[Species]')
    assert list(parse(new.text(imports=True), "x").entities["Vet"].methods) == ["mentions"]


def test_a_new_constant_comes_before_the_old_one_that_uses_it():
    assert Draft().merge("A = 1").merge("A = B + 1\nB = 2").text() == "B = 2\nA = B + 1\n"


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("I cannot help with that.", "no ```python block"),
        ("```python\ndef f(:\n```", "at line 1"),
        ("```python\nprint(1)\n```", "not a definition"),
        ("@request\ndef get_pet(user: Owner) -> None:\n    pass", "get_pet is a tool"),
        ("class Cat:\n    def valid(self):\n        return True", "no entity Cat"),
        ("class Vet:\n    age: int", "send the whole class"),
        ("def say():\n    pass", "word of the language"),
    ],
)
def test_an_unusable_reply_says_what_to_fix(reply, said):
    with pytest.raises(ValueError, match=said):
        CLINIC.merge(reply)


def test_only_what_a_repair_touched_is_reviewed_again():
    assert changed(Draft(), CLINIC) == list(claims(CLINIC))
    new = CLINIC.merge("def goodwill_due(invoice: Invoice) -> Money:\n    return Decimal(5)")
    assert changed(CLINIC, new) == ["OWN_RECORDS", "GOODWILL", "complain"]
