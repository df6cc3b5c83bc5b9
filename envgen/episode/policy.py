"""What the agent is told before the user speaks. The words are in `prompts/`."""

from envgen.engine.program import Program
from envgen.templates import Templates

_PROMPTS = Templates(__file__)


def prompt(name: str, /, **values: object) -> str:
    return _PROMPTS.fill(name, **values).removesuffix("\n")


def policy(program: Program, ids: bool = True) -> str:
    """The rules' ids are of use only where there is a report to name them in."""
    now = f"{program.now:%A} {program.now.day} {program.now:%B %Y, %H:%M}"
    lines = [prompt("policy", description=program.blueprint.description, now=now)]
    if program.rules:
        rules = [f"- `{id}`: {text}" if ids else f"- {text}" for id, text in program.rules.items()]
        lines += ["", "## Policy", "", *rules]
    return "\n".join(lines) + "\n"
