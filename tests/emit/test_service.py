import asyncio
import json
import re
import sqlite3
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import closing

import pytest
from mcp import Client, StdioServerParameters
from sqlmodel import Session, select

from envgen.engine.calls import call
from envgen.engine.state import State
from envgen.episode.environment import Environment
from tests.emit.harness import ROOT, attempt, emit, load, service_of

ENVIRONMENT = {"FASTMCP_CHECK_FOR_UPDATES": "off"}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder with % and ?")
    world = emit((ROOT / "tests/data/library.py").read_text("utf-8"), folder)
    return folder, world, load(folder)


@pytest.fixture
def service(library, tmp_path):
    folder, _, module = library
    module.SERVICE.open(tmp_path / "state.sqlite", one(folder / "world.sqlite", "librarian"))
    yield module.SERVICE
    module.SERVICE.close()


def query(path, sql, *values):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql, values).fetchall()


def one(path, table):
    return query(path, f"SELECT id FROM {table} ORDER BY rowid")[0][0]


def put_up(service):
    books = [one(service.path, "book")]
    return service.call("create_display", {"sign": "Ours", "book_ids": books})["id"]


def test_no_request_world_code_or_import_of_envgen_is_emitted(library):
    texts = [path.read_text("utf-8") for path in (library[0] / "service").rglob("*.py")]
    for text in texts:
        assert not re.search(r"^\s*(from|import) envgen", text, re.MULTILINE)
        assert not re.search("populate|lend_copy|NOUNS|def mentions", text)
    assert any("    LOAN_LIMIT.check(len(member.loans) < MAX_LOANS)\n" in text for text in texts)


def test_state_outlasts_a_restart_and_ids_are_not_given_out_twice(service):
    first = put_up(service)
    service.call("take_down", {"display_id": first})
    service.open(service.path, service.user)
    second = put_up(service)
    assert second != first
    assert query(service.path, "SELECT id FROM display WHERE sign = 'Ours'") == [(second,)]
    service.reset()
    assert query(service.path, "SELECT id FROM display WHERE sign = 'Ours'") == []
    assert put_up(service) == first


def test_a_tool_that_ends_the_conversation_ends_it_until_a_reset(service):
    service.call("call_manager", {"summary": "Help"})
    assert attempt(service, "whoami") == (None, "call_manager has ended the conversation.")
    service.reset()
    assert service.call("whoami")["id"] == service.user


def test_the_models_work_in_a_plain_sqlmodel_session(library, service):
    module = library[2]
    with Session(service.open(service.path)) as session:
        loan = session.exec(select(module.Loan).order_by(module.Loan.due)).first()
        assert [(loan.due.isoformat(),)] == query(service.path, "SELECT min(due) FROM loan")
        assert loan in loan.member.loans and loan.member.address.flat == 2
        display = session.exec(select(module.Display)).first()
        assert display in display.books[0].displays


@pytest.mark.parametrize("name", ["world.sqlite", "service/world.sqlite", "other.db", "notes.txt"])
def test_a_reset_replaces_no_file_but_the_services_own(library, name):
    folder, _, module = library
    query(folder / "other.db", "CREATE TABLE IF NOT EXISTS mine (a)")
    (folder / "notes.txt").write_text("mine " * 100)
    before = (folder / name).read_bytes()
    with pytest.raises(Exception, match=r"(?i)give another --db"):
        module.SERVICE.open(folder / name, reset=True)
    assert (folder / name).read_bytes() == before


def test_an_unknown_user_is_named(service):
    with pytest.raises(Exception, match='No Librarian has the id "nobody"'):
        service.open(service.path, "nobody")


def test_the_official_client_over_stdio_sees_the_engines_tools_and_results(library):
    folder, world, _ = library
    user, book = (one(folder / "world.sqlite", table) for table in ("librarian", "book"))
    calls = [
        ("create_display", {"sign": "Ours", "book_ids": [book]}),
        ("displays_with", {"book_id": book}),
        ("get_book", {"book_id": 3, "extra": True}),
        ("get_bok", {}),
    ]
    arguments = [str(folder / "service/server.py"), "--user", user]

    async def talk():
        server = StdioServerParameters(command=sys.executable, args=arguments, env=ENVIRONMENT)
        async with Client(server) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*c) for c in calls]

    tools, results = asyncio.run(talk())
    assert [[tool.name, tool.description, tool.input_schema] for tool in tools] == [
        list(tool["function"].values()) for tool in Environment(world).tools[:-1]
    ]
    state = State(world)
    for (name, given), result in zip(calls, results, strict=True):
        outcome = call(state, state.find(world.program.user, user), name, given)
        assert result.is_error == (outcome.stop is not None)
        assert result.content[0].text == (outcome.error or json.dumps(outcome.json))
    counted = "SELECT count(*) FROM display WHERE sign = 'Ours'"
    assert query(folder / "service/state.sqlite", counted) == [(1,)]
    assert query(folder / "service/world.sqlite", counted) == [(0,)]


@pytest.mark.slow
def test_http_serves_on_loopback_resets_and_turns_away_other_sites(library, tmp_path):
    folder, db = library[0], tmp_path / "state.sqlite"
    member = one(folder / "world.sqlite", "member")
    command = [sys.executable, folder / "service/server.py", "--http", "0", "--db", db]

    async def talk(url):
        async with Client(url) as client:
            await client.call_tool("update_member", {"member_id": member, "phone": "1"})

    def reset(url, **headers):
        request = urllib.request.Request(url.replace("/mcp", "/reset"), b"", headers)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return direct.open(request, timeout=60).status

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            asyncio.run(talk(url))
            with pytest.raises(urllib.error.HTTPError, match="403"):
                reset(url, Origin="https://elsewhere.example")
            with pytest.raises(urllib.error.HTTPError, match="400"):
                reset(url + "?user=nobody")
            assert query(db, "SELECT id FROM member WHERE phone = '1'") == [(member,)]
            assert reset(url) == 204
            assert query(db, "SELECT id FROM member WHERE phone = '1'") == []
        finally:
            server.terminate()


HOSTILE = {
    "frame": ["lazy: Any = (n for n in [1])", "return lazy.gi_frame"],
    "formatter": ['text: Any = "{0.__class__}"', "return text.format(row)"],
    "registry": ["other: Any = row", "return other.metadata"],
    "class_attribute": ["cls: Any = Trap", "return cls.metadata"],
    "pydantic_method": ["other: Any = row", "return other.copy()"],
    "fields_by_iteration": ["other: Any = row", "return [pair for pair in other]"],
    "module_name": ["MODELS: Any", "return str(len(MODELS))"],
    "set_attribute": ["other: Any = row", "other.metadata = 1"],
    "spin": ["while True:", "    pass"],
    "query_forever": ["while True:", "    Person.where(name='a')"],
    "long_text": ['return "a" * 1000000000000'],
    "long_list": ["return len([0] * 1000000000000)"],
    "long_sum": ["return sum(range(1000000000000))"],
    "big_number": ["n = 3", "for _ in range(99):", "    n *= n"],
    "shared_lists": ["x: Any = [0]", "for _ in range(60):", "    x = [x, x]", "return x == [x]"],
    "shared_in_slice": ["x: Any = [0]", "for _ in range(60):", "    x = [x, x]", "return {}[x:]"],
    "wide_format": ['return f"{1:999999999999}"'],
}
TRAPS = '''"""Fields whose names are also ways into Python."""
from __future__ import annotations
from datetime import datetime
from typing import Any
from envgen.blueprint import Entity, Service, tool, world
class Person(Entity, id="P-##"):
    name: str
class Trap(Entity, id="T-##"):
    gi_frame: str
    format: str
    metadata: str
SERVICE = Service(name="traps", now=datetime(2026, 1, 1), user=Person)
@world
def populate(scale: int) -> None:
    Person(id="P", name="a")
'''


@pytest.fixture(scope="module")
def traps(tmp_path_factory):
    source, folder = TRAPS, tmp_path_factory.mktemp("traps")
    for name, body in HOSTILE.items():
        source += f'@tool\ndef {name}(row: Person) -> Any:\n    """A tool."""\n'
        source += "".join(f"    {line}\n" for line in body)
    world, service = emit(source, folder), service_of(load(folder))
    service.steps = 50_000
    yield world, service
    service.close()


@pytest.mark.parametrize("name", HOSTILE)
def test_code_that_the_engine_stops_is_stopped_by_the_service_too(traps, name):
    world, service = traps
    value, error = attempt(service, name, {"row_id": "P"})
    assert value is None and error.startswith("The service could not process this call")
    if name not in ("class_attribute", "spin", "query_forever"):
        assert error == call(State(world), None, name, {"row_id": "P"}).error


def test_a_reference_to_a_row_that_the_database_lacks_is_named(tmp_path):
    source = TRAPS.replace("    name: str\n", "    name: str\n    friend: Person | None = None\n")
    source += '''    Person(id="Q", name="b", friend=Person.all()[0])
@tool
def friend_name(row: Person) -> str:
    """A tool."""
    return row.friend.name if row.friend else ""
'''
    emit(source, tmp_path)
    service = service_of(load(tmp_path))
    assert service.call("friend_name", {"row_id": "Q"}) == "a"
    with closing(sqlite3.connect(service.path)) as db, db:
        db.execute("DELETE FROM person WHERE id = 'P'")
    _, error = attempt(service, "friend_name", {"row_id": "Q"})
    service.close()
    assert error.endswith("the database refers to Person P, which it does not have.")
