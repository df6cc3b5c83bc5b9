"""From a brief to a whole first draft, in five requests."""

from collections.abc import Callable, Iterable, Iterator

from envgen.design import prompt
from envgen.design.brief import Brief
from envgen.design.draft import Draft
from envgen.design.plan import Domain, Ontology, ServicePlan, Theme
from envgen.design.workspace import Workspace
from envgen.llm.client import Client

ROLE = "designer"
# Room for a reasoning model's thoughts as well as its reply.
PLAN_TOKENS = 16_000
CODE_TOKENS = 32_000


async def expand(client: Client, theme: str, count: int) -> list[Domain]:
    reply = await client.ask(
        ROLE,
        prompt.planning("theme", theme=theme, count=count),
        Theme,
        stage="theme",
        check=lambda listed: listed.faults(count),
        max_tokens=PLAN_TOKENS,
    )
    return reply.services[:count]


async def first_draft(
    client: Client, brief: Brief, space: Workspace, tell: Callable[[str], None]
) -> tuple[ServicePlan, Draft]:
    size, description = brief.size, brief.description
    tell("planning the data")
    ontology = await client.ask(
        ROLE,
        prompt.planning(
            "ontology", description=description, api=brief.api_text(), entities=size.entities
        ),
        Ontology,
        stage="ontology",
        check=lambda reply: reply.faults(size),
        max_tokens=PLAN_TOKENS,
    )
    space.save("1-ontology.json", ontology.model_dump_json(indent=1))

    given = [tool.name for tool in brief.api.tools] if brief.api else []
    known = {"description": description, "ontology": ontology.outline()}
    counts = {"tools": size.tools, "rules": size.rules, "requests": size.requests}
    tell("planning tools and rules")
    plan = await client.ask(
        ROLE,
        prompt.planning("plan", api=brief.api_text(), **known, **counts),
        ServicePlan,
        stage="plan",
        check=lambda reply: reply.faults(size, given),
        max_tokens=PLAN_TOKENS,
    )
    space.save("2-plan.json", plan.model_dump_json(indent=1))

    tell("writing the code")
    api = brief.api_text(for_code=True)
    draft = await write(
        client,
        "code",
        Draft(),
        lambda new: _lacking(new, "entity", "service", "rule", "tool"),
        {"api": api, "plan": plan.outline(), **known},
    )
    space.best = space.save("3-code.py", draft.text(imports=True))

    tell("writing the world")
    # The world needs to know what the rules test, and nothing of the tools that only read.
    readers = {tool.name for tool in plan.tools if not tool.writes}
    writers = Draft({name: d for name, d in draft.definitions.items() if name not in readers})
    values = {"blueprint": writers.text().strip(), "requests": plan.wishes()}
    draft = await write(client, "world", draft, lambda new: _lacking(new, "world"), values)
    space.best = space.save("4-world.py", draft.text(imports=True))

    tell("writing requests and mentions")
    values["blueprint"] = draft.text().strip()
    draft = await write(client, "requests", draft, lambda new: _lacking(new, "request"), values)
    return plan, draft


async def write(
    client: Client,
    stage: str,
    draft: Draft,
    faults: Callable[[Draft], Iterable[str]],
    values: dict[str, str],
) -> Draft:
    """The draft with the definitions that the stage's prompt gets from the model."""

    def read(reply: str) -> Draft:
        new = draft.merge(reply)
        if found := list(faults(new)):
            raise ValueError("\n".join(found))
        return new

    messages = prompt.coding(stage, **values)
    return await client.insist(ROLE, messages, read, stage=stage, max_tokens=CODE_TOKENS)


def _lacking(draft: Draft, *kinds: str) -> Iterator[str]:
    return (f"The code defines no {kind}." for kind in kinds if not draft.named(kind))
