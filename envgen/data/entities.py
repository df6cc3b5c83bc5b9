"""Derived entities as a blueprint's classes."""

import json
import re
from collections import Counter

import inflection
import networkx as nx

from envgen.data.kinds import Kind
from envgen.data.schema import Column, Derived, field_name
from envgen.data.sheet import plain

_KEPT_FREE = ("id", "valid", "mentions", "introductions")


class Classes:
    """The source of the entities' classes, and the name that each column has in them."""

    def __init__(self, entities: list[Derived]) -> None:
        self.entities = entities
        self.fields = {entity: _field_names(entity) for entity in entities}

    def source(self, user: str = "") -> str:
        """Given the `user`, each entity whose references lead there is owned through them."""
        records: dict[str, str] = {}
        owners = self._owners(user)
        classes = [self._entity(e, owners.get(e.name, ""), records) for e in self.entities]
        return "\n\n\n".join([*records.values(), *classes])

    def _entity(self, entity: Derived, owner: str, records: dict[str, str]) -> str:
        owned = f", owner={_quoted(owner)}" if owner else ""
        lines = [f"class {entity.name}(Entity, id={_quoted(_pattern(entity))}{owned}):"]
        own = plain(entity.name)
        if plain(entity.stem) not in (own, own + "s", own + "es", own.removesuffix("y") + "ies"):
            lines += [f"    {_quoted(entity.stem)}", ""]
        names = self.fields[entity]
        for name, column in names.items():
            lines.append(self._field(entity.name, name, column, records))
        taken = [*names, *_KEPT_FREE]
        for other in self.entities:
            links = [name for name, c in self.fields[other].items() if c.target is entity]
            for via in links:
                plural = inflection.pluralize(inflection.underscore(other.name))
                alone = len(links) == 1 and other is not entity
                taken.append(field_name(plural if alone else f"{plural}_by_{via}", taken))
                lines.append(f"    {taken[-1]}: list[{other.name}] = back({_quoted(via)})")
        return "\n".join(lines if lines[1:] else [*lines, "    pass"])

    def _field(self, owner: str, name: str, column: Column, records: dict[str, str]) -> str:
        if column.target:
            written = column.target.name
        elif column.options:
            written = f"Literal[{', '.join(map(_quoted, column.options))}]"
        else:
            written = self._type(owner + inflection.camelize(name), column.kind, records)
        settings = ["unique=True"] if column.unique else []
        if plain(column.name) not in (plain(name), plain(name) + "id" if column.target else ""):
            settings.append(f"description={_quoted(column.name)}")
        if column.kind.optional:
            written, settings = f"{written} | None", ["default=None", *settings]
        if settings == ["default=None"]:
            return f"    {name}: {written} = None"
        return f"    {name}: {written}" + (f" = field({', '.join(settings)})" if settings else "")

    def _type(self, name: str, kind: Kind, records: dict[str, str]) -> str:
        if kind.item:
            item = self._type(name, kind.item, records) + (" | None" if kind.item.optional else "")
            return f"list[{item}]" if kind.name == "list" else f"dict[str, {item}]"
        if kind.name != "record":
            return kind.name
        while name in records or name in [entity.name for entity in self.entities]:
            name += "Part"
        records[name], lines, taken = "", [f"class {name}(Record):"], list(_KEPT_FREE[1:])
        for key, inner in kind.fields.items():
            taken.append(field_name(key, taken))
            lines.append(self._field(name, taken[-1], Column(key, inner), records))
        records[name] = "\n".join(lines)
        return name

    def _owners(self, user: str) -> dict[str, str]:
        """The shortest path of required references from each entity to the user."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_node(user)
        for entity in self.entities:
            for name, column in reversed(self.fields[entity].items()):
                if column.target and not column.kind.optional:
                    graph.add_edge(entity.name, column.target.name, via=name)
        return {
            name: ".".join(graph.edges[step]["via"] for step in nx.utils.pairwise(path))
            for name, path in nx.shortest_path(graph, target=user).items()
        }


def _field_names(entity: Derived) -> dict[str, Column]:
    named: dict[str, Column] = {}
    taken = list(_KEPT_FREE)
    for column in entity.columns:
        name = field_name(column.name, taken, column.target is not None)
        others = [plain(other.name) for other in entity.columns if other is not column]
        # A reference is matched with both `name` and `name_id`, so neither may be another column.
        if column.target and {plain(name), plain(name) + "id"} & set(others):
            name = field_name(f"{name}_ref", taken)
        named[name] = column
        taken += [name, f"{name}_id"] if column.target else [name]
    return named


def _pattern(entity: Derived) -> str:
    """For the ids of new rows: shaped as the others are, with none of their letters or digits."""
    digits = len(str(len(entity.sheet.lines))) + 3
    ids = (entity.texts(entity.key) if entity.key else None) or set()
    if all(map(str.isdigit, ids)):
        return "9" + "#" * min(max(digits, *map(len, ids), 4), 17)
    shapes = Counter(re.sub(r"[^\d_-]", "?", id[:40]) for id in sorted(ids))
    shape = re.sub(r"\d", "#", shapes.most_common(1)[0][0])
    return shape + "#" * max(0, digits - len(re.findall("[#?]", shape)))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
