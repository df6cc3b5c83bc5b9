"""One run of `generate --describe`: its designs, side by side, and what became of each."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from envgen.design.brief import Brief
from envgen.design.repair import Design, repair
from envgen.design.stages import expand, first_draft
from envgen.design.workspace import Workspace
from envgen.errors import EnvgenError
from envgen.llm.client import Client, settle
from envgen.llm.settings import Settings

TOKENS_A_DOMAIN = 400_000


@dataclass(frozen=True)
class DomainResult:
    domain: str  # its name within a theme, and otherwise empty
    result: Design | EnvgenError
    path: Path | None  # the blueprint, or the best draft of one that failed


def design(
    brief: Brief,
    domains: int | None,
    settings: Settings,
    home: Path,
    tell: Callable[[str], None],
) -> tuple[list[DomainResult], int]:
    """The outcomes and the tokens spent. A rerun resumes from what is kept under `home`."""
    models = [settings.endpoint(role).model for role in ("designer", "reviewer")]
    folder = home / brief.folder_name(domains, models[0])
    budget = settings.budget or TOKENS_A_DOMAIN * (domains or 1)
    client = Client(replace(settings, budget=budget), folder / "replies.jsonl")
    tell(f"Designing with {models[0]} in {folder}, within {budget:,} tokens.")

    async def one(name: str, brief: Brief, space: Workspace) -> Design:
        def step(text: str) -> None:
            tell(f"  {name}: {text}" if name else f"  {text}")

        plan, draft = await first_draft(client, brief, space, step)
        return await repair(client, brief, plan, draft, space, step)

    async def every() -> list[DomainResult]:
        async with client:
            briefs = {"": brief}
            if domains:
                listed = await expand(client, brief.description, domains)
                briefs = {
                    d.name: replace(brief, description=f"{d.description} Name it {d.name}.")
                    for d in listed
                }
            spaces.update({name: Workspace(folder / name) for name in briefs})
            results = await settle(one(name, briefs[name], spaces[name]) for name in briefs)
        return [DomainResult(n, r, spaces[n].best) for n, r in zip(briefs, results, strict=True)]

    spaces: dict[str, Workspace] = {}
    try:
        return asyncio.run(every()), client.budget.spent
    except KeyboardInterrupt:
        drafts = "".join(f"\nThe best draft so far is {s.best}." for s in spaces.values() if s.best)
        raise EnvgenError(f"Interrupted. Run the same command to go on.{drafts}") from None
    finally:
        if client.budget.stages:
            tell(client.budget.table())
