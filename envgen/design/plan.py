"""What the model plans before it writes code, and what makes a plan unfit to build on."""

import keyword
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import networkx as nx
from pydantic import BaseModel

from envgen.errors import suggest

_PLAIN_TYPES = ["str", "int", "bool", "Decimal", "Money", "date", "datetime", "Note", "None"]
_CONTAINERS = ["list", "dict"]


@dataclass(frozen=True)
class Size:
    """The least that a design must have."""

    entities: int
    tools: int
    rules: int
    requests: int


class Domain(BaseModel):
    name: str
    description: str


class Theme(BaseModel):
    services: list[Domain]

    def faults(self, count: int) -> Iterator[str]:
        if len(self.services) < count:
            yield f"There are {len(self.services)} services, and there must be {count}."
        for service in self.services:
            yield from _service_name(service.name)
        yield from _repeats(service.name for service in self.services)
        yield from _repeats(service.description.casefold() for service in self.services)


class PlannedEntity(BaseModel):
    name: str
    owner: str = ""
    fields: list[str]

    def types(self) -> dict[str, str]:
        parts = (field.partition(":") for field in self.fields)
        return {name.strip(): kind.partition("=")[0].strip() for name, _, kind in parts}


class Setting(BaseModel):
    # All of an ontology that is left to a model where the entities are a user's tables.
    name: str
    summary: str
    user: str
    signed_in: bool = False

    def faults_among(self, users: list[str]) -> Iterator[str]:
        yield from _service_name(self.name)
        if self.user not in users:
            yield f'The user "{self.user}" is not an entity with rows. {suggest(self.user, users)}'

    def outline(self) -> str:
        signed_in = "signed in" if self.signed_in else "not signed in"
        return f"{self.name}: {self.summary} The user is {self.user}, {signed_in}."


class Ontology(Setting):
    entities: list[PlannedEntity]

    def faults(self, size: Size) -> Iterator[str]:
        types = {entity.name: entity.types() for entity in self.entities}
        yield from _service_name(self.name)
        yield from _names(entity.name for entity in self.entities)
        yield from _enough("entities", len(types), size.entities)
        if self.user not in types:
            yield f'The user "{self.user}" is not an entity. {suggest(self.user, types)}'
            return
        links: nx.Graph[str] = nx.empty_graph(types)
        for entity in self.entities:
            for field, kind in types[entity.name].items():
                if not kind:
                    yield f'{entity.name}.{field} has no type. Write it as "name: type".'
                for word in re.findall(r"\w+", re.sub(r"Literal\[.*?\]", "", kind)):
                    if word in types:
                        links.add_edge(entity.name, word)
                    elif word not in _PLAIN_TYPES + _CONTAINERS:
                        hint = suggest(word, [*_PLAIN_TYPES, *types])
                        yield f'{entity.name}.{field}: "{word}" is not a type. {hint}'
            reached = entity.name
            for step in entity.owner.split("."):
                reached = types.get(reached, {}).get(step, "")
            if entity.owner and reached != self.user:
                yield (
                    f'The owner path "{entity.owner}" of {entity.name} does not lead to '
                    f"{self.user} through required references."
                )
        for name in sorted(types.keys() - nx.node_connected_component(links, self.user)):
            yield f"No chain of references links {name} with {self.user}."

    def outline(self) -> str:
        lines = [super().outline()]
        for entity in self.entities:
            owner = f" (owner: {entity.owner})" if entity.owner else ""
            lines.append(f"- {entity.name}{owner}: {'; '.join(entity.fields)}")
        return "\n".join(lines)


class PlannedTool(BaseModel):
    name: str
    does: str
    writes: bool
    needs: list[str] = []
    after: list[str] = []
    rules: list[str] = []


class PlannedRule(BaseModel):
    name: str
    text: str
    enforced: bool = False
    checked: bool = True  # or else it states a duty, a formula or what verifies a caller


class PlannedRequest(BaseModel):
    name: str
    wants: str
    tools: list[str] = []


class ServicePlan(BaseModel):
    tools: list[PlannedTool]
    rules: list[PlannedRule]
    requests: list[PlannedRequest]

    def faults(self, size: Size, given_tools: Iterable[str]) -> Iterator[str]:
        tools = [tool.name for tool in self.tools]
        rules = [rule.name for rule in self.rules]
        yield from _names([*tools, *rules, *(request.name for request in self.requests)])
        yield from _enough("tools", len(tools), size.tools)
        to_check = [rule.name for rule in self.rules if rule.checked]
        yield from _enough("rules", len(to_check), size.rules)
        yield from _enough("requests", len(self.requests), size.requests)
        yield from (
            f"The API's tool {name} is missing." for name in given_tools if name not in tools
        )
        for tool in self.tools:
            yield from _known(tool.name, tool.needs + tool.after, tools, "tool")
            yield from _known(tool.name, tool.rules, rules, "rule")
        for request in self.requests:
            yield from _known(request.name, request.tools, tools, "tool")
        checked = {rule for tool in self.tools for rule in tool.rules}
        yield from (f"No tool checks the rule {rule}." for rule in to_check if rule not in checked)

    def outline(self) -> str:
        lines = ["Tools:"]
        for tool in self.tools:
            links = {"ids from": tool.needs, "affected by": tool.after, "checks": tool.rules}
            notes = "".join(f"; {how} {', '.join(names)}" for how, names in links.items() if names)
            lines.append(f"- {tool.name}: {tool.does.rstrip('.')}{notes}")
        lines.append("Rules:")
        for rule in self.rules:
            how = " (enforced)" if rule.enforced else "" if rule.checked else " (no tool checks it)"
            lines.append(f"- {rule.name}{how}: {rule.text}")
        return "\n".join([*lines, "Requests:", self.wishes()])

    def wishes(self) -> str:
        return "\n".join(f"- {r.name}: {r.wants} ({', '.join(r.tools)})" for r in self.requests)


def _service_name(name: str) -> Iterator[str]:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        yield f'The name "{name}" must be snake_case, of at most 40 characters.'


def _names(names: Iterable[str]) -> Iterator[str]:
    listed = list(names)
    for name in listed:
        if not name.isidentifier() or keyword.iskeyword(name):
            yield f'"{name}" cannot be a name in Python.'
    yield from _repeats(listed)


def _repeats(names: Iterable[str]) -> Iterator[str]:
    return (f'"{name}" is used more than once.' for name, n in Counter(names).items() if n > 1)


def _enough(what: str, count: int, least: int) -> Iterator[str]:
    if count < least:
        yield f"There are {count} {what}, and there must be at least {least}."


def _known(user: str, names: list[str], known: list[str], what: str) -> Iterator[str]:
    for name in names:
        if name not in known:
            yield f'{user} names "{name}", which is not a {what}. {suggest(name, known)}'
