"""Rows written one at a time to a `train` and a `test` file, in JSON Lines or Parquet."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from envgen.errors import EnvgenError

Row = dict[str, Any]
Type = str | list["Type"] | Mapping[str, "Type"]
"""An Arrow type's name, a list of one type, or a struct.

"json" is for whatever differs in shape between rows. As a struct, Arrow would merge the shapes and
fill each with the others' keys, which the model then reads as parameters that are null.
"""

ROW_GROUP = 500


def open_table(
    path: Path, columns: Mapping[str, Type]
) -> AbstractContextManager[Callable[[Row], object]]:
    return _parquet(path, columns) if path.suffix == ".parquet" else _lines(path)


def features(columns: Mapping[str, Type]) -> list[dict[str, Any]]:
    """The columns as a dataset card declares them, which spares `datasets` from guessing."""
    return [{"name": name, **_feature(kind)} for name, kind in columns.items()]


def _feature(kind: Type) -> dict[str, Any]:
    if isinstance(kind, list):
        [inner] = _feature(kind[0]).values()
        return {"list": inner}
    return {"dtype": kind} if isinstance(kind, str) else {"struct": features(kind)}


@contextmanager
def _lines(path: Path) -> Iterator[Callable[[Row], object]]:
    # ASCII, because readers that split lines also do so at U+2028 and the like.
    with path.open("w", encoding="ascii", newline="\n") as file:
        yield lambda row: file.write(json.dumps(row, separators=(",", ":")) + "\n")


@contextmanager
def _parquet(path: Path, columns: Mapping[str, Type]) -> Iterator[Callable[[Row], object]]:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise EnvgenError('Parquet needs pyarrow. Run: pip install "pyarrow>=19"') from None

    def arrow(kind: Type, json_type: Any) -> Any:
        if isinstance(kind, str):
            return json_type if kind == "json" else pa.type_for_alias(kind)
        if isinstance(kind, list):
            return pa.list_(arrow(kind[0], json_type))
        return pa.struct({name: arrow(inner, json_type) for name, inner in kind.items()})

    plain, schema = (pa.schema(arrow(columns, text)) for text in (pa.string(), pa.json_()))
    rows: list[Row] = []

    def flush() -> None:
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, plain).cast(schema))
            rows.clear()

    def write(row: Row) -> None:
        rows.append(_encoded(row, columns))
        if len(rows) == ROW_GROUP:
            flush()

    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        yield write
        flush()


def _encoded(value: Any, kind: Type) -> Any:
    if isinstance(kind, str):
        return json.dumps(value, ensure_ascii=False) if kind == "json" else value
    if isinstance(kind, list):
        return [_encoded(item, kind[0]) for item in value]
    return {name: _encoded(value[name], inner) for name, inner in kind.items()}
