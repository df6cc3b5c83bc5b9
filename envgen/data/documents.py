"""Rows in JSON and JSON Lines files."""

import json
from decimal import Decimal
from typing import Any

from envgen.data.sheet import Sheet, id_spellings, plain
from envgen.errors import EnvgenError
from envgen.runtime.values import Table

_MAX_CONTAINERS = 10_000_000  # each takes 3 bytes to write, and over 60 to hold


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'an object has the key "{key[:80]}" twice')
        found[key] = value
    return found


_DECODER = json.JSONDecoder(
    parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=_object, strict=False
)


def decode(text: str) -> Any:
    """JSON with exact decimals. Raises ValueError."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ArithmeticError:
        raise ValueError("a number is too large") from None


def read_json(name: str, text: str, table: Table | None) -> Sheet:
    """Takes a list of objects, objects by their ids, or one object a line."""
    if text.count("{") + text.count("[") > _MAX_CONTAINERS:
        raise EnvgenError(
            f"{name} has more objects and lists than the limit of {_MAX_CONTAINERS:,}."
        )
    sheet, rows = Sheet(name), []
    try:
        if text.strip():
            rows = _records(decode(text), table)
    except ValueError as error:
        if not (isinstance(error, json.JSONDecodeError) and error.msg == "Extra data"):
            raise _invalid(name, error) from None
        for number, line in enumerate(text.split("\n"), 1):
            try:
                rows += [(f"line {number}", decode(line))] if line.strip() else []
            except ValueError as inner:
                raise _invalid(name, inner, number) from None
    if not text.strip():
        rows_of = f"{table.name} rows" if table else "rows"
        raise EnvgenError(f"{name} is empty. If there are no {rows_of}, write [] in it.")
    for place, row in rows:
        if not isinstance(row, dict):
            raise EnvgenError(
                f'{name}, {place}: this is not an object. Write each row as {{"id": ..., ...}}.'
            )
        sheet.add(place, row)
    return sheet


def _records(document: Any, table: Table | None) -> list[tuple[str, Any]]:
    def has_id(row: dict[str, Any]) -> bool:
        return any(plain(key) in (id_spellings(table) if table else ["id"]) for key in row)

    if isinstance(document, dict) and not has_id(document):
        lists = [value for value in document.values() if isinstance(value, list)]
        if all(isinstance(row, dict) for row in document.values()):
            return [
                (f'record "{id[:80]}"', row if has_id(row) else row | {"id": id})
                for id, row in document.items()
            ]
        if len(lists) == 1:  # an export's wrapper, such as {"count": 2, "data": [...]}
            document = lists[0]
    rows = document if isinstance(document, list) else [document]
    return [(f"record {number}", row) for number, row in enumerate(rows, 1)]


def _invalid(name: str, error: ValueError, line: int = 0) -> EnvgenError:
    if not isinstance(error, json.JSONDecodeError):
        return EnvgenError(f"{name}{f', line {line}' * bool(line)}: {error}. Correct it.")
    return EnvgenError(
        f"{name}, line {line or error.lineno}, column {error.colno}: this is not JSON "
        f"({error.msg}). JSON has no comments, no single quotes and no comma after a last item."
    )
