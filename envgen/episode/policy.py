"""What the agent is told before the user speaks. The English words are in `prompts/`."""

from datetime import datetime

from envgen.engine.program import Program
from envgen.languages.language import Language


def told_time(language: Language, now: datetime) -> str:
    if language.english:
        return f"{now:%A} {now.day} {now:%B %Y, %H:%M}"
    return f"{language.day(now, weekday=True)} {now:%H:%M}"


def policy(program: Program, ids: bool = True, listed: bool = True) -> str:
    """The rules' ids are of use only where there is a report to name them in."""
    language = program.language
    when = told_time(language, program.now)
    lines = [language.prompt("policy", description=program.blueprint.description, now=when)]
    if program.rules and listed:
        rules = [f"- `{id}`: {text}" if ids else f"- {text}" for id, text in program.rules.items()]
        lines += ["", f"## {language['common']['policy']}", "", *rules]
    return "\n".join(lines) + "\n"
