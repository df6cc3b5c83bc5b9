"""A pack's files, read without envgen."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

REPORT = "submit_report"
Json = dict[str, Any]


def quoted(name: str) -> str:
    """A name as SQL."""
    return '"' + name.replace('"', '""') + '"'


def read_only(path: Path) -> str:
    return f"{path.resolve().as_uri()}?mode=ro&immutable=1"


def strings(value: Any) -> Iterator[str]:
    """All the text in a JSON value, keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from strings(item)


class Contents:
    """Use it once the files are known to fit their schemas."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tools: dict[str, Json] = {
            tool["function"]["name"]: tool["function"] for tool in self._json("tools.json")
        }
        ontology = self._json("ontology.json")
        self.user: str = ontology["user"]
        self.entities: dict[str, Json] = {entity["name"]: entity for entity in ontology["entities"]}
        self.nodes: dict[str, Json] = {n["name"]: n for n in self._json("graph.json")["tools"]}

    def _json(self, name: str) -> Any:
        return json.loads((self.folder / name).read_bytes())

    def tasks(self) -> Iterator[Json]:
        with (self.folder / "tasks.jsonl").open("rb") as file:
            yield from map(json.loads, file)

    def world(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(read_only(self.folder / "world.sqlite"), uri=True))

    @cached_property
    def ids(self) -> dict[str, list[str]]:
        """The ids of each entity's rows."""
        with self.world() as db:
            return {
                name: [id for (id,) in db.execute(f"SELECT id FROM {quoted(entity['table'])}")]
                for name, entity in self.entities.items()
            }

    @cached_property
    def entity_of(self) -> dict[str, str]:
        return {id: name for name, ids in self.ids.items() for id in ids}

    @cached_property
    def rules(self) -> list[str]:
        declined = self.tools[REPORT]["parameters"]["properties"]["declined"]
        return list(declined["items"].get("enum", ()))
