"""The tags of a request's kinds of problem, and of the skills that it cannot be handled without."""

from envgen.tasks.problems.routes import (
    DUTIES_SKIPPED,
    FIRST_CANDIDATE,
    FIRST_FAULT,
    ORDER_TOLD,
    Routes,
)
from envgen.tasks.requests.handling import Handling

KINDS = ("choice", "investigation", "plan", "duty")
# The tag of each skill that a problem can need, with the slip of an agent that lacks it.
SLIPS = {
    "needs_comparing": FIRST_CANDIDATE,
    "needs_thoroughness": FIRST_FAULT,
    "needs_ordering": ORDER_TOLD,
    "needs_duties": DUTIES_SKIPPED,
}


def skill_tags(handling: Handling, routes: Routes) -> set[str]:
    tags = handling.kinds | {tag for tag, slip in SLIPS.items() if routes.has(slip)}
    # Where an enforced rule is the first to be broken, the service refuses the call by itself.
    calls = (step.outcome for step in handling.steps)
    if any(call.violations and call.run.broken[0] in call.violations for call in calls):
        tags.add("needs_rules")
    if handling.figures:
        tags.add("needs_consent")
    return tags
