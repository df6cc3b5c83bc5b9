"""`generate --from`, from the file to the pack."""

import json
import sqlite3
from contextlib import closing

import pytest

import envgen
from tests.design.designer import SOUND, Designer

SETTING = json.dumps({"name": "vets", "summary": "A clinic.", "user": "Owner"})
PLAN = json.dumps(
    {
        "tools": [
            {"name": "find_owner", "does": "finds", "writes": False},
            {"name": "list_visits", "does": "lists", "writes": False},
            {"name": "cancel_visit", "does": "cancels", "writes": True, "rules": ["CHEAP"]},
        ],
        "rules": [{"name": "CHEAP", "text": "Cheap."}],
        "requests": [{"name": "cancel", "wants": "to cancel"}],
    }
)
CODE = '''"""A clinic."""
SERVICE = Service(name="vets", now=datetime(2026, 3, 2, 9), user=Owner)
CHEAP = Rule("Only a visit that costs less than $40 can be cancelled.")

class Cancellation(Entity, id="C-####", owner="visit.owner"):
    visit: Visit = field(unique=True)

@tool
def find_owner(email: str) -> list[Owner]:
    """Find an owner."""
    return Owner.where(email=email)

@tool
def list_visits(owner: Owner) -> list[Visit]:
    """List an owner's visits."""
    return owner.visits

@tool
def cancel_visit(visit: Visit) -> Cancellation:
    """Cancel a visit."""
    CHEAP.check(visit.fee < 40)
    return Cancellation(visit=visit)
'''
REQUESTS = """
class Owner:
    def introductions(self) -> list[str | Mention]:
        return [f"My email is {self.email}."]

class Visit:
    def mentions(self) -> list[str | Mention]:
        return [f"my visit on {self.day}"]

@request
def cancel(user: Owner) -> None:
    visit = choose(user.visits)
    say(f"Please cancel {visit}.")
    cancel_visit(visit)
"""
# It crashes on every row, with a part of a value in the message.
CRASH = '''@tool
def list_visits(owner: Owner) -> list[Visit]:
    """List an owner's visits."""
    return owner.visits[int(owner.email[:7].upper()) :]
'''
MISFIT = """class Owner(Entity, id="9#####"):
    email: Literal["a", "b"]
    visits: list[Visit] = back("owner")
"""
LOSS = """class Owner(Entity, id="9#####"):
    mail: str = ""
    visits: list[Visit] = back("owner")
"""
API_TOOL = '''@tool(name="list-visits")
def list_visits(owner: Annotated[Owner, Wire("ownerId")]) -> Any:
    """List an owner's visits."""
    return RESULT
'''


@pytest.fixture
def clinic_db(tmp_path):
    with closing(sqlite3.connect(tmp_path / "clinic.db")) as db, db:
        db.executescript(
            "CREATE TABLE Owners (OwnerId INTEGER PRIMARY KEY, Email TEXT);"
            "CREATE TABLE Visits (OwnerId INT REFERENCES Owners, Day DATE, Fee NUMERIC(8, 2));"
            "CREATE TABLE Secrets (Word TEXT); INSERT INTO Secrets VALUES ('zyzzyva')"
        )
        for n in range(12):
            db.execute("INSERT INTO Owners VALUES (?, ?)", [77100 + n, f"zyzzyva{n}@example.org"])
            for day, fee in [(11, 31.75), (12, 47.25)]:
                db.execute(
                    "INSERT INTO Visits VALUES (?, ?, ?)", [77100 + n, f"2026-03-{day}", fee]
                )
    (tmp_path / "tiny.yaml").write_text("design: {entities: 8, tools: 3, rules: 1, requests: 1}")
    return tmp_path / "clinic.db"


def designer(**scripts):
    return Designer(
        **{"tables": [SETTING], "plan": [PLAN], "code": [CODE], "requests": [REQUESTS]} | scripts
    )


def test_a_database_becomes_a_pack_and_no_row_reaches_the_model(generate, cli, clinic_db):
    owner = LOSS.replace('mail: str = ""', "email: str = field(unique=True)")
    with designer(code=[CODE + CRASH], repair=[MISFIT, LOSS, owner + CODE]) as server:
        only = ["--only", "owners", "--only", "vis*", "--recipe", "tiny.yaml"]
        result = generate(server, "--from", clinic_db, *only, "-o", "pack", describe=None)
    assert result.exit_code == 0, result.output
    assert "world" not in server.stages
    crashed, misfit, lost = server.asked("repair")[:3]
    assert "list_visits crashes" in crashed
    assert 'rows do not load: the data, table Owners, row …, column "Email"' in misfit
    assert "email" in lost.partition("found these problems")[2].lower()
    sent = json.dumps(server.requests).lower()
    assert [value for value in ("zyzzy", "771", "31.75", "03-11", "secret") if value in sent] == []
    pack = envgen.load("pack")
    assert all("zyzzyva" in task.prompt and task.user.startswith("771") for task in pack.tasks)
    assert cli("verify", "pack").exit_code == 0
    again = cli("generate", "pack/blueprint.py", "--data", clinic_db, "--tasks", 4, "-o", "again")
    assert "has nothing for Cancellation, which starts empty" in again.output


def test_rows_are_shown_when_asked_for(cli, clinic_db, tmp_path):
    batch = ["--model", "m", "--batch", tmp_path / "b", "-o", tmp_path / "pack"]
    result = cli("generate", "--describe", "a vet", "--data", clinic_db, "--show-rows", 2, *batch)
    assert result.exit_code == 3
    assert (tmp_path / "b" / "requests.jsonl").read_text().count("@example.org") == 2


def test_a_mock_on_the_users_rows_has_the_apis_names_and_results(generate, cli, clinic_db):
    text = {"type": "string"}
    visit = {"properties": {"ref": text, "on": text, "price": {"type": "number"}}}
    tool = {
        "name": "list-visits",
        "inputSchema": {"properties": {"ownerId": text}, "required": ["ownerId"]},
        "outputSchema": {"properties": {"data": {"items": visit}}, "required": ["data"]},
    }
    clinic_db.with_name("api.json").write_text(json.dumps({"tools": [tool]}))
    shaped = '{"data": [{"ref": v.id, "on": v.day, "price": v.fee} for v in owner.visits]}'
    first, mended = (API_TOOL.replace("RESULT", code) for code in ("owner.visits", shaped))
    with designer(code=[CODE + first], repair=[mended, SOUND["repair"]]) as server:
        given = ["--from", "api.json", "--data", clinic_db, "--recipe", "tiny.yaml"]
        result = generate(server, *given, "-o", "pack", describe=None)
    assert result.exit_code == 0, result.output
    assert "result is of type array, and must be of type object" in server.asked("repair")[0]
    assert "was planned" not in server.asked("repair")[0]
    assert "unrepaired" not in result.output
    pack = envgen.load("pack")
    assert all("list-visits" in [call["name"] for call in task.solution] for task in pack.tasks)
    listed = pack.start().call("list-visits", {"ownerId": "77100"}).value["data"]
    assert [(v["on"], v["price"]) for v in listed] == [("2026-03-11", 31.75), ("2026-03-12", 47.25)]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["shop", "--only", "a"], "--only picks a part of --from"),
        (["--describe", "a vet", "--show-rows", 1], "--show-rows goes with a design on tables"),
        (["--from", "clinic.db", "--scale", 2], "Drop --scale"),
        (["--from", "clinic.db", "--only", "Vists"], 'Did you mean "Visits"'),
        (["--describe", "vets", "--data", "clinic.db", "--domains", 2], "without --from or --data"),
    ],
)
def test_flags_that_do_not_fit_are_refused(cli, clinic_db, monkeypatch, flags, said):
    monkeypatch.chdir(clinic_db.parent)
    result = cli("generate", *flags)
    assert (result.exit_code, said in result.output) == (2, True), result.output
