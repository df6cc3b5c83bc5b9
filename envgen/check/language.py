"""What would still be said in English, in a service of another language."""

from collections.abc import Iterator

from envgen.blueprint.model import Blueprint
from envgen.blueprint.problems import Problem
from envgen.languages.catalogue import flaws, shipped


def left_in_english(blueprint: Blueprint) -> Iterator[Problem]:
    service, language = blueprint.service, blueprint.service.language
    if language.english:
        return
    if language.base not in shipped():
        for flaw in flaws(language.given or {}):
            yield blueprint.problem(service.now, f"phrases: {flaw.message}", "warning")
    named = [f for r in blueprint.records.values() if not r.label for f in r.fields.values()]
    if blueprint.verifier:
        named.append(blueprint.entities[service.user].fields[blueprint.verifier.verifies])
    for field in named:
        if not field.label and field.name.isascii():
            message = f"Users may have to name {field.name}. Give it a label in their language."
            yield blueprint.problem(field.line, message, "warning")
