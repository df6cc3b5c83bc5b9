"""From a brief to a whole first draft, in five requests, or four where the world is given.

A language that envgen does not come with takes one more.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

from envgen.design import prompt
from envgen.design.brief import Brief
from envgen.design.draft import Draft
from envgen.design.phrases import phrase_faults, phrases_wanted
from envgen.design.plan import Domain, Ontology, ServicePlan, Setting, Theme
from envgen.design.workspace import Workspace
from envgen.llm.client import Client
from envgen.llm.structured import Shape

ROLE = "designer"
# Room for a reasoning model's thoughts as well as its reply.
PLAN_TOKENS = 16_000
CODE_TOKENS = 32_000


async def expand(client: Client, theme: str, count: int) -> list[Domain]:
    values = {"theme": theme, "count": count}
    reply = await _planned(client, "theme", Theme, lambda new: new.faults(count), values)
    return reply.services[:count]


async def first_draft(
    client: Client, brief: Brief, space: Workspace, tell: Callable[[str], None]
) -> tuple[ServicePlan, Draft]:
    size, description = brief.size, brief.description
    tell("planning the data")
    api = brief.api_text() + brief.tables_text()
    asked = {"description": description, "api": api, **asdict(size)}
    data, draft = await _data(client, brief, space, asked)

    given = [tool.function for tool in brief.api.tools] if brief.api else []
    known = {"description": description, "ontology": data}
    tell("planning tools and rules")
    asked |= known
    plan = await _planned(client, "plan", ServicePlan, lambda new: new.faults(size, given), asked)
    space.save("2-plan.json", plan.model_dump_json(indent=1))

    tell("writing the code")
    api = brief.api_text(for_code=True) + brief.tables_text(for_code=True)
    typing = prompt.PROMPTS.fill("library") if brief.library else ""
    draft = await write(
        client,
        "code",
        draft,
        lambda new: _lacking(new, "entity", "service", "rule", "tool"),
        {"api": api + typing, "plan": plan.outline(), **known},
    )
    space.best = space.save("3-code.py", draft.text(imports=True))

    values = {"requests": plan.wishes(), "tables": brief.tables_text() + typing}
    if not brief.database:
        tell("writing the world")
        # The world needs to know what the rules test, and nothing of the tools that only read.
        readers = {tool.name for tool in plan.tools if not tool.writes}
        writers = Draft({name: d for name, d in draft.definitions.items() if name not in readers})
        values["blueprint"] = writers.text().strip()
        draft = await write(client, "world", draft, lambda new: _lacking(new, "world"), values)
        space.best = space.save("4-world.py", draft.text(imports=True))

    tell("writing requests and mentions")
    values["blueprint"] = draft.text().strip()
    draft = await write(
        client, "requests", draft, lambda new: _lacking(new, "request"), values, problems=True
    )
    if wanted := phrases_wanted(draft):
        tell(f"writing the phrases in {wanted['language']}")
        draft = await write(client, "phrases", draft, phrase_faults, wanted)
    return plan, draft


async def _data(
    client: Client, brief: Brief, space: Workspace, asked: dict[str, object]
) -> tuple[str, Draft]:
    """The service's data as later prompts tell of it, and any of its code that is settled."""
    if not (database := brief.database):
        ontology = await _planned(
            client, "ontology", Ontology, lambda new: new.faults(brief.size), asked
        )
        space.save("1-ontology.json", ontology.model_dump_json(indent=1))
        return ontology.outline(), Draft()
    asked = asked | {
        "api": brief.api_text(),
        "classes": database.classes.source(),
        "rows": database.outline(),
    }
    setting = await _planned(
        client, "tables", Setting, lambda new: new.faults_among(database.users), asked
    )
    draft = database.draft(setting.user)
    space.save("1-entities.py", draft.text(imports=True))
    return f"{setting.outline()}\n\n```python\n{draft.text()}```", draft


async def _planned(
    client: Client,
    stage: str,
    shape: type[Shape],
    faults: Callable[[Shape], Iterable[str]],
    values: dict[str, object],
) -> Shape:
    chat = prompt.planning(stage, **values)
    return await client.ask(ROLE, chat, shape, stage=stage, check=faults, max_tokens=PLAN_TOKENS)


async def write(
    client: Client,
    stage: str,
    draft: Draft,
    faults: Callable[[Draft], Iterable[str]],
    values: dict[str, str],
    problems: bool = False,
) -> Draft:
    """The draft with the definitions that the stage's prompt gets from the model."""

    def read(reply: str) -> Draft:
        new = draft.merge(reply)
        if found := list(faults(new)):
            raise ValueError("\n".join(found))
        return new

    messages = prompt.coding(stage, problems or draft.has_problems, **values)
    return await client.insist(ROLE, messages, read, stage=stage, max_tokens=CODE_TOKENS)


def _lacking(draft: Draft, *kinds: str) -> Iterator[str]:
    return (f"The code defines no {kind}." for kind in kinds if not draft.named(kind))
