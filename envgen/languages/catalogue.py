"""All that envgen says in a service's voice, as one catalogue that another language overlays."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

from envgen.templates import read_yaml

_HERE = Path(__file__).parent
# The folder whose `phrases.yaml` is each section's English.
SECTIONS = {
    "wording": "tasks/wording",
    "user": "episode/user",
    "listening": "episode/user/listening",
    "agent": "grading",
    "host": "host",
    "fusion": "fusion",
    "hints": "rollout",
    "prompts": "episode/prompts",
    "handbook": "episode/handbook",
    "common": "languages",
}
_CASTS = ("voices", "lines")  # each has a `plain` part, and any others that a language gives
# Babel has these, or they are rules of English grammar.
_NOT_TRANSLATED = re.compile(
    r"listening\.(cues|device|negations|qualifiers|nothing|misspellings)|.*\.(lists|dated|state)|"
    r"wording\.values\.(weekdays|months|day|day_of_another_year|units|series\w*)"
)
_OPTIONAL = {"noun", "records", "count"}
_HEARD = ("common.cues.", "common.meanings.")
MAX_TEXT, MAX_CHOICES = 4000, 100


class Flaw(NamedTuple):
    """Where it is not `grave`, the English stands in."""

    message: str
    grave: bool = True


@cache
def english(section: str) -> dict[str, Any]:
    folder = _HERE.parent / SECTIONS[section]
    if section != "prompts":
        return read_yaml(folder / "phrases.yaml")
    braces = re.compile(r"\{(\{\w+\})\}|[{}]")  # as `str.format` takes them
    return {
        path.stem: braces.sub(lambda m: m[1] or m[0] * 2, path.read_text("utf-8")[:-1])
        for path in sorted(folder.glob("*.txt"))
    }


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_HERE.glob("??.yaml"))}


def overlaid(base: Any, own: Any, key: str = "") -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    if key in _CASTS:
        return own | {"plain": overlaid(base.get("plain", {}), own.get("plain", {}))}
    return base | {name: overlaid(base.get(name), part, name) for name, part in own.items()}


@cache
def template() -> dict[str, Any]:
    """What a language must give, in English."""

    def wanted(part: Any, path: str) -> Any:
        if isinstance(part, dict):
            keys = ["plain"] if path.endswith(_CASTS) else part
            return {
                key: wanted(part[key], f"{path}.{key}")
                for key in keys
                if not _NOT_TRANSLATED.fullmatch(f"{path}.{key}")
            }
        if isinstance(part, list):
            return [wanted(text, path) for text in part]
        return part.replace("{inner}", "{request}")

    return {section: wanted(english(section), section) for section in SECTIONS}


def flaws(given: Any, patterns: bool = False) -> list[Flaw]:
    """Only a shipped catalogue may have `patterns`: regular expressions for what is heard."""

    def walk(part: Any, model: Any, path: str, whole: bool) -> Iterator[Flaw]:
        if not isinstance(model, dict):
            if path.startswith(_HEARD):
                yield from () if patterns and isinstance(part, str) else _heard(part, path)
            else:
                yield from _said(part, model, path)
            return
        if not isinstance(part, dict):
            yield Flaw(f"{path or 'It'} must be a dict.")
            return
        inside = f"{path}." if path else ""
        for key in (key for key in model if whole and key not in part):
            yield Flaw(f"{inside}{key} is missing. In English it is {model[key]!r}.", grave=False)
        for key, inner in part.items():
            if key in model:
                yield from walk(inner, model[key], f"{inside}{key}", whole)
            elif path.endswith(_CASTS):
                yield from walk(inner, model["plain"], f"{inside}{key}", False)
            else:
                yield Flaw(f"{inside}{key} is not a phrase that can be given.")

    return list(walk(given, template(), "", True))


def _is_list(part: Any) -> bool:
    return (
        isinstance(part, list)
        and len(part) <= MAX_CHOICES
        and all(isinstance(text, str) and len(text) <= MAX_TEXT for text in part)
    )


def _heard(part: Any, path: str) -> Iterator[Flaw]:
    if not (_is_list(part) and all(text.strip() for text in part)):
        yield Flaw(f"{path} must be a list of up to {MAX_CHOICES} literal phrases, none blank.")


def _said(part: Any, model: Any, path: str) -> Iterator[Flaw]:
    several = isinstance(model, list)
    texts = part if several else [part]
    if not (_is_list(texts) and texts):
        form = f"a list of 1 to {MAX_CHOICES} texts" if several else "a text"
        yield Flaw(f"{path} must be {form}, of up to {MAX_TEXT:,} characters.")
        return
    examples = [_placeholders(text) for text in (model if several else [model])]
    allowed, needed = set[str]().union(*examples), set.intersection(*examples) - _OPTIONAL
    for text in texts:
        found = _placeholders(text)
        if wrong := sorted(found - allowed):
            may = ", ".join(sorted(f"{{{name}}}" for name in allowed)) or "no placeholder"
            yield Flaw(f"{path} has {{{wrong[0]}}}, and may have {may}.")
        elif lost := sorted(needed - found):
            yield Flaw(f"{path} must have {{{lost[0]}}} in each text.")


def _placeholders(text: str) -> set[str]:
    """Each with all that is between its braces, so that only a plain one matches a name."""
    try:
        return {
            name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
            for _, name, spec, conversion in Formatter().parse(text)
            if name is not None
        }
    except ValueError:
        return {"an unmatched brace"}
