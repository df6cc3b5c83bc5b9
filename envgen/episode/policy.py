"""What the agent is told before the user speaks. The words are in `prompts/`."""

from envgen.engine.program import Program
from envgen.templates import Templates

_PROMPTS = Templates(__file__)


def prompt(name: str, /, **values: object) -> str:
    return _PROMPTS.fill(name, **values).removesuffix("\n")


def policy(program: Program) -> str:
    now = f"{program.now:%A} {program.now.day} {program.now:%B %Y, %H:%M}"
    lines = [prompt("policy", description=program.blueprint.description, now=now)]
    if program.rules:
        lines += ["", "## Policy", "", *(f"- `{id}`: {text}" for id, text in program.rules.items())]
    return "\n".join(lines) + "\n"
