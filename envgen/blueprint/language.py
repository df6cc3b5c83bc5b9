"""Reading `Service(language=..., phrases=...)`."""

import ast
import re

from envgen.blueprint.model import Blueprint
from envgen.languages.catalogue import flaws, shipped
from envgen.languages.language import ENGLISH, Language

_MOST_FLAWS = 20


def read_language(
    blueprint: Blueprint, call: ast.Call, code: str, phrases: ast.expr | None
) -> Language:
    """English, with an error, if the language cannot be used."""
    code = code.replace("-", "_")
    code = "en" if code.partition("_")[0] == "en" else code
    if code != "en" and not is_known(code):
        blueprint.error(call, 'language= takes a language\'s code, such as "ja", "de" or "pt_BR".')
        return ENGLISH
    base = ENGLISH if code == "en" else Language(code)
    if phrases is None:
        if not (base.english or base.own):
            blueprint.error(
                call,
                f'Phrases come with {", ".join(["en", *shipped()])} only. For "{code}" give '
                "phrases=PHRASES. With an empty dict, `envgen check` names what it must hold.",
            )
        return base
    if isinstance(phrases, ast.Name) and phrases.id in blueprint.constants:
        phrases = blueprint.constants[phrases.id].value or phrases
    try:
        given = ast.literal_eval(phrases)
    except (ValueError, TypeError):
        blueprint.error(phrases, "phrases= takes a dict of plain texts and lists. Write it out.")
        return ENGLISH
    # What is merely missing is for `check`: a pack must still open once there is a new phrase.
    grave = [flaw.message for flaw in flaws(given) if flaw.grave]
    for message in grave[:_MOST_FLAWS]:
        blueprint.error(phrases, f"phrases: {message}")
    return base if grave else Language(code, given)


def is_known(code: str) -> bool:
    if not re.fullmatch(r"[a-z]{2,3}(_[A-Za-z0-9]{2,4}){0,2}", code):
        return False
    try:
        return bool(Language(code).locale)
    except LookupError:
        return False
