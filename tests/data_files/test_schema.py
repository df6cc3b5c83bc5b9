"""Entities from tables, with no model."""

import json
import sqlite3
from contextlib import closing

import openpyxl
import pytest

from envgen.design.database import read_database
from envgen.errors import EnvgenError
from envgen.runtime.wire import exact


def derived(path, *read_as):
    """The fields' types and the rows, by entity, and the notes."""
    database = read_database(path, (), read_as, 0)
    program = database.alone()
    world = database.fill(program)
    types = {
        name: {f.name: str(f.type) for f in table.fields} for name, table in program.tables.items()
    }
    rows = {
        table.name: [[row.id, *exact(row.base)] for row in found.values()]
        for table, found in world.rows.items()
    }
    return types, rows, "\n".join(database.notes)


def database(tmp_path, script):
    with closing(sqlite3.connect(tmp_path / "a.db")) as db:
        db.executescript(script)
    return tmp_path / "a.db"


def folder(tmp_path, **files):
    for name, text in files.items():
        (tmp_path / ".".join(name.rsplit("_", 1))).write_text(text, "utf-8")
    return tmp_path


def test_a_schema_gives_types_keys_and_references(tmp_path):
    path = database(
        tmp_path,
        """
        CREATE TABLE people (code TEXT PRIMARY KEY, zip TEXT, vip BOOLEAN, photo BLOB,
            tier TEXT CHECK (tier IN ('gold', 'it''s new')), boss TEXT REFERENCES People);
        CREATE TABLE "Order Lines" (LineNo INTEGER PRIMARY KEY AUTOINCREMENT, "from" TEXT
            REFERENCES people (code), price DECIMAL(9, 2), rate REAL, at DATETIME, gone INT
            REFERENCES people);
        CREATE TABLE follows (a REFERENCES people, b REFERENCES people, PRIMARY KEY (a, b));
        CREATE VIEW everyone AS SELECT * FROM people;
        INSERT INTO people VALUES ('ann', '01234', 1, x'00', 'gold', NULL),
            ('bob', '99501', 0, NULL, 'gold', 'ann');
        INSERT INTO "Order Lines" VALUES (7, 'bob', 3, 0.125, '2026-01-02 09:30:00', 5);
        INSERT INTO follows VALUES ('ann', 'bob');
        """,
    )
    types, rows, notes = derived(path)
    assert types == {
        "Person": {
            "zip": "str",
            "vip": "bool",
            "tier": """Literal['gold', "it's new"]""",
            "boss": "Person | None",
        },
        "OrderLine": {
            "line_no": "int",
            "from_": "Person",
            "price": "Money",
            "rate": "Decimal",
            "at": "datetime",
            "gone": "int",
        },
        "Follow": {"a": "Person", "b": "Person"},
    }
    assert rows["Person"] == [
        ["ann", "01234", True, "gold", None],
        ["bob", "99501", False, "gold", "ann"],
    ]
    assert rows["OrderLine"] == [["7", 7, "bob", "3.00", "0.125", "2026-01-02T09:30:00", 5]]
    assert rows["Follow"][0][1:] == ["ann", "bob"]
    assert "views or indexes: everyone" in notes
    assert '"photo" is left out, as it holds binary data' in notes
    assert '"gone" stays a plain value, as people has no row for 1 of its ids' in notes


def test_a_folder_is_read_as_people_save_it(tmp_path):
    path = folder(
        tmp_path,
        Members_csv="Our members\n\nID;Größe;Joined;Credit;Phone\n"
        "1;180;25.11.2025;1.234,50 €;+4912\n2;;01.02.2025;3,00 €;0301\n",
        products_csv="sku,name\nA-1,Tea\nB-2,Tea\n",
        orders_jsonl="\n".join(
            json.dumps(
                {"id": n, "member_id": 2, "sku": "B-2", "tags": ["x"], "to": {"city": "Rome"}}
            )
            for n in (1, 2)
        ),
        notes_txt="Not a table.",
    )
    types, rows, notes = derived(path)
    assert list(types["Member"].values()) == ["int | None", "date", "Money", "str"]
    assert rows["Member"] == [
        ["1", 180, "2025-11-25", "1234.50", "+4912"],
        ["2", None, "2025-02-01", "3.00", "0301"],
    ]
    assert types["Order"] == {
        "member": "Member",
        "sku": "Product",
        "tags": "list[str]",
        "to": "OrderTo",
    }
    assert rows["Order"][0] == ["1", "2", "B-2", ["x"], {"city": "Rome"}]
    assert "notes.txt" in notes


def test_names_that_python_or_the_language_cannot_have_still_find_their_data(tmp_path):
    path = database(
        tmp_path,
        """
        CREATE TABLE 顧客 (id, 氏名, 住所, valid, "2nd", "a"")\nb");
        CREATE TABLE notes (id, customer, customer_id REFERENCES 顧客 (id));
        INSERT INTO 顧客 VALUES (1, '山田', '東京', 'y', 2, 3);
        INSERT INTO notes VALUES (1, 'Yamada', 1);
        """,
    )
    _, rows, _ = derived(path)
    assert rows == {"Table": [["1", "山田", "東京", "y", 2, 3]], "NoteRow": [["1", "Yamada", "1"]]}


def test_a_stray_word_among_numbers_is_named(tmp_path):
    types, _, notes = derived(folder(tmp_path, a_csv="id,fee\n1,2\n2,n/a\n3,4\nTotal,6\n"))
    assert types == {"A": {"fee": "str"}}
    assert "\"fee\" is read as text, as it holds 'n/a'" in notes
    assert "row 5: left out, as a row of totals" in notes


def test_a_number_that_no_field_can_hold_costs_only_its_column(tmp_path):
    path = database(tmp_path, "CREATE TABLE a (id, x, y); INSERT INTO a VALUES (1, 1e300, 2)")
    types, _, notes = derived(path)
    assert types == {"A": {"y": "int"}}
    assert '"x" is left out' in notes


def test_a_workbooks_line_breaks_are_line_breaks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "address"])
    book.active.append([1, "1 High St_x000D_\nLeeds"])
    book.save(tmp_path / "members.xlsx")
    assert derived(tmp_path)[1] == {"Member": [["1", "1 High St\nLeeds"]]}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "has no tables"),
        ({"a_csv": "id,name\n"}, "has no rows"),
        ({"a_csv": "1,Ann,ann@example.org\n2,Bob,bob@example.org\n"}, "has no header"),
        ({"a_csv": "id,day\n1,01/02/2026\n"}, "--read-as day-first"),
        ({"a_csv": "id,name\n1,Ann\n1,Bob\n"}, "Ids must differ"),
        ({"a_csv": "id\n1\n", "a_json": '[{"id": 2}]'}, "has both a.csv and a.json"),
        ({f"t{n}_csv": "id\n1\n" for n in range(41)}, "41 tables.*--only.*t0.csv"),
    ],
)
def test_what_cannot_be_loaded_is_named(tmp_path, files, said):
    with pytest.raises(EnvgenError, match=said):
        derived(folder(tmp_path, **files))
