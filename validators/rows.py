"""A task's changes, made in the service's database or looked for there."""

import json
import re
import sqlite3
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from validators.contents import Contents, Json, quoted, read_only
from validators.findings import brief

Rows = dict[tuple[str, str], Json | None]  # by entity and id; None for a row that is gone


class Database:
    """The service's database, with the pack's world beside it as `seed`."""

    def __init__(self, pack: Contents, path: Path) -> None:
        self.pack = pack
        self.db = sqlite3.connect(path.resolve().as_uri(), uri=True, timeout=30)
        self.db.row_factory = sqlite3.Row
        self.db.execute("ATTACH ? AS seed", [read_only(pack.folder / "world.sqlite")])

    def close(self) -> None:
        self.db.close()

    def _table(self, entity: str) -> str:
        return quoted(self.pack.entities[entity]["table"])

    def apply(self, changes: list[Json]) -> Rows:
        """Gives the rows as it leaves them."""
        with self.db:
            for change in changes:
                table, names = self._table(change["entity"]), [*map(quoted, change["fields"])]
                values = [*map(_cell, change["fields"].values()), change["id"]]
                statement = {
                    "create": f"INSERT INTO main.{table} ({', '.join([*names, 'id'])}) "
                    f"VALUES ({', '.join('?' * len(values))})",
                    "update": f"UPDATE main.{table} SET {', '.join(f'{n} = ?' for n in names)} "
                    "WHERE id = ?",
                    "delete": f"DELETE FROM main.{table} WHERE id = ?",
                }
                self.db.execute(statement[change["op"]], values)
        keys = [(change["entity"], change["id"]) for change in changes]
        return {key: self._row("main", *key) for key in keys}

    def changed(self) -> Rows:
        """The rows that differ from the world's, and any that have only moved.

        Rows are paired by their place in the table, which needs no sorting.
        """
        found: Rows = {}
        for entity, shape in self.pack.entities.items():
            table, columns = self._table(entity), ["id", *(f["wire"] for f in shape["fields"])]
            differs = " OR ".join(f"a.{name} IS NOT b.{name}" for name in map(quoted, columns))
            paired = f"{table} b ON a._rowid_ = b._rowid_ WHERE"
            query = f"SELECT a.id FROM seed.{table} a LEFT JOIN main.{paired} a.id IS NOT b.id"
            found |= {(entity, row["id"]): None for row in self.db.execute(query)}
            query = f"SELECT a.* FROM main.{table} a LEFT JOIN seed.{paired} {differs}"
            found |= {(entity, row["id"]): dict(row) for row in self.db.execute(query)}
        return found

    def _row(self, schema: str, entity: str, id: str) -> Json | None:
        query = f"SELECT * FROM {schema}.{self._table(entity)} WHERE id = ?"
        row = self.db.execute(query, [id]).fetchone()
        return None if row is None else dict(row)

    def differences(self, start: Rows, changes: list[Json]) -> Iterator[str]:
        """How the database differs from `start` with `changes` made to it."""
        end, wanted = self.changed(), {(c["entity"], c["id"]): c for c in changes}
        for key in dict.fromkeys([*wanted, *start, *end]):
            old, new = (r[key] if key in r else self._row("seed", *key) for r in (start, end))
            change, row = wanted.get(key, {"op": None, "fields": {}}), " ".join(key)
            stays = change["op"] == "create" or (old is not None and change["op"] != "delete")
            if stays != (new is not None):
                yield f"{row} is {'missing' if stays else 'there, and should not be'}."
                continue
            for field in self.pack.entities[key[0]]["fields"] if new is not None else ():
                name, found = field["wire"], (new or {})[field["wire"]]
                if name in change["fields"]:
                    if not _same(found, value := change["fields"][name], field["type"]):
                        yield f"{row} has {name}={brief(found)}, not {brief(value)}."
                # A task leaves out what is not graded: notes, and changes of spelling or order.
                elif old and _gist(old[name], field) != _gist(found, field):
                    yield f"{row} has {name}={brief(found)}, which the task does not expect."


def _cell(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, list | dict) else value


def _same(cell: Any, value: Any, type: str) -> bool:
    if cell is None or value is None:
        return cell is value
    if isinstance(value, list | dict):
        return bool(isinstance(cell, str) and json.loads(cell) == value)
    if type.startswith(("Money", "Decimal")):
        try:
            return Decimal(str(cell)) == Decimal(str(value))
        except InvalidOperation:
            return False
    return str(cell) == str(int(value) if isinstance(value, bool) else value)


def _gist(cell: Any, field: Json) -> Any:
    """What is left of a value once everything that grading might forgive is taken out."""
    type = field["type"].removesuffix(" | None")
    if re.search(r"\bNote\b", type) and not type.startswith("Literal"):
        return None
    if type == "Decimal" and cell is not None:
        return Decimal(cell)
    if type == "str":
        return re.findall(r"\d" if field["match"] == "digits" else r"\w", (cell or "").casefold())
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        return sorted(re.findall(r"\w+", cell.casefold()))
    return cell
