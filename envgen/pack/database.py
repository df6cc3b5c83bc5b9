"""`world.sqlite`: one table for each entity, with the wire names as columns.

Rows are in order of creation. `Money` is a number and `Decimal` is text, so both come back exact;
dates and times are ISO text; lists, dicts and records are JSON, with decimals as text.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from envgen.engine.program import Program
from envgen.engine.state import World
from envgen.errors import EnvgenError
from envgen.runtime.shapes import Field
from envgen.runtime.values import Row, Table
from envgen.runtime.wire import exact


def _models(program: Program) -> dict[Table, Any]:
    import sqlalchemy as sql
    import sqlmodel
    from sqlalchemy.orm import registry

    class Base(sqlmodel.SQLModel, registry=registry()):
        """Keeps one world's tables apart from any other's."""

    def column(field: Field) -> Any:
        type, links = field.type.bare, []
        kinds: dict[str, Any] = {
            "int": sql.Integer,
            "bool": sql.Boolean,
            "Money": sql.Numeric(15, 2, asdecimal=False),
        }
        kind = kinds.get(type.kind, sql.Text)
        if type.kind in ("list", "dict", "record"):
            kind = sql.JSON(none_as_null=True)
        elif type.kind == "Literal" and not any(isinstance(value, str) for value in type.values):
            kind = sql.Integer
        elif type.kind == "entity":
            target = f"{program.tables[type.name].shape.table}.id"
            links.append(sql.ForeignKey(target, deferrable=True, initially="DEFERRED"))
        return sql.Column(
            field.wire, kind, *links, nullable=type is not field.type, unique=field.unique
        )

    models = {}
    for table in program.entities.values():
        # Attributes are numbered because a field may have any name, SQLModel's own included.
        columns = [sql.Column("id", sql.Text, primary_key=True), *map(column, table.fields)]
        body: dict[str, Any] = {
            f"c{at}": sqlmodel.Field(sa_column=c) for at, c in enumerate(columns)
        }
        body["__annotations__"] = dict.fromkeys(body, Any)
        models[table] = type(Base)(
            table.name, (Base,), body | {"__tablename__": table.shape.table}, table=True
        )  # type: ignore[misc]
    return models


def write_world(world: World, path: Path) -> None:
    import sqlalchemy as sql
    import sqlmodel

    engine = sqlmodel.create_engine(sql.URL.create("sqlite", database=str(path)))
    try:
        with engine.begin() as connection:
            for table, model in _models(world.program).items():
                stored = model.__table__
                stored.create(connection)
                names = ["id", *(field.wire for field in table.fields)]
                if rows := world.rows[table].values():
                    values = [
                        dict(zip(names, [row.id, *exact(row.base)], strict=True)) for row in rows
                    ]
                    connection.execute(stored.insert(), values)
                for field in table.fields:
                    if field.type.bare.kind == "entity" and not field.unique:
                        sql.Index(f"{stored.name}:{field.wire}", stored.c[field.wire]).create(
                            connection
                        )
    except sql.exc.OperationalError as error:
        raise OSError(str(error.orig)) from error
    finally:
        engine.dispose()


def read_world(program: Program, seed: int, path: Path) -> World:
    world, cells = World(program, seed), []

    def find(table: Table, id: str) -> Row:
        if id not in world.rows[table]:
            raise ValueError(f"there is no {table.name} {id}")
        return world.rows[table][id]

    try:
        with closing(
            sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)
        ) as db:
            for table in program.entities.values():
                name = table.shape.table
                columns = ", ".join(
                    f'"{name}"."{c}"' for c in ["id", *(f.wire for f in table.fields)]
                )
                for id, *values in db.execute(f'SELECT {columns} FROM "{name}" ORDER BY _rowid_'):
                    cells.append((world.add(table, id, ()), values))
        for row, values in cells:
            columns_ = zip(row.table.fields, row.table.codecs, values, strict=True)
            row.base = tuple(
                codec.load(_from_sql(f, codec.compound, v), find) for f, codec, v in columns_
            )
    except (sqlite3.Error, ValueError, TypeError, RecursionError) as error:
        raise EnvgenError(
            f"{path} does not fit its blueprint: {error}. Generate the pack again."
        ) from None
    return world


def _from_sql(field: Field, compound: bool, value: Any) -> Any:
    if value is None:
        return None
    type = field.type.bare
    if type.kind == "Literal" and value not in type.values:  # a number in a column of text
        return next(
            (
                option
                for option in type.values
                if not isinstance(option, str) and str(int(option)) == value
            ),
            value,
        )
    return json.loads(value) if compound else bool(value) if type.kind == "bool" else value
