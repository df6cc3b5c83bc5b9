import json
import sqlite3
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest

from envgen.blueprint.parse import parse
from envgen.data.loading import load_world
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.errors import EnvgenError
from envgen.pack.database import write_world
from envgen.runtime.wire import exact

BLUEPRINT = '''"""A club."""
from datetime import date, datetime
from decimal import Decimal
from typing import Literal
from envgen.blueprint import Entity, Money, Record, Service, field

class Member(Entity, id="M-###"):
    name: str = field(unique=True)
    zip: str
    born: date
    credit: Money
    active: bool = True

    def valid(self) -> bool:
        return self.credit > -100

class Seat(Record):
    guest: Member
    number: int

    def valid(self) -> bool:
        return self.number > 0

class Party(Entity, id="P-###", owner="host"):
    host: Member
    start: datetime | None = None
    kind: Literal["sit_down", "buffet"] = "buffet"
    rate: Decimal = Decimal(1)
    helpers: list[Member] = []
    tags: list[str] = []
    seats: list[Seat] = []
    head: Seat | None = None

SERVICE = Service(name="club", now=datetime(2026, 3, 2), user=Member)
'''
PROGRAM = Program(parse(BLUEPRINT, "club.py"))
CLEAN = """id,name,zip,born,credit,active
007,Zoë Ann,01234,2024-03-02,1234.50,true
M-2,Bob,99501,2023-11-25,-3.25,false
"""
MEMBERS = [
    ["007", "Zoë Ann", "01234", "2024-03-02", "1234.50", True],
    ["M-2", "Bob", "99501", "2023-11-25", "-3.25", False],
]
OBJECTS = [
    dict(zip(["id", "name", "zip", "born", "credit", "active"], row, strict=True))
    | {"credit": float(row[4])}
    for row in MEMBERS
]


def rows(world, entity):
    table = world.program.entities[entity]
    return [[row.id, *exact(row.base)] for row in world.rows[table].values()]


@pytest.fixture
def load(tmp_path):
    def run(members=CLEAN, parties="id,host_id\n", name="member.csv", **options):
        if members is not None:
            (tmp_path / name).write_bytes(members.encode() if type(members) is str else members)
        (tmp_path / "Parties.csv").write_text(parties)
        return load_world(PROGRAM, tmp_path, 0, **options)

    return run


def changed(*pairs):
    text = CLEAN
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": changed(",", "\t").encode("utf-16"),
    "windows": changed("\n", "\r\n").encode("cp1252"),
    "german": changed(",", ";", "1234.50", "1.234,50", "-3.25", "-3,25"),
    "header": changed("id,name,zip", " Member ID ,NAME, Zip"),
    "title": "Members, as of today\n\n" + CLEAN,
    "excel's separator line": "sep=;\n" + changed(",", ";"),
    "empty rows": changed("true\n", "true\n\n,,,,,\n") + "  \n",
    "totals": CLEAN + "Total,,,,1231.25,\n",
    "day first": changed("2024-03-02", "02/03/2024", "2023-11-25", "25/11/2023"),
    "month first": changed("2024-03-02", "3/2/2024", "2023-11-25", "11/25/2023"),
    "month names": changed("2024-03-02", "2 Mar 2024", "2023-11-25", '"November 25th, 2023"'),
    "accounting": changed("1234.50", '"$1,234.50"', "-3.25", "($3.25)"),
    "protected zeros": changed("01234", '="01234"'),
    "flags": changed("true", "Yes", "false", "0"),
    "decomposed accent": changed("ë ", "e\u0308\xa0"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_loads_like_a_clean_one(load, form):
    assert rows(load(SAVED[form]), "Member") == MEMBERS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("members.JSON", json.dumps(OBJECTS)),
        ("member.json", json.dumps({"count": 2, "data": OBJECTS})),
        ("member.json", json.dumps({o["id"]: {k: o[k] for k in list(o)[1:]} for o in OBJECTS})),
        ("member.jsonl", "\n\n".join(map(json.dumps, OBJECTS))),
    ],
)
def test_json_loads_in_its_usual_layouts(load, name, text):
    assert rows(load(text, name=name), "Member") == MEMBERS


def workbook(path, credit=1234.5):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet("Export")
    page.append(["Our members"])
    page.append([None, "ID", "Name", "Zip", "Born", "Credit", "Active"])
    page.append([None, "007", "Zoë Ann", 1234, date(2024, 3, 2), credit, True])
    page.append([None, "M-2", "Bob", 99501, datetime(2023, 11, 25), -3.25, False])
    page["D3"].number_format = "00000"
    book.save(path)


def test_a_workbook_keeps_the_zeros_that_it_displays(load, tmp_path):
    workbook(tmp_path / "member.xlsx")
    assert rows(load(None), "Member") == MEMBERS


def test_a_formula_that_was_never_calculated_is_not_an_empty_cell(load, tmp_path):
    workbook(tmp_path / "member.xlsx", credit="=1+1")
    with pytest.raises(EnvgenError, match=r'"Export", row 3, column "Credit".*no saved result'):
        load(None)


def test_references_load_inside_lists_and_records(load):
    world = load(
        parties="id,host,start,kind,rate,helper_ids,tags,seats,head.guest,head.number\n"
        'P1,007,13.3.2026 7:30 pm,Sit down,1.125,M-2; 007,"[""a, b""]",'
        '"[{""guest_id"": ""M-2"", ""number"": 4}]",007,1\n'
        "P2,M-2,,,,,solo,,,\n"
    )
    seats, head = [{"guest_id": "M-2", "number": 4}], {"guest_id": "007", "number": 1}
    start = "2026-03-13T19:30:00"
    assert rows(world, "Party") == [
        ["P1", "007", start, "sit_down", "1.125", ["M-2", "007"], ["a, b"], seats, head],
        ["P2", "M-2", None, "buffet", "1", [], ["solo"], [], None],
    ]


@pytest.mark.parametrize("null", ["NULL", "\\N"])
def test_a_databases_mark_for_no_value_is_an_empty_cell(load, null):
    world = load(parties="id,host,kind,tags,head.guest,head.number\nP1,007" + f",{null}" * 4)
    assert rows(world, "Party") == [["P1", "007", None, "buffet", "1", [], [], [], None]]


def test_a_column_of_a_record_may_not_be_there_twice(load):
    with pytest.raises(EnvgenError, match=r'two columns called "head\.number"'):
        load(parties="id,host,head.guest,head.number,head.number\nP1,007,007,1,2")


def test_a_column_without_a_name_is_reported(load):
    notes = []
    load(
        changed("active", "active,,x", "true", "true,lost,", "false", "false,,"), note=notes.append
    )
    assert "member.csv, row 2: values with no name above them are left out" in notes[0]


def test_a_table_above_the_one_that_is_read_is_reported(load):
    notes = []
    load("id,name\n001,Old\n" + changed(), note=notes.append)
    assert "member.csv, rows 1 to 2: left out, as another table" in notes[0]


def test_a_whole_number_that_a_float_cannot_hold_is_refused(tmp_path):
    program = Program(parse(BLUEPRINT.replace("zip: str", "zip: int"), "club.py"))
    with sqlite3.connect(tmp_path / "club.db") as db:
        db.executescript(
            "CREATE TABLE member(id, name, zip REAL, born, credit); CREATE TABLE party(id);"
            "INSERT INTO member VALUES (7, 'Al', 1234567890123456, '2020-01-02', 0);"
        )
    with pytest.raises(EnvgenError, match="too long a number"):
        load_world(program, tmp_path / "club.db", 0)


def test_a_dicts_keys_are_plain_text(tmp_path):
    program = Program(parse(BLUEPRINT.replace("zip: str", "zip: dict[str, int]"), "club.py"))
    (tmp_path / "member.json").write_text(json.dumps([OBJECTS[0] | {"zip": {"\ud800": 1}}]))
    (tmp_path / "party.json").write_text("[]")
    with pytest.raises(EnvgenError, match=r'column "zip".*a key that is not plain text'):
        load_world(program, tmp_path, 0)


def test_an_ambiguous_date_is_refused_until_it_is_settled(load):
    text = changed("2024-03-02", "02/03/2024")
    with pytest.raises(EnvgenError, match=r'member.csv, row 2, column "born".*--read-as day-first'):
        load(text)
    assert rows(load(text, read_as=["day-first"]), "Member")[0][3] == "2024-03-02"
    assert rows(load(text, read_as=["month-first"]), "Member")[0][3] == "2024-02-03"


def test_an_ambiguous_number_follows_its_column_or_is_refused(load):
    assert rows(load(changed("1234.50", '"1,234"')), "Member")[0][4] == "1234.00"
    text = changed(",", ";", "1234.50", "1.234", "-3.25", "3")
    with pytest.raises(EnvgenError, match=r'row 2, column "credit".*--read-as decimal-comma'):
        load(text)
    assert rows(load(text, read_as=["decimal-comma"]), "Member")[0][4] == "1234.00"


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (changed("2024-03-02", "3/2/24"), 'row 2, column "born".*century'),
        (changed("2024-03-02", "45353"), 'row 2, column "born".*Format the column as dates'),
        (changed("2024-03-02", "2024-02-30"), "does not exist"),
        (changed("2024-03-02", "2024-03-02 10:00"), "has a time of day"),
        (changed("1234.50", "1234,50"), "row 2: it has 7 cells"),
        (changed("1234.50", "12.3456"), "fraction of a cent"),
        (changed("1234.50", "€12"), "is not a number"),
        (changed("1234.50", ""), 'column "credit": it is empty'),
        (changed("01234", "1.23457E+11"), "lost its digits"),
        (changed("Bob", "#REF!"), "spreadsheet error"),
        (changed("Bob", '"Bob'), "row 3.*quote that is not closed"),
        (changed("Bob", "Zoë Ann"), 'row 3, column "name".*also in row 2'),
        (changed("M-2", "007"), "row 3.*also the id in row 2"),
        (changed("-3.25", "-300"), r"row 3: Member.valid\(\) is false.*club.py:14"),
        (changed("active", "activ"), 'has "activ" and no "active"'),
        (changed("zip", "name"), 'two columns called "name"'),
        (changed("Zoë Ann", "Зоя").encode("cp1251"), "line 2.*unknown encoding"),
        ("", "member.csv is empty"),
        (None, "no CSV.* for: member"),
    ],
)
def test_a_fault_is_named_with_its_place(load, members, message):
    with pytest.raises(EnvgenError, match=message):
        load(members)


@pytest.mark.parametrize(
    ("column", "cells", "message"),
    [
        ("helper_ids", ["7"], 'item 1.*not the id of any Member. Did you mean "007"'),
        ("kind", ["bufet"], 'Did you mean "buffet"'),
        ("tags", ["a; b"], "one item or several"),
        ("head", ['"{""guest_id"":""007"",""number"":0}"'], r"Seat.valid\(\) is false"),
        ("start", ["13/1/2026", "1/13/2026", "1/2/2026"], "row 4.*column has both"),
        ("start", ["2026-01-01T10:00Z", "2026-01-01T10:00+02:00"], "row 3.*another time zone"),
    ],
)
def test_a_fault_in_a_compound_value_or_between_rows_is_named(load, column, cells, message):
    lines = [f"id,host_id,{column}", *(f"P{n},007,{cell}" for n, cell in enumerate(cells))]
    with pytest.raises(EnvgenError, match=message):
        load(parties="\n".join(lines))


def test_what_is_left_out_or_filled_in_is_reported(load):
    notes = []
    load(changed("active", "colour") + "Total,,,,1,\n", note=notes.append)
    totals, default, unused = notes
    assert "row 4" in totals and '"active"' in default and '"colour"' in unused


def test_data_outlasts_a_blueprints_new_entity_unless_it_may_hold_or_refer_to_it(tmp_path):
    source = BLUEPRINT.replace("Service, field", "Service, field, world")
    source += "@world\ndef populate(scale: int) -> None:\n    pass\n"
    grown, notes = Program(parse(source, "club.py")), []
    (tmp_path / "member.csv").write_text(CLEAN, "utf-8")
    world = load_world(grown, tmp_path, 0, note=notes.append)
    assert (rows(world, "Member"), rows(world, "Party")) == (MEMBERS, [])
    assert notes == [f"{tmp_path} has nothing for Party, which starts empty."]
    referring = source.replace("active: bool", "last: Party | None = None\n    active: bool")
    with pytest.raises(EnvgenError, match="for: party"):
        load_world(Program(parse(referring, "club.py")), tmp_path, 0)
    (tmp_path / "events.csv").write_text("id,host_id\n")
    with pytest.raises(EnvgenError, match=r"for: party.*Not used: events"):
        load_world(grown, tmp_path, 0)


def test_a_database_may_have_whole_numbers_for_ids(tmp_path):
    with sqlite3.connect(tmp_path / "club.db") as db:
        db.executescript(
            "CREATE TABLE members(id INTEGER PRIMARY KEY, name, zip, born, credit REAL, active);"
            "INSERT INTO members VALUES (7, 'Al', '', '2020-01-02 00:00:00', 0.1 + 0.2, 0);"
            "CREATE TABLE party(id, host_id); INSERT INTO party VALUES (1, 7);"
        )
    world = load_world(PROGRAM, tmp_path / "club.db", 0)
    assert rows(world, "Member") == [["7", "Al", "", "2020-01-02", "0.30", False]]
    assert rows(world, "Party")[0][:2] == ["1", "7"]


@pytest.mark.parametrize("name", ["clinic.py", "library.py"])
def test_a_packs_own_database_loads_unchanged(tmp_path, name):
    program = Program(parse((Path(__file__).parents[1] / "data" / name).read_text(), name))
    seeded = seed_world(program, 0, 1)
    write_world(seeded, tmp_path / "world.sqlite")
    loaded = load_world(program, tmp_path / "world.sqlite", 0)
    for entity in program.entities:
        assert rows(loaded, entity) == rows(seeded, entity)


def test_a_link_table_needs_no_ids(load):
    notes = []
    world = load(parties="host_id,kind\n007,buffet\nM-2,buffet\n007,buffet\n", note=notes.append)
    parties = rows(world, "Party")
    assert [party[1] for party in parties] == ["007", "M-2", "007"]
    assert len({party[0] for party in parties}) == 3
    assert any('has no "id", so its rows are given ids' in note for note in notes)


def test_a_second_column_of_ids_is_named_as_left_out(load):
    notes = []
    world = load(
        changed("id,", "id,member_id,", "007,", "007,7,", "M-2,", "M-2,8,"), note=notes.append
    )
    assert rows(world, "Member") == MEMBERS
    assert any('"member_id" is no field of Member' in note for note in notes)


def test_check_runs_a_blueprint_with_no_world_on_the_users_files(cli, tmp_path):
    club, data = tmp_path / "club.py", tmp_path / "data"
    club.write_text(f'''{BLUEPRINT.replace("Service, field", "Service, field, request, say, tool")}
@tool
def get_member(member: Member) -> Member:
    """Get a member."""
    return member

@request
def credit(user: Member) -> Money:
    """The caller's credit."""
    say("What is my credit?")
    return user.credit
''')
    data.mkdir()
    (data / "members.csv").write_text("id,name,zip,born,credit\n7,Ann,01234,02/03/2024,12.50\n")
    (data / "parties.csv").write_text("id,host\n")
    for flags, status, saying in [
        ([], 1, "give its rows with --data"),
        (["--read-as", "day-first"], 2, "--read-as goes with --data"),
        (["--data", data], 1, "Say which with --read-as"),
        (["--data", data, "--read-as", "day-first"], 0, "0 errors, 0 warnings"),
    ]:
        result = cli("check", club, *flags)
        assert (result.exit_code, saying in result.output) == (status, True), result.output
