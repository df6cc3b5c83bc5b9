"""What is wrong with a draft: its errors, where it is shallow, and where it left its plan."""

from envgen.design.brief import Brief
from envgen.design.finding import Finding
from envgen.design.plan import Plan


def diagnose(source: str, plan: Plan, brief: Brief) -> list[Finding]:
    raise SystemExit(4)
