"""What the agent is told before the user speaks. The English words are in `prompts/`."""

from datetime import datetime

from envgen.engine.program import Program
from envgen.languages.language import Language

# A rule in each layout, without its id and with it.
_LINES = {
    "bullets": ("- {text}", "- `{id}`: {text}"),
    "numbered": ("{number}. {text}", "{number}. `{id}`: {text}"),
    "paragraphs": ("{text}\n", "**`{id}`** {text}\n"),
    "table": ("| {number} | {cell} |", "| `{id}` | {cell} |"),
    "cited": ("* {text}", "* {text} (`{id}`)"),
}


def told_time(language: Language, now: datetime) -> str:
    if language.english:
        return f"{now:%A} {now.day} {now:%B %Y, %H:%M}"
    return f"{language.day(now, weekday=True)} {now:%H:%M}"


def policy(program: Program, ids: bool = True, listed: bool = True) -> str:
    """The rules' ids are of use only where there is a report to name them in."""
    language = program.language
    when = told_time(language, program.now)
    description, edition = program.blueprint.description, program.service.edition
    listing = _rules(program, ids) if program.rules and listed else ""
    if edition.order[:2] == ("description", "time"):
        parts = [language.prompt("policy", description=description, now=when), listing]
    else:
        time = language.prompt("policy", description="", now=when).strip()
        named = {"description": description, "time": time, "rules": listing}
        parts = [named[part] for part in edition.order]
    return "\n\n".join(filter(None, parts)) + "\n"


def _rules(program: Program, ids: bool) -> str:
    layout, title = program.service.edition.rules, program.language["common"]["policy"]
    lines = [f"| | {title} |", "|---|---|"] if layout == "table" else [f"## {title}", ""]
    for number, (id, text) in enumerate(program.rules.items(), 1):
        cell = text.replace("|", "\\|")
        lines.append(_LINES[layout][ids].format(number=number, id=id, text=text, cell=cell))
    return "\n".join(lines).rstrip()
