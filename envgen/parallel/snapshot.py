"""An environment as plain data, for a machine that has none of this one's files."""

import sys
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Protocol, Self

from envgen import __version__
from envgen.blueprint.parse import parse
from envgen.engine.program import Program
from envgen.engine.state import World
from envgen.episode.environment import Environment
from envgen.errors import EnvgenError
from envgen.runtime.values import Row, Table
from envgen.runtime.wire import exact


class Shared(Protocol):
    """What workers share. Another machine makes its own from the environment."""

    environment: Environment

    def __init__(self, environment: Environment) -> None: ...


def _versions() -> str:
    """What must be the same for two machines to make the same tasks."""
    python = ".".join(map(str, sys.version_info[:2]))
    libraries = f"Babel {version('babel')}, Faker {version('faker')}"
    return f"envgen {__version__}, {libraries} and Python {python}"


@dataclass(frozen=True)
class Snapshot:
    versions: str
    source: str
    seed: int
    size: int
    fingerprint: str
    rows: list[tuple[str, str, int, list[Any]]]  # entity, id, place in order of creation, values
    articles: int

    @classmethod
    def of(cls, environment: Environment) -> Self:
        world, source = environment.world, environment.program.blueprint.source
        rows = [
            (table.name, row.id, row.seq, exact(row.base))
            for table, members in world.rows.items()
            for row in members.values()
        ]
        fingerprint, articles = environment.fingerprint, environment.handbook.size
        return cls(_versions(), source, world.seed, world.size, fingerprint, rows, articles)

    def opened(self) -> Environment:
        if self.versions != _versions():
            raise EnvgenError(
                f"A node of the cluster has {_versions()}, and this machine has {self.versions}. "
                "Install the same on every node."
            )
        program = Program(parse(self.source, "blueprint.py"))
        world = World(program, self.seed)

        def find(table: Table, id: str) -> Row:
            return world.rows[table][id]

        rows = [world.add(program.entities[entity], id, ()) for entity, id, _, _ in self.rows]
        for row, (_, _, seq, values) in zip(rows, self.rows, strict=True):
            pairs = zip(row.table.codecs, values, strict=True)
            row.seq, row.base = seq, tuple(codec.load(value, find) for codec, value in pairs)
        world.size = self.size
        environment = Environment(world, articles=self.articles)
        environment.fingerprint = self.fingerprint
        return environment
