"""Seeded mutations of real inputs. Each must be taken, or refused with an `EnvgenError`.

Set ENVGEN_FUZZ to a multiple of the usual number of cases for a longer run.
"""

import ast
import io
import json
import os
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from random import Random

import openpyxl
import pytest

import envgen
from envgen.blueprint.parse import examine
from envgen.check.rule_numbers import unstated_numbers
from envgen.data.loading import load_world
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.files import sha256
from envgen.tasks.audit.verify import verify_task
from envgen.tasks.context import Context
from tests.data_files.test_loading import CLEAN, OBJECTS, PROGRAM
from tests.engine.store import STORE
from tests.packs.test_packs import rewrite
from tests.tasks.test_requests import SOURCE

TIMES = int(os.environ.get("ENVGEN_FUZZ", "1"))
ODD = [None, True, -1, 2**70, 1.5, "", "x", "\ud800", [], [[]], ["x"], {}, {"x": 1}]


def mutated_source(source, random):
    """Swaps one piece of code for another of the same file, or drops or repeats a line."""
    lines = source.splitlines()
    if random.random() < 0.25:
        at = random.randrange(len(lines))
        lines[at : at + 1] = random.choice([[], [lines[at]] * 2, [random.choice(lines)]])
        return "\n".join(lines)
    nodes = [
        n
        for n in ast.walk(ast.parse(source))
        if isinstance(n, ast.expr) and n.lineno == n.end_lineno
    ]
    old, new = random.sample(nodes, 2)
    line = lines[old.lineno - 1]
    lines[old.lineno - 1] = line[: old.col_offset] + ast.unparse(new) + line[old.end_col_offset :]
    return "\n".join(lines)


def test_a_mutated_blueprint_is_diagnosed_or_runs():
    outcomes = set()
    for seed in range(60 * TIMES):
        blueprint = examine(mutated_source([STORE, SOURCE][seed % 2], Random(seed)), "b.py")
        with suppress(envgen.EnvgenError):
            program = Program(blueprint)
            list(unstated_numbers(program))
            seed_world(program, 0, 1)
        outcomes.add(bool(blueprint.problems))
    assert outcomes == {True, False}


def mutated_json(value, random):
    if not isinstance(value, dict | list) or not value or random.random() < 0.15:
        return random.choice(ODD)
    value = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < 0.15:
        del value[key]
    else:
        value[key] = mutated_json(value[key], random)
    return value


def test_a_mutated_pack_is_refused_or_plays(clinic_dir, tmp_path):
    refused = 0
    for seed in range(15 * TIMES):
        random, folder = Random(seed), tmp_path / str(seed)
        shutil.copytree(clinic_dir, folder, ignore=shutil.ignore_patterns("service"))
        manifest = json.loads((folder / "pack.json").read_text())
        if seed % 2:
            with (
                closing(sqlite3.connect(folder / "world.sqlite")) as db,
                db,
                suppress(sqlite3.IntegrityError),
            ):
                table, column = random.choice(
                    [
                        ("owner", "credit"),
                        ("pet", "born"),
                        ("pet", "owner_id"),
                        ("vet", "treats"),
                        ("slot", "free"),
                        ("pet", "id"),
                        ("pet", "species"),
                    ]
                )
                db.execute(
                    f"UPDATE {table} SET {column} = ? WHERE rowid = 1",
                    [random.choice(["x", 1e300, b"\xff", "[[1]]", -1])],
                )
            manifest["files"]["world.sqlite"] = sha256(folder / "world.sqlite")
        else:
            manifest = mutated_json(manifest, random)
        (folder / "pack.json").write_text(json.dumps(manifest))
        try:
            pack = envgen.load(folder)
            assert pack.start(pack.tasks[0]).grade().reward == 0
        except envgen.EnvgenError:
            refused += 1
        shutil.rmtree(folder)
    assert refused


def test_a_mutated_task_is_refused_or_plays(clinic, tmp_path):
    folder, random = shutil.copytree(clinic.path, tmp_path / "pack"), Random(0)
    bases = random.choices(list(clinic.tasks), k=300 * TIMES)
    bodies = [
        mutated_json({k: v for k, v in task.to_json().items() if k != "id"}, random)
        for task in bases
    ]
    records = [
        {"id": task.id} | (body if isinstance(body, dict) else {})
        for task, body in zip(bases, bodies, strict=True)
    ]
    rewrite(
        folder, "tasks.jsonl", "".join(json.dumps(r, separators=(",", ":")) + "\n" for r in records)
    )
    pack, outcomes = envgen.load(folder), set()
    context = Context(pack._environment)
    for position, base in enumerate(bases):
        with suppress(envgen.EnvgenError):
            task = pack.tasks[position]
            outcomes.add(verify_task(context, task).fault is None)
            episode = pack.start(task)
            for call in base.solution[:-1]:
                episode.call(**call)
            episode.grade()
    assert outcomes == {True, False}


PARTY = {
    "id": "P-1",
    "host_id": "007",
    "start": "2026-03-02 15:00",
    "kind": "buffet",
    "rate": 1.5,
    "helper_ids": ["M-2"],
    "tags": ["a"],
    "seats": [{"guest_id": "M-2", "number": 1}],
    "head": {"guest_id": "007", "number": 2},
}
PIECES = ["", '"', ",", ";", "\n", "\0", "-1", "1e999", "NaN", "9" * 5000, "²", "[", "<", "{}"]


def mutated_text(text, random):
    """Puts an odd piece, or another part of the text, in the place of one word or sign."""
    words = re.findall(r"\w+|\W", text)
    words[random.randrange(len(words))] = random.choice(random.choice([PIECES, words]))
    return "".join(words)


def mutated_bytes(data, random):
    at = random.randrange(len(data))
    return data[:at] + random.choice([b"", random.randbytes(1) + data[at + 1 :]])


def flat(row):
    return [json.dumps(v) if isinstance(v, list | dict) else v for v in row.values()]


def mutated_csv(folder, random):
    data = mutated_text(CLEAN, random).encode(random.choice(["utf-8", "utf-16", "cp1252"]))
    (folder / "member.csv").write_bytes(random.choice([data, mutated_bytes(data, random)]))
    (folder / "party.json").write_text(json.dumps([PARTY]))
    return folder


def mutated_documents(folder, random):
    members, parties = mutated_json(OBJECTS, random), mutated_json([PARTY], random)
    texts = random.choice(
        [
            (json.dumps(members), json.dumps([PARTY])),
            (json.dumps(OBJECTS), json.dumps(parties)),
            (json.dumps(OBJECTS), mutated_text(json.dumps([PARTY]), random)),
        ]
    )
    for name, text in zip(["member.json", "party.json"], texts, strict=True):
        (folder / name).write_text(text, "utf-8")
    return folder


def mutated_workbook(folder, random):
    book, saved, path = openpyxl.Workbook(), io.BytesIO(), folder / "party.xlsx"
    book.active.append(list(PARTY))
    book.active.append(flat(PARTY))
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w") as new:
        chosen = random.choice(old.namelist() + ["xl/worksheets/sheet1.xml"] * 5)
        for name in old.namelist():
            text = re.sub(r"\d{4}-\d\d-\d\dT.{8}Z", "2026-01-01T00:00:00Z", old.read(name).decode())
            new.writestr(
                zipfile.ZipInfo(name), mutated_text(text, random) if name == chosen else text
            )
    if random.random() < 0.2:
        path.write_bytes(mutated_bytes(path.read_bytes(), random))
    (folder / "member.csv").write_text(CLEAN, "utf-8")
    return folder


def mutated_database(folder, random):
    path, tables = folder / "d.sqlite", {"member": OBJECTS, "party": [PARTY]}
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("PRAGMA page_size = 512; PRAGMA synchronous = OFF")
        for name, rows in tables.items():
            db.execute(f"CREATE TABLE {name} ({', '.join(rows[0])})")
            marks = ", ".join("?" * len(rows[0]))
            db.executemany(f"INSERT INTO {name} VALUES ({marks})", map(flat, rows))
        name = random.choice(list(tables))
        db.execute(
            f"UPDATE {name} SET {random.choice(list(tables[name][0]))} = ? WHERE rowid = 1",
            [random.choice([*PIECES, None, 1, 1e300, float("inf"), b"\xff"])],
        )
    if random.random() < 0.3:
        path.write_bytes(mutated_bytes(path.read_bytes(), random))
    return path


@pytest.mark.parametrize(
    "make", [mutated_csv, mutated_documents, mutated_workbook, mutated_database]
)
def test_mutated_data_is_refused_or_loads(tmp_path, make):
    outcomes = set()
    for seed in range(40 * TIMES):
        folder = tmp_path / str(seed)
        folder.mkdir()
        path = make(folder, Random(seed))
        try:
            outcomes.add(load_world(PROGRAM, path, 0).size > 0)
        except envgen.EnvgenError:
            outcomes.add(False)
        shutil.rmtree(folder)
    assert outcomes == {True, False}
