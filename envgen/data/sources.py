"""Finding each entity's rows in a folder or a SQLite file."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from envgen.data.documents import read_json
from envgen.data.grids import read_csv, read_xlsx
from envgen.data.sheet import MAX_BYTES, Sheet, plain, table_among
from envgen.errors import EnvgenError, UsageError
from envgen.files import WINDOWS, text_and_encoding
from envgen.runtime.values import Table

_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx")
# Windows-1252 decodes nearly anything, so it is believed only if the text looks Western.
_NOT_WESTERN = re.compile(
    r"[^\0-\x7f]{3}|[ÂÃ][\xa0-\xbf]|\w[\xa1-\xb3\xb5-\xbf\u2021\u02c6\u2030]\w"
)
_QUERY_SECONDS = 60  # of CPU time for one table, since a view can run for ever and give no row


def read_sheets(path: Path, tables: list[Table]) -> dict[Table, Sheet]:
    try:
        if path.is_dir():
            return _folder(path, tables)
        if not path.exists():
            raise UsageError(f"--data: there is no file or folder {path}.")
        if path.is_file():
            with path.open("rb") as file:
                if file.read(16) == b"SQLite format 3\0":
                    return _database(path, tables)
    except OSError as error:
        raise EnvgenError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except MemoryError:
        raise EnvgenError(f"{path} does not fit in memory. Give a sample of its rows.") from None
    raise UsageError(
        f"--data: {path} is not a SQLite file. Give one, or a folder with a CSV, JSON, JSON Lines "
        "or xlsx file for each entity."
    )


def _pick(path: Path, tables: list[Table], names: dict[str, str], kind: str) -> dict[Table, str]:
    """For each entity one of `names`, which map to the part that is compared."""
    found, missing = {}, []
    own = {plain(table.name) for table in tables}
    for table in tables:
        others = own - {plain(table.name)}
        stems = table_among(table, (stem for stem in names.values() if plain(stem) not in others))
        fitting = [name for name, stem in names.items() if stem in stems]
        if len(fitting) > 1:
            raise EnvgenError(f"{path} has both {fitting[0]} and {fitting[1]}. Keep one.")
        if fitting:
            found[table] = fitting[0]
        else:
            missing.append(table.shape.table)
    if missing:
        unused = ", ".join([name for name in names if name not in found.values()][:12])
        raise EnvgenError(
            f"{path} has no {kind} for: {', '.join(missing)}. Each entity needs one with its name, "
            f"even if it has no rows.{f' Not used: {unused}.' * bool(unused)}"
        )
    return found


def _folder(folder: Path, tables: list[Table]) -> dict[Table, Sheet]:
    names = {
        path.name: path.stem if path.suffix.lower() in _SUFFIXES else ""
        for path in sorted(folder.iterdir())
        if path.is_file() and not path.name.startswith((".", "~$"))
    }
    chosen = _pick(folder, tables, names, "CSV, JSON, JSON Lines or xlsx file")
    return {table: _file(folder / name, table) for table, name in chosen.items()}


def _file(path: Path, table: Table) -> Sheet:
    suffix = path.suffix.lower()
    if path.stat().st_size > MAX_BYTES:
        raise EnvgenError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    if suffix == ".xlsx":
        return read_xlsx(path, table)
    text, encoding = text_and_encoding(path, MAX_BYTES)
    if encoding == WINDOWS and (odd := _NOT_WESTERN.search(text)):
        line = text.count("\n", 0, odd.start()) + 1
        raise EnvgenError(
            f"{path}, line {line}: the file is in an unknown encoding. Save it as UTF-8."
        )
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        text = re.sub("```.*", "", text.rstrip().removesuffix("```"), count=1)
    sheet = (read_csv if suffix in (".csv", ".tsv") else read_json)(str(path), text, table)
    if encoding == WINDOWS:
        sheet.notes.append(f"{path} is not UTF-8, and was read as Windows-1252.")
    return sheet


def _database(path: Path, tables: list[Table]) -> dict[Table, Sheet]:
    sheets = {}
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
            listed = db.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
            for table, name in _pick(path, tables, {n: n for (n,) in listed}, "table").items():
                sheets[table] = _table(db, name, Sheet(f"{path}, table {name}", verbatim=True))
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise EnvgenError(f"A view in {path} takes too long. Save it as a table.") from None
        raise EnvgenError(f"Cannot read {path}: {error}.") from None
    return sheets


def _table(db: sqlite3.Connection, name: str, sheet: Sheet) -> Sheet:
    deadline, size = time.thread_time() + _QUERY_SECONDS, 0
    db.set_progress_handler(lambda: time.thread_time() > deadline, 1000)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)
    quoted = name.replace('"', '""')
    cursor = db.execute(f'SELECT * FROM "{quoted}" NOT INDEXED')
    columns = [column[0] for column in cursor.description]
    for number, row in enumerate(cursor, 1):
        sheet.add(f"row {number}", dict(zip(columns, row, strict=True)))
        size += sum(len(cell) for cell in row if isinstance(cell, str | bytes))
        if size > MAX_BYTES:
            raise EnvgenError(f"{sheet.name} is larger than the limit of {MAX_BYTES:,} bytes.")
    return sheet
