"""Each limit that the manual states is passed in a process with capped memory and CPU time.

A limit that is missing shows as a kill, a MemoryError or a traceback.
"""

import json
import resource
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from tests.kit import PEOPLE, blueprint, world_pack

MEMORY = 2 * 2**30
# No request is made: each input is refused first.
MODEL = ["--model", "m", "--batch", "batch"]


@pytest.fixture
def capped(tmp_path):
    """Runs Python in `tmp_path`, and gives its exit status and all that it printed."""

    def run(*arguments, seconds=30):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=tmp_path,
            preexec_fn=cap,
            capture_output=True,
            text=True,
            timeout=20 * seconds,
            check=False,
        )
        output = done.stdout + done.stderr
        assert "Traceback" not in output and "MemoryError" not in output, output[-2000:]
        return done.returncode, output

    return run


@pytest.fixture
def refused(capped, tmp_path):
    def run(*arguments, saying, status=1, seconds=30):
        found, output = capped("-m", "envgen", *arguments, seconds=seconds)
        assert (found, saying in output) == (status, True), output[-2000:]
        assert not (tmp_path / "generated").exists()

    return run


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


def tool(body):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f'@tool\ndef work(cup: Cup) -> None:\n    """Work."""\n{lines}'


RULE = 'CLEAN = Rule("Only washed cups.")\n'
CHAIN = "".join(f"    a{n + 1} = a{n} + 1\n" for n in range(5000))
BLUEPRINTS = {
    "definitions": ("".join(f"C{n} = 1\n" for n in range(1001)), "1,000 definitions"),
    "nesting": ("X = " + "[" * 70 + "]" * 70, "nested more than 60"),
    "a long expression": ("X = 1" + " + 1" * 90_000, "nested more than 60"),
    "a chain of locals": (
        RULE + tool(f"a0 = 1\nif cup.washed:\n{CHAIN}    CLEAN.check(a5000 > 0)"),
        "Analysing the blueprint",
    ),
    "many checks": (RULE + tool("CLEAN.check(cup.washed)\n" * 3000), "Analysing the blueprint"),
    "steps of a call": (tool("while True:\n    pass"), "budget of steps"),
    "memory of a call": (tool("x = [cup]\nwhile True:\n    x = x + x"), "budget of steps"),
    "steps of a draw": (
        '@request\ndef ask(user: Person) -> int:\n    """It."""\n'
        '    while True:\n        pass\n    say("Well?")\n    return 1\n',
        "budget of steps",
    ),
    "whole numbers": (tool("x = 2\nwhile True:\n    x = x * x"), "64 bits"),
    "text": (tool('x = "a" * 100000000000'), "100,000 characters"),
    "nested values": (
        tool("x: Any = 1\nfor _ in range(25):\n    x = [x]\ny = str(x)"),
        "more than 20 deep",
    ),
    "stored text": (tool('cup.colour = "a" * 20001'), "20,000"),
    "stored decimals": (tool('cup.owner.credit = Decimal("1e13")'), "10,000,000,000,000"),
}


@pytest.mark.parametrize("name", BLUEPRINTS)
def test_a_blueprint_past_a_limit(refused, tmp_path, name):
    part, message = BLUEPRINTS[name]
    (tmp_path / "b.py").write_text(blueprint(part))
    refused("check", "b.py", saying=message)


def test_a_world_that_never_ends(refused, tmp_path):
    endless = PEOPLE.replace("Cup(owner=", "while True: x = dict(owner=")
    (tmp_path / "b.py").write_text(blueprint(base=endless))
    refused("check", "b.py", saying="budget of steps")


def test_draws_that_are_slow_in_sum(refused, tmp_path):
    slow = """
    @request
    def ask(user: Person) -> None:
        for _ in range(200000):
            x = user.credit + 1
        assume(False)
        say("Well?")
    """
    requests = [slow.replace("ask", f"ask{n}") for n in range(20)]
    (tmp_path / "b.py").write_text(blueprint(*requests))
    refused("check", "b.py", saying="used up the time for checking", seconds=120)


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["check", "huge"], "400,000"),
        (["generate", "clinic", "--recipe", "huge"], "100,000"),
        (["generate", "--describe", "huge", *MODEL], "200,000"),
        (["generate", "--from", "huge", *MODEL], "100,000,000"),
    ],
)
def test_a_file_larger_than_memory(refused, tmp_path, arguments, limit):
    sparse(tmp_path / "huge", 2 * MEMORY)
    refused(*arguments, saying=f"limit of {limit} bytes")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["clinic", "--scale", 1001], "1<=x<=1000"),
        (["--describe", "shops", "--domains", 101, *MODEL], "1<=x<=100"),
    ],
)
def test_an_option_past_its_range(refused, arguments, message):
    refused("generate", *arguments, saying=message, status=2)


def test_an_api_with_too_many_tools(refused, tmp_path):
    tools = [{"name": f"t{n}", "inputSchema": {"type": "object"}} for n in range(61)]
    (tmp_path / "api.json").write_text(json.dumps({"tools": tools}))
    refused("generate", "--from", "api.json", *MODEL, saying="at most 60")


def test_a_recipe_with_too_many_requests(refused, tmp_path):
    (tmp_path / "r.yaml").write_text("lengths: {9: 1}")
    refused("generate", "clinic", "--recipe", "r.yaml", saying="less than or equal to 8")


@pytest.mark.parametrize(
    ("handling", "message"),
    [
        ("for _ in range(401):\n        list_cups(user)", "more than 400 calls"),
        (
            "sizes = [shelf.size for shelf in Shelf.all()]\n"
            "    for n in range(250):\n        knock(user, n)",
            "more than 500 calls",
        ),
    ],
)
def test_a_request_with_too_many_calls(capped, tmp_path, handling, message):
    source = blueprint(f'''
class Shelf(Entity, id="S-#####"):
    size: int

@tool
def shelf_ids() -> list[str]:
    """Ids."""
    return [shelf.id for shelf in Shelf.all()]

@tool
def get_shelf(shelf: Shelf) -> Shelf:
    """A shelf."""
    return shelf

@tool
def knock(person: Person, size: int) -> None:
    """Knock."""
    Cup(owner=person, colour="red", size=size)

@request
def ask(user: Person) -> int:
    """It."""
    say("Well?")
    {handling}
    return 1
''').replace("    for number in", "    x = [Shelf(size=n) for n in range(290)]\n    for number in")
    (tmp_path / "b.py").write_text(source)
    _, output = capped("-m", "envgen", "check", "b.py")
    assert "ask yields no task" in output and message in output


CALLS = """
import envgen
episode = envgen.load("pack").start()
for name, arguments in [
    ("take", {"text": "a" * 10_001}),
    ("take", {"items": [1] * 201}),
    ("take", {"whole": 10**12 + 1}),
    ("take", {"amount": "1e999999999"}),
    ("take", "[" * 1_000_001),
    ("submit_report", {"answers": {"a": "a" * 50_000}}),
]:
    print(episode.call(name, arguments).error)
print(episode.call("take", {"amount": "0.12345678901234567890"}).value)
"""


def test_arguments_and_reports_past_their_limits(capped, tmp_path):
    take = '''
    @tool
    def take(
        text: str = "", items: list[int] = [], whole: int = 0, amount: Decimal = Decimal(0)
    ) -> str:
        """Take."""
        return str(amount)
    '''
    world_pack(tmp_path, blueprint(take))
    status, output = capped("-c", CALLS)
    wanted = ["10000 characters", "200 items", str(10**12), str(10**12), "1,000,000", "50,000"]
    *errors, digits = output.splitlines()
    assert (status, digits) == (0, "0.123456789012346")
    for limit, error in zip(wanted, errors, strict=True):
        assert limit in error


@pytest.fixture
def data(refused, tmp_path):
    """Loads what `make` writes, as the rows of the first entity."""

    def run(make, saying, seconds=30):
        (tmp_path / "b.py").write_text(blueprint())
        (tmp_path / "data").mkdir()
        (tmp_path / "data" / "cup.json").write_text("[]")
        path = make(tmp_path / "data")
        source = path if path.suffix == ".sqlite" else path.parent
        refused("generate", "b.py", "--data", source, saying=saying, seconds=seconds)

    return run


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx"])
def test_a_data_file_larger_than_memory(data, suffix):
    data(lambda folder: sparse(folder / f"person.{suffix}", 2 * MEMORY), "200,000,000 bytes")


def test_a_workbook_that_unpacks_to_too_much(data):
    def make(folder):
        with (
            zipfile.ZipFile(folder / "person.xlsx", "w", zipfile.ZIP_DEFLATED, True, 1) as archive,
            archive.open("xl/sharedStrings.xml", "w") as part,
        ):
            for _ in range(201):
                part.write(b" " * 10**6)
        return folder / "person.xlsx"

    data(make, "unpacks to more")


@pytest.mark.parametrize(
    ("name", "pieces", "count", "limit"),
    [
        ("person.csv", ("id,name\n", "a,b\n", ""), 40_000_000, "2,000,000"),
        ("person.jsonl", ("", "{}\n", ""), 2_000_001, "2,000,000"),
        ("person.json", ("[", "{},", "{}]"), 2_000_000, "2,000,000"),
        ("person.json", ("[", "[],", "[]]"), 60_000_000, "10,000,000"),
    ],
)
def test_a_file_with_too_many_rows(data, name, pieces, count, limit):
    def make(folder):
        head, row, tail = pieces
        (folder / name).write_text(head + row * count + tail)
        return folder / name

    data(make, f"than the limit of {limit}", seconds=60)


@pytest.mark.parametrize(
    ("select", "message"),
    [
        ("SELECT n AS id, 'a' AS name FROM c", "more rows than the limit of 2,000,000"),
        ("SELECT n AS id, 'a' AS name FROM c WHERE n < 0", "takes too long"),
        ("SELECT n AS id, hex(zeroblob(40000)) AS name FROM c", "200,000,000 bytes"),
        ("SELECT n AS id, hex(zeroblob(400000000)) AS name FROM c", "too big"),
    ],
)
def test_a_view_that_never_ends(data, select, message):
    def make(folder):
        with closing(sqlite3.connect(folder / "d.sqlite")) as db:
            db.execute("CREATE TABLE cup (id)")
            db.execute(
                "CREATE VIEW person AS WITH RECURSIVE c(n) AS "
                f"(SELECT 1 UNION ALL SELECT n + 1 FROM c) {select}"
            )
        return folder / "d.sqlite"

    data(make, message, seconds=90)
