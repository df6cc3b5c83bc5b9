"""Checks, reviews and repairs a draft, for a bounded number of rounds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from envgen.design.brief import Brief
from envgen.design.diagnose import diagnose
from envgen.design.draft import Draft
from envgen.design.finding import Finding
from envgen.design.lessons import some_rows
from envgen.design.plan import ServicePlan
from envgen.design.review import changed, review
from envgen.design.stages import write
from envgen.design.workspace import Workspace
from envgen.errors import EnvgenError
from envgen.llm.client import Client
from envgen.llm.errors import BadReply
from envgen.plural import counted

MOST_REPAIRS = 5
MOST_REVIEWS = 3
MOST_FINDINGS = 40


@dataclass(frozen=True)
class Design:
    draft: Draft
    repairs: int
    findings: list[Finding]  # what is still wrong with it

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind == "error"]


async def repair(
    client: Client,
    brief: Brief,
    plan: ServicePlan,
    draft: Draft,
    space: Workspace,
    tell: Callable[[str], None],
) -> Design:
    best: Design | None = None
    reviewed, reviews, seen_rows = Draft(), 0, False
    raised: set[Finding] = set()
    for repairs in range(MOST_REPAIRS + 1):
        source = draft.text(imports=True)
        path = space.save(f"repair-{repairs}.py" if repairs else "5-requests.py", source)
        space.best = space.best if best else path
        found = space.findings(source, partial(diagnose, source, plan, brief))
        design = Design(draft, repairs, [f for f in found if f not in raised])
        if best is None or len(design.errors) <= len(best.errors):
            best, space.best = design, path
        # The first review joins the first repair. Later ones wait for a draft that is sound.
        due = reviews == 0 or (not design.findings and reviews < MOST_REVIEWS)
        if (due or repairs == MOST_REPAIRS) and (names := changed(reviewed, draft)):
            tell(f"reviewing rules, requests and mentions: {len(names)}")
            rows = "" if seen_rows or brief.database else some_rows(source)
            design.findings.extend(await review(client, draft, names, rows))
            seen_rows |= bool(rows)
            reviewed, reviews = draft, reviews + 1
        if not design.findings or repairs == MOST_REPAIRS:
            break
        tell(f"repair {repairs + 1}, of {counted(len(design.findings), 'finding')}")
        raised |= {finding for finding in design.findings if finding.kind in ("lesson", "plan")}
        try:
            repaired = await _repaired(client, brief, design)
        except BadReply:
            if best.errors:
                raise
            break
        if repaired == draft and not design.errors:
            break
        draft = repaired
    assert best
    if best.errors:
        shown = "\n".join(f"  {finding}" for finding in best.errors[:10])
        raise EnvgenError(f"The blueprint has errors after {MOST_REPAIRS} repairs:\n{shown}")
    return best


async def _repaired(client: Client, brief: Brief, design: Design) -> Draft:
    kinds = ["error", "review", "shallow", "lesson", "plan"]
    findings = sorted(design.findings, key=lambda finding: kinds.index(finding.kind))
    about_api = any("the API" in finding.message for finding in findings)
    values = {
        "blueprint": design.draft.text().strip(),
        "api": (brief.api_text(for_code=True) if about_api else "")
        + brief.tables_text(for_code=True),
        "round": str(design.repairs + 1),
        "findings": "\n".join(f"- {finding}" for finding in findings[:MOST_FINDINGS]),
    }
    return await write(client, "repair", design.draft, lambda _: (), values, brief.library)
