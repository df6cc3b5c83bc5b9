"""Constants that editions may give other values."""

import json

import pytest

from envgen.blueprint.parse import examine
from tests.kit import HEADER, PEOPLE, blueprint, line_of, world_pack

WASHING = '''
from envgen.blueprint import varies
LARGEST = varies(2, 3)
FITS = Rule(f"Wash only cups of size {LARGEST} or less.")

@tool
def wash(cup: Cup) -> Cup:
    """Wash a cup."""
    FITS.check(cup.size <= LARGEST)
    cup.washed = True
    return cup

@request
def clean(user: Person) -> None:
    cup = choose(user.cups)
    say(f"Wash {cup}.")
    wash(cup)
'''


@pytest.fixture
def problems(cli, tmp_path):
    def check(source):
        (tmp_path / "cups.py").write_text(source)
        found = json.loads(cli("check", tmp_path / "cups.py", "--json").stdout)["problems"]
        return [(p["severity"], p["line"], p["message"]) for p in found if p["severity"] != "note"]

    return check


def test_the_first_value_is_the_blueprints_own(tmp_path):
    fee = 'FEE = varies(Decimal("1.50"), Decimal(2))\nPRICE = Rule(f"A wash costs ${FEE}.")'
    policy = world_pack(tmp_path, blueprint(WASHING, fee)).start().messages[0]["content"]
    assert "size 2 or less" in policy and "costs $1.50." in policy


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("TWICE = 2 * varies(4, 5)", "whole value of a top-level constant"),
        ("def limit() -> int: return varies(4, 5)", "whole value of a top-level constant"),
        ('MIXED = varies(4, Decimal("4.5"))', "all of one kind"),
        ("WORKED = varies(4, LARGEST)", "written out"),
        ("ALONE = varies(4)", "from 2 to 8 values"),
        ("AGAIN = varies(4, 5, 4)", "each once"),
    ],
)
def test_a_misuse_is_an_error_at_its_line(code, advice):
    source = blueprint(WASHING, code)
    (problem,) = examine(source, "cups.py").problems
    assert problem.line == line_of(source, code) and advice in problem.message


def test_an_older_blueprint_may_use_the_name_for_something_else(tmp_path):
    source = HEADER + PEOPLE + 'varies = 3\nSIZE = Rule(f"Sizes go up to {varies}.")'
    assert "up to 3." in world_pack(tmp_path, source).start().messages[0]["content"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "severity", "advice"),
    [
        ("{LARGEST}", "2", "error", "FITS uses LARGEST, which varies, and its text does not"),
        ("Wash a cup.", "Wash a cup, up to size 2.", "warning", "docstring cannot follow LARGEST"),
        ("(2, 3)", "(2, 3, 9)", "warning", "With LARGEST = 9: No request was seen to break FITS"),
        ("size=size)", "size=size + 0 // (3 - LARGEST))", "error", "With LARGEST = 3: "),
        (
            "    wash(cup)",
            "    if cup.size != ODD:\n        wash(cup)\nODD = varies(1, 2)",
            "warning",
            "The handling of clean uses ODD, which varies, and no rule",
        ),
    ],
)
def test_what_would_spoil_another_edition_is_reported(problems, old, new, severity, advice):
    source = blueprint(WASHING, "SPARE = varies(1, 2, 3)").replace(old, new)
    found = problems(source)
    assert len(found) == 1 and found[0][0] == severity and advice in found[0][2]
