"""What the agent is told before the user speaks. The English words are in `prompts/`."""

from envgen.engine.program import Program


def policy(program: Program, ids: bool = True, listed: bool = True) -> str:
    """The rules' ids are of use only where there is a report to name them in."""
    language, now = program.language, program.now
    if language.english:
        when = f"{now:%A} {now.day} {now:%B %Y, %H:%M}"
    else:
        when = f"{language.day(now, weekday=True)} {now:%H:%M}"
    lines = [language.prompt("policy", description=program.blueprint.description, now=when)]
    if program.rules and listed:
        rules = [f"- `{id}`: {text}" if ids else f"- {text}" for id, text in program.rules.items()]
        lines += ["", f"## {language['common']['policy']}", "", *rules]
    return "\n".join(lines) + "\n"
