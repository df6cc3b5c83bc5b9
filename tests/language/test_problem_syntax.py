"""What reading a blueprint says of misused forks, setups and duties."""

import pytest

from envgen.blueprint.parse import examine
from tests.conftest import DATA
from tests.kit import blueprint

MARINA = (DATA / "marina.py").read_text()
DUTY = "@duty(NEW_BERTH, after=give_berth)\ndef confirm_berth(boat: Boat)"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("after=give_berth", "after=give_birth", 'Did you mean "give_berth"'),
        ("after=give_berth", "after=list_boats", "A duty follows a write"),
        ("@duty(NEW_BERTH, ", "@duty(NEW_BIRTH, ", "A duty takes the rule that states it"),
        (", after=give_berth", "", "Write @duty(RULE, after=some_tool)"),
        (DUTY, DUTY.replace("Boat)", "Boat, ship: Boat)"), '"ship" is neither'),
        ('    send_letter(boat, "new_berth")', "    boat.insured = True", "only through tools"),
        ('    send_letter(boat, "new_berth")', "    list_readings(boat)", "calls no tool that"),
        ("    service(boat)\n", "    confirm_berth(boat)\n", "confirm_berth is a duty"),
        ("setup=misbilled", "setup=due", "setup= names a plain function"),
        ("least=lambda b: b.rent", "key=lambda b: b.rent", "Write best(candidates"),
        ("least=lambda b: b.rent", "least=lambda b: b.price", 'Berth has no field "price"'),
        ("faulty(boat.readings, when=", "faulty(boat.readings, ", "Write faulty(rows"),
        ("lambda: service(boat))", "service(boat))", "one lambda for each need"),
        ("    return owner.boats", "    return [best(owner.boats)]", "best belongs in a request"),
    ],
)
def test_a_misuse_is_named(old, new, message):
    assert old in MARINA
    problems = examine(MARINA.replace(old, new), "marina.py").problems
    assert [p.message for p in problems if message in p.message], problems


@pytest.mark.parametrize("name", ["best", "duty", "faulty", "in_any_order", "prefer"])
def test_an_older_blueprint_may_have_a_function_with_a_newer_name(name):
    source = blueprint(f"def {name}(cups: list[Cup]) -> Cup:\n    return cups[0]")
    assert examine(source, "old.py").problems == []
