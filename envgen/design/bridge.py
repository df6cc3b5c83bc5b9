"""A model's bridge between services: written once, then checked, reviewed and repaired."""

import asyncio
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from envgen.blueprint.model import Blueprint
from envgen.blueprint.problems import BlueprintError
from envgen.check.check import check_blueprint
from envgen.design.diagnose import finding
from envgen.design.draft import Draft
from envgen.design.finding import Finding
from envgen.design.prompt import PROMPTS
from envgen.design.repair import MOST_FINDINGS, MOST_REPAIRS, MOST_REVIEWS, Design
from envgen.design.review import changed, review
from envgen.design.run import TOKENS_A_DOMAIN
from envgen.design.stages import write
from envgen.design.workspace import Workspace
from envgen.errors import EnvgenError
from envgen.fusion.bridges import BRIDGE
from envgen.fusion.merging import fuse
from envgen.fusion.renaming import Part
from envgen.llm.client import Client
from envgen.llm.errors import BadReply
from envgen.llm.settings import Settings
from envgen.plural import counted

LEAST_REQUESTS = 3
_FILE = "<bridge>"


def design_bridge(
    blueprints: list[Blueprint], settings: Settings, home: Path, tell: Callable[[str], None]
) -> tuple[str, str]:
    """The bridge's text, and the file under `home` that keeps it. A rerun resumes from there."""
    name = Path(fuse(blueprints).filename).stem  # which fails before any token is spent
    designer, _ = (settings.endpoint(role).model for role in ("designer", "reviewer"))
    digest = hashlib.sha256("\0".join([designer, *(b.source for b in blueprints)]).encode())
    space = Workspace(home / f"{name}-{digest.hexdigest()[:8]}")
    budget = settings.budget or TOKENS_A_DOMAIN
    client = Client(replace(settings, budget=budget), space.folder / "replies.jsonl")
    tell(f"Designing a bridge with {designer} in {space.folder}, within {budget:,} tokens.")

    async def run() -> Design:
        async with client:
            return await _design(client, blueprints, space, tell)

    try:
        best = asyncio.run(run())
    finally:
        if client.budget.stages:
            tell(client.budget.table())
    if best.errors:
        shown = "\n".join(f"  {error}" for error in best.errors[:10])
        raise EnvgenError(
            f"The bridge has errors after {MOST_REPAIRS} repairs:\n{shown}\nThe best draft is "
            f"{space.best}. Edit it, then give it to `envgen generate` after its services."
        )
    tell(f"Designed {space.best}; repair rounds: {best.repairs}.")
    for left in best.findings:
        tell(f"  Left unrepaired: {left}")
    return _source(best.draft, blueprints), str(space.best)


async def _design(
    client: Client, blueprints: list[Blueprint], space: Workspace, tell: Callable[[str], None]
) -> Design:
    services = {"services": "\n\n".join(map(_outline, blueprints))}
    draft = await write(client, "bridge", Draft(), _faults, services)
    best: Design | None = None
    reviewed, reviews = Draft(), 0
    for repairs in range(MOST_REPAIRS + 1):
        source = _source(draft, blueprints)
        path = space.save(f"bridge-{repairs}.py", source)
        found = space.findings(source, partial(_diagnose, blueprints, source))
        design = Design(draft, repairs, found)
        if best is None or len(design.errors) <= len(best.errors):
            best, space.best = design, path
        if not design.errors and reviews < MOST_REVIEWS:
            # The reviewer needs the tools that a request calls, so it reads the fused code.
            whole = Draft().with_code(fuse(blueprints, [(source, _FILE)]).source)
            names = [n for n in changed(reviewed, whole) if n.lower().startswith(f"{BRIDGE}__")]
            if names:
                tell(f"  reviewing rules and requests: {len(names)}")
                design.findings.extend(await review(client, whole, names))
                reviewed, reviews = whole, reviews + 1
        if not design.findings or repairs == MOST_REPAIRS:
            break
        tell(f"  repair {repairs + 1}, of {counted(len(design.findings), 'finding')}")
        values = {
            "task": PROMPTS.fill("bridge", **services).strip(),
            "bridge": draft.text().strip(),
            "round": str(repairs + 1),
            "findings": "\n".join(f"- {found}" for found in design.findings[:MOST_FINDINGS]),
        }
        try:
            draft = await write(client, "bridge_repair", draft, _faults, values)
        except BadReply:
            if best.errors:
                raise
            break
        if draft == design.draft and not design.errors:
            break
    assert best
    return best


def _outline(blueprint: Blueprint) -> str:
    """A service's code, less its world and all but two of its requests."""
    whole = Draft().with_code(blueprint.source)
    wanted = [*blueprint.shapes, *blueprint.rules, *blueprint.tools, *list(blueprint.requests)[:2]]
    code = whole.around(["__doc__", *whole.named("service"), *wanted]).text().strip()
    return f"# The service `{Part(blueprint).name}`\n\n```python\n{code}\n```"


def _faults(draft: Draft) -> Iterator[str]:
    if not draft.named("request"):
        yield "The code defines no request."
    for kind in ("entity", "record", "service", "tool"):
        for name in draft.named(kind):
            yield f"A bridge defines no {kind}. Leave {name} out."


def _source(draft: Draft, blueprints: list[Blueprint]) -> str:
    """The draft with its imports."""
    used = {name for definition in draft.definitions.values() for name in definition.uses()}
    lines = [f"import {Part(blueprint).name}" for blueprint in blueprints]
    if own := sorted(used & {"before", "same"}):
        lines.append(f"from envgen.blueprint.bridge import {', '.join(own)}")
    first = "from __future__ import annotations\n"
    return draft.text(imports=True).replace(first, "\n".join([first, *lines, ""]), 1)


def _diagnose(blueprints: list[Blueprint], source: str) -> list[Finding]:
    lines = source.split("\n")
    try:
        whole = fuse(blueprints, [(source, _FILE)])
    except BlueprintError as error:
        return [finding(problem, lines) for problem in error.problems]
    checked = check_blueprint(whole.source, whole.filename)
    found = []
    for problem in map(whole.located, checked.problems):
        if problem.file == _FILE and problem.severity != "note":
            found.append(finding(problem, lines))
        elif problem.severity == "error":  # such as a service's invariant that the bridge broke
            found.append(Finding("error", "", f"In {problem.file}: {problem.message}"))
    if checked.stats and not checked.errors:
        count = sum(name.startswith(f"{BRIDGE}__") for name in checked.stats.usable)
        if count < LEAST_REQUESTS:
            message = f"{count} requests yield tasks, and at least {LEAST_REQUESTS} must."
            found.append(Finding("shallow" if count else "error", "", message))
    return list(dict.fromkeys(found))
