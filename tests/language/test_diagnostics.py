import json

import pytest

from envgen.blueprint.parse import examine
from tests.conftest import DATA
from tests.kit import blueprint, line_of


def tool(body):
    return blueprint(
        f'@tool\ndef probe(person: Person) -> Any:\n    """Probe."""\n    {body}  # here\n'
    )


def check(cli, tmp_path, source):
    (tmp_path / "b.py").write_text(source)
    result = cli("check", tmp_path / "b.py", "--json")
    return result.exit_code, json.loads(result.stdout)["problems"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return person.nme", 'Person has no field "nme". Did you mean "name"?'),
        ("return [c.color for c in person.cups]", 'Did you mean "colour"?'),
        ('return person.plan == "pluss"', 'Did you mean "plus"?'),
        ('return person.plan in ["basic", "pro"]', '"pro" is not a value of'),
        ('person.plan = "Plus"', 'Did you mean "plus"?'),
        ('return Person.where(plan="basik")', 'Did you mean "basic"?'),
        ('return Cup(owner=person, colour="red")', "lacks size"),
        ("return Cup.where(sise=1)", 'Did you mean "size"?'),
        ("return 1.5", 'Write Decimal("1.5")'),
        ("return 2 ** 8", "`**` is not allowed"),
        ("return 1 << 8", "This operator is not allowed"),
        ("return {1, 2}", "Sets are not allowed"),
        ("raise person", "Use require("),
        ("global SERVICE", "`global` is not allowed"),
        ("import os", "Imports belong at the top level"),
        ("return person.__class__", "begin with _"),
        ('return open("x")', '"open" is not defined'),
        ('return "{0}".format(person)', "Use an f-string"),
        ("return datetime.now()", "Use now()"),
        ("return date.today()", "Use now()"),
        ("return choose([1])", "A tool cannot use choose"),
        ("return fake.name()", "A tool cannot use fake"),
        ("return caller()", "does not know who is calling"),
        ('person.tags.append("a")', "cannot be changed in place"),
        ("person.cups = []", "is not stored"),
        ("return now() == now().date()", "A date never equals a datetime"),
        ("return list_cups()", "lacks person"),
        ('say("Hello")', "stands once in a request"),
    ],
)
def test_a_fault_is_reported_at_its_line_with_a_fix(body, message):
    source = tool(body)
    problems = examine(source, "b.py").problems
    assert [p.line for p in problems if message in p.message] == [line_of(source, "# here")], (
        problems
    )


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import os", "is not allowed"),
        ("from os import path", "is not allowed"),
        ("from datetime import timezone", "cannot be imported"),
        ("print(1)", "The top level holds only"),
        ("def a() -> int:\n    return b()\ndef b() -> int:\n    return a()", "recursion"),
        ("XS = [1]\ndef a() -> None:\n    XS.append(2)", "top-level constant"),
        ("N = 1\ndef a() -> None:\n    N += 1", "top-level constant"),
        ('class A(Entity, id="A-#"):\n    x: float', "There is no float"),
        ("class A(Entity):\n    x: int", "needs an id pattern"),
        ('class A(Entity, id="#", owner="x"):\n    x: Cup', "until it reaches Person"),
        ('class A(Entity, id="#"):\n    x: list[Cup] = back("colour")', "that refers to A"),
        ("class A(Record):\n    x: A | None", "holds itself"),
        ('class A(Entity, id="#"):\n    x: Cup\n    x_id: str', "already in use"),
        ("@tool\ndef a() -> int:\n    return 1", "has no docstring"),
        ("@request\ndef a(user: Person) -> None:\n    pass", "must call say"),
        (
            '@request\ndef a(user: Person) -> None:\n    say("x")\n    user.name = "y"',
            "only through tools",
        ),
        (
            '@request\ndef a(user: Person) -> None:\n    say("x")\n    choose([1])',
            "belongs before say",
        ),
        ('@request\ndef a(user: Person) -> int:\n    say("x")\n    return 1', "Add a docstring"),
        ("def a(:", "Rewrite this line"),
        ("X = " + "[" * 90 + "]" * 90, "nested more than"),
        ("X = " + "1 + " * 20_000 + "1", "nested more than"),
        ("# " + "x" * 400_000, "longer than the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_declaration_is_an_error(code, message):
    assert any(message in p.message for p in examine(blueprint(code), "b.py").problems)


def test_every_wording_must_state_each_local_that_the_handling_uses():
    source = blueprint('''
        @request
        def count(user: Person) -> int:
            """The size."""
            cup = choose(user.cups)
            other = cup
            say(
                f"How large is {cup}?",
                "How large is it?",
            )
            other = cup
            return other.size
    ''')
    (problem,) = examine(source, "b.py").problems
    assert problem.line == line_of(source, "How large is it?")
    assert 'does not state "cup"' in problem.message


def test_faults_found_by_reading_and_by_running_are_reported_together(cli, tmp_path):
    source = blueprint('''
        @tool
        def misspelt(person: Person) -> bool:
            """A."""
            return person.plan == "pluss"

        @tool
        def outside(person: Person) -> Any:
            """B."""
            return {person}

        @tool
        def crashes(cup: Cup) -> int:
            """C."""
            return 6 // (cup.size - 1)

        @tool
        def overdraws(person: Person) -> None:
            """D."""
            person.credit -= 6

        @request
        def spins(user: Person) -> None:
            while user.credit > 0:
                pass
            say("Hello.")
    ''')
    status, problems = check(cli, tmp_path, source)
    found = {p["definition"]: p for p in problems if p["severity"] == "error"}
    assert status == 1
    assert set(found) == {"misspelt", "outside", "crashes", "overdraws", "spins"}
    assert found["crashes"]["line"] == line_of(source, "6 //")
    assert "budget" in found["spins"]["message"]
    assert found["overdraws"]["message"].count("overdraws(") == 2


@pytest.mark.slow
def test_warnings_do_not_stop_generate(cli, tmp_path):
    source = blueprint('''
        LIMIT = 7
        SMALL = Rule("Only small cups are washed, up to 25% of the shelf.")
        KIND = Rule("Be kind.")

        @tool
        def wash(cup: Cup) -> Cup:
            """Wash a cup."""
            SMALL.check(cup.size < LIMIT and Decimal("0.25") > 0)
            cup.washed = True
            return cup

        @request
        def clean(user: Person) -> None:
            cup = choose(user.cups)
            say(f"Wash {cup}.")
            wash(cup)

        @request
        def never(user: Person) -> None:
            cup = choose(Cup.where(colour="pink"))
            say(f"Wash {cup}.")
            wash(cup)
    ''')
    status, problems = check(cli, tmp_path, source)
    said = [f"{p['severity']}: {p['message']}" for p in problems]
    assert status == 0
    assert len(said) == 4
    for text in (
        "warning: The check of SMALL uses 7, which",
        "warning: No request was seen to break SMALL",
        "warning: never yields no task. Of 600 draws, 600 because there was nothing to choose from",
        "note: No tool checks KIND, so it is guidance",
    ):
        assert any(line.startswith(text) for line in said), said
    assert cli("generate", tmp_path / "b.py", "-o", tmp_path / "pack", "--tasks", 5).exit_code == 0


def test_a_world_that_breaks_an_invariant_is_an_error(cli, tmp_path):
    source = blueprint().replace("Money = Decimal(10)", "Money = Decimal(-1)")
    status, (problem,) = check(cli, tmp_path, source)
    assert (status, problem["line"]) == (1, line_of(source, "def valid"))
    assert "Person P-0 breaks its invariant" in problem["message"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_blueprint_as_windows_saves_it_is_read(cli, tmp_path, encoding):
    path = tmp_path / "b.py"
    path.write_bytes(blueprint("# café\nX = 1.5").replace("\n", "\r\n").encode(encoding))
    assert "There is no float" in cli("check", path).output


def test_a_missing_blueprint_suggests_a_built_in(cli):
    result = cli("check", "clinc")
    assert (result.exit_code, 'Did you mean "clinic"?' in result.output) == (2, True)


@pytest.mark.parametrize("name", ["clinic.py", "library.py"])
def test_a_blueprint_also_loads_under_plain_python(name):
    import runpy

    assert runpy.run_path(str(DATA / name))["SERVICE"].name == name.removesuffix(".py")
