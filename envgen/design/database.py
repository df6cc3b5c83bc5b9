"""A user's tables, as the entities and the world of a design."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from envgen.blueprint.parse import parse
from envgen.data.entities import Classes
from envgen.data.loading import load_world
from envgen.data.schema import Derived, derive
from envgen.data.sheet import Sheet
from envgen.data.sources import opened
from envgen.design.draft import RESERVED, Draft
from envgen.design.finding import Finding
from envgen.design.privacy import Screen
from envgen.design.selection import chosen
from envgen.engine.program import Program
from envgen.engine.state import World
from envgen.errors import EnvgenError
from envgen.plural import counted

MOST_TABLES = 40
MOST_COLUMNS = 1000


@dataclass(frozen=True, eq=False)
class Database:
    path: Path
    read_as: Collection[str]
    classes: Classes
    shown: int  # how many rows of each table the user lets a model see
    notes: list[str]

    @property
    def users(self) -> list[str]:
        """The entities that can be the user's: those that have rows."""
        return [entity.name for entity in self.classes.entities if entity.sheet.lines]

    def alone(self) -> Program:
        """The entities, in a service that does nothing."""
        signs = [c.kind.currency for entity in self.classes.entities for c in entity.columns]
        service = (
            f'"""The tables alone."""\nSERVICE = Service(name="tables", now=datetime(2000, 1, 1), '
            f'user={self.users[0]}, currency="{max(signs, default="")}")'
        )
        source = self.draft().with_code(service).text(imports=True)
        return Program(parse(source, f"the entities of {self.path}"))

    def fill(self, program: Program) -> World:
        return load_world(program, self.path, 0, self.read_as)

    def draft(self, user: str = "") -> Draft:
        return Draft().with_code(self.classes.source(user))

    def outline(self) -> str:
        """What a model is told of the rows."""
        lines = []
        for entity, fields in self.classes.fields.items():
            facts = [
                f"{n}: {c.kind.summary}"
                for n, c in fields.items()
                if c.kind.summary and not c.target
            ]
            facts += sorted(
                {f"amounts in {c.kind.currency}" for c in entity.columns if c.kind.currency}
            )
            count = counted(len(entity.sheet.lines), "row")
            lines.append("; ".join([f"- {entity.name}: {count}", *facts]))
            lines += [f"  {row}" for row in self._sample(entity)]
        return "\n".join(lines)

    def _sample(self, entity: Derived) -> Iterator[str]:
        lines, names = entity.sheet.lines, [column.name for column in entity.columns]
        count = min(self.shown, len(lines))
        for line in (lines[at * len(lines) // count] for at in range(count)):
            cells = {name: line.cells.get(name) for name in filter(None, [entity.key, *names])}
            yield json.dumps(cells, ensure_ascii=False, default=str)[:2000]

    @cached_property
    def screen(self) -> Screen:
        return Screen(entity.sheet for entity in self.classes.entities)

    def misfit(self, error: EnvgenError, source: str) -> Finding:
        """For a draft whose entities cannot hold the rows."""
        # The file's own names for its tables and columns are no secret, though its path may be.
        names = " ".join(name for e in self.classes.entities for name in [e.stem, *e.sheet.names()])
        said = self.screen(str(error).replace(str(self.path), "the data"), f"{source}\n{names}")
        return Finding(
            "error",
            "",
            f"The user's rows do not load: {said} Change the blueprint to fit them.",
        )

    def departures(self, program: Program) -> Iterator[Finding]:
        """Where a draft would lose some of the user's data."""
        for entity, fields in self.classes.fields.items():
            shape = program.blueprint.entities.get(entity.name)
            if shape is None:
                yield Finding("error", entity.name, "This is one of the user's tables. Keep it.")
            elif lost := [name for name in fields if name not in shape.fields]:
                message = f"Keep these fields, which are the user's columns: {', '.join(lost)}."
                yield Finding("error", entity.name, message)


def read_database(
    path: Path, only: Sequence[str], read_as: Collection[str], shown: int
) -> Database:
    """Raises whatever loading its rows would, so that it is known before a token is spent."""
    sheets, notes = _sheets(path, only)
    notes += [note for sheet in sheets.values() for note in sheet.notes]
    entities = derive(sheets, RESERVED, notes.append)
    if (columns := sum(len(entity.columns) for entity in entities)) > MOST_COLUMNS:
        raise EnvgenError(
            f"{path} has {columns:,} columns, and one service holds at most {MOST_COLUMNS:,}. Pick "
            "some tables with --only."
        )
    database = Database(path, read_as, Classes(entities), shown, notes)
    if not database.users:
        raise EnvgenError(f"{path} has no rows, and tasks need users.")
    database.fill(database.alone())
    return database


def _sheets(path: Path, only: Sequence[str]) -> tuple[dict[str, Sheet], list[str]]:
    with opened(path) as sources:
        names = [name for name, s in sources.items() if s.stem and (only or not s.view)]
        notes = []
        if others := [name for name in sources if name not in names]:
            what = "no CSV, JSON, JSON Lines or xlsx files" if path.is_dir() else "views or indexes"
            notes.append(f"Left out, as {what}: {_some(others)}.")
        names = chosen(names, only, lambda name: [name, sources[name].stem], "table")
        if not names:
            raise EnvgenError("\n".join([f"{path} has no tables.", *notes]))
        if len(names) > MOST_TABLES:
            raise EnvgenError(
                f"{path} has {len(names):,} tables, and one service holds at most {MOST_TABLES}. "
                f"Pick some with --only 'PATTERN', which can be repeated: {_some(names, 200)}."
            )
        return {sources[name].stem: sources[name].read(None) for name in names}, notes


def _some(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")
