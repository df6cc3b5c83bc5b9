"""Finding each entity's rows in a folder or a SQLite file."""

import re
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from envgen.data.documents import read_json
from envgen.data.grids import read_csv, read_xlsx
from envgen.data.sheet import MAX_BYTES, Declared, Sheet, plain, table_among
from envgen.errors import EnvgenError, UsageError
from envgen.files import WINDOWS, text_and_encoding
from envgen.runtime.values import Table

_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx")
# Windows-1252 decodes nearly anything, so it is believed only if the text looks Western.
_NOT_WESTERN = re.compile(
    r"[^\0-\x7f]{3}|[ÂÃ][\xa0-\xbf]|\w[\xa1-\xb3\xb5-\xbf\u2021\u02c6\u2030]\w"
)
_QUOTED = r"'((?:[^']|'')*)'"
_OPTIONS = re.compile(
    rf"""CHECK\s*\(\s*["`\[]?(\w+)["`\]]?\s+IN\s*\(((?:\s*{_QUOTED}\s*,?)++)\)\s*\)""", re.I
)
_QUERY_SECONDS = 60  # of CPU time for one table, since a view can run for ever and give no row


Read = Callable[[Table | None], Sheet]


class Source(NamedTuple):
    """A table or a file. `stem` is the part of its name that is compared with an entity's."""

    stem: str
    read: Read
    view: bool = False


def holds_tables(path: Path) -> bool:
    """Whether it is a folder or a SQLite file."""
    with _reading(path):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(16) == b"SQLite format 3\0"
        return path.is_dir()


@contextmanager
def opened(path: Path) -> Iterator[dict[str, Source]]:
    """The tables or the files at a path, by name."""
    if not holds_tables(path):
        if not path.exists():
            raise UsageError(f"--data: there is no file or folder {path}.")
        raise UsageError(
            f"--data: {path} is not a SQLite file. Give one, or a folder with a CSV, JSON, JSON "
            "Lines or xlsx file for each entity."
        )
    with _reading(path):
        if path.is_dir():
            yield {
                file.name: Source(
                    file.stem if file.suffix.lower() in _SUFFIXES else "", partial(_file, file)
                )
                for file in sorted(path.iterdir())
                if file.is_file() and not file.name.startswith((".", "~$"))
            }
            return
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
            # What a full-text index keeps for itself is listed as "shadow", since SQLite 3.37.
            kinds = {row[1]: row[2] for row in db.execute("PRAGMA main.table_list")}
            listed = db.execute(
                "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view')"
            )
            yield {
                name: Source(
                    name, partial(_table, db, path, name), kinds.get(name, kind) != "table"
                )
                for name, kind in listed.fetchall()
                if not name.startswith("sqlite_")
            }


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise EnvgenError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except MemoryError:
        raise EnvgenError(f"{path} does not fit in memory. Give a sample of its rows.") from None
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise EnvgenError(f"A view in {path} takes too long. Save it as a table.") from None
        raise EnvgenError(f"Cannot read {path}: {error}.") from None


def read_sheets(
    path: Path, tables: list[Table], optional: Collection[str] = (), spare: Collection[Table] = ()
) -> dict[Table, Sheet]:
    """The entities named in `optional` start empty if nothing at `path` resembles them.

    So do those in `spare`, if everything at `path` is used and none of it can refer to them.
    """
    with opened(path) as sources:
        found = _pick(path, tables, {name: source.stem for name, source in sources.items()})
        unused = [name for name in sources if name not in found.values()]
        stems = [plain(sources[name].stem) for name in unused]
        loose = [t for t in spare if not (unused or any(by in found for by, _ in t.referrers))]
        missing = [
            table.shape.table
            for table in tables
            if table not in found
            and table not in loose
            and (table.name not in optional or get_close_matches(plain(table.name), stems, 1, 0.85))
        ]
        if missing:
            kind = "CSV, JSON, JSON Lines or xlsx file" if path.is_dir() else "table"
            others = f" Not used: {', '.join(unused[:12])}." if unused else ""
            raise EnvgenError(
                f"{path} has no {kind} for: {', '.join(missing)}. Each entity needs one with its "
                f"name, even if it has no rows.{others}"
            )
        return {
            table: sources[found[table]].read(table)
            if table in found
            else Sheet(
                str(path), notes=[f"{path} has nothing for {table.name}, which starts empty."]
            )
            for table in tables
        }


def _pick(path: Path, tables: list[Table], names: dict[str, str]) -> dict[Table, str]:
    """For each entity that has one, one of `names`, which map to the part that is compared."""
    found = {}
    own = {
        plain(
            table.shape.description if table.shape.description in names.values() else table.name
        ): table
        for table in tables
    }
    for table in tables:
        stems = table_among(table, (s for s in names.values() if own.get(plain(s), table) is table))
        fitting = [name for name, stem in names.items() if stem in stems]
        if len(fitting) > 1:
            raise EnvgenError(f"{path} has both {fitting[0]} and {fitting[1]}. Keep one.")
        if fitting:
            found[table] = fitting[0]
    return found


def _file(path: Path, table: Table | None) -> Sheet:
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


def _table(db: sqlite3.Connection, path: Path, name: str, table: Table | None) -> Sheet:
    sheet = Sheet(f"{path}, table {name}", verbatim=True, declared=_declared(db, name))
    deadline, size = time.thread_time() + _QUERY_SECONDS, 0
    db.set_progress_handler(lambda: time.thread_time() > deadline, 1000)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)
    quoted = name.replace('"', '""')
    cursor = db.execute(f'SELECT * FROM "{quoted}" NOT INDEXED')
    columns = sheet.columns = [column[0] for column in cursor.description]
    for number, row in enumerate(cursor, 1):
        sheet.add(f"row {number}", dict(zip(columns, row, strict=True)))
        size += sum(len(cell) for cell in row if isinstance(cell, str | bytes))
        if size > MAX_BYTES:
            raise EnvgenError(f"{sheet.name} is larger than the limit of {MAX_BYTES:,} bytes.")
    return sheet


def _declared(db: sqlite3.Connection, name: str) -> Declared:
    def ask(pragma: str, of: str = name) -> list[Any]:
        return db.execute(f"SELECT * FROM pragma_{pragma}(?)", [of]).fetchall()

    columns, links = ask("table_xinfo"), ask("foreign_key_list")
    spelt = {column[1].casefold(): column[1] for column in columns}
    unique = [ask("index_info", i[1]) for i in ask("index_list") if i[2] and not i[4]]
    compound = {link[0] for link in links if link[1]}
    (sql,) = db.execute("SELECT sql FROM sqlite_master WHERE name = ?", [name]).fetchone()
    return Declared(
        types={column[1]: column[2].upper() for column in columns},
        required={column[1] for column in columns if column[3] or column[5]},
        key=[column[1] for column in columns if column[5]],
        unique={parts[0][2] for parts in unique if len(parts) == 1},
        links={link[3]: (link[2], link[4]) for link in links if link[0] not in compound},
        options={
            spelt[column.casefold()]: [v.replace("''", "'") for v in re.findall(_QUOTED, values)]
            for column, values, *_ in _OPTIONS.findall(sql or "")
            if column.casefold() in spelt
        },
    )
