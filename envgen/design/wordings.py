"""More wordings for each request, written once, checked, and put into the blueprint."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count as numbers

from pydantic import BaseModel

from envgen.blueprint.model import Blueprint, Request
from envgen.design.prompt import PROMPTS
from envgen.design.reword import numbers_in, template
from envgen.llm.client import Client, settle
from envgen.runtime.syntax import braces

MAX_TOKENS = 8000
TOKENS_A_REQUEST = 20_000
_GROUP = 10  # requests in one prompt
_LONGEST = 600
_QUOTED = re.compile(r'"[^"]*"')


class Written(BaseModel):
    name: str
    wordings: list[str]


class Wordings(BaseModel):
    requests: list[Written]


class Same(BaseModel):
    same: list[int]


async def more_wordings(client: Client, blueprint: Blueprint, count: int) -> dict[str, list[str]]:
    """For each request, the source of up to `count` new wordings that have passed both checks."""
    requests = list(blueprint.requests.values())
    groups = (requests[at : at + _GROUP] for at in range(0, len(requests), _GROUP))
    found: dict[str, list[str]] = {}
    for result in await settle(_write(client, blueprint, group, count) for group in groups):
        if isinstance(result, Exception):
            raise result
        found |= result
    return found


def with_wordings(blueprint: Blueprint, more: dict[str, list[str]]) -> str:
    """They go on the line of the last wording, so that every line keeps its number."""
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", blueprint.source)
    for name, wordings in more.items():
        request = blueprint.requests[name]
        say = next(n for n in ast.walk(request.node) if getattr(n, "args", 0) is request.wordings)
        assert isinstance(say, ast.Call) and say.end_lineno and say.end_col_offset
        line, end = lines[say.end_lineno - 1].encode(), say.end_col_offset - 1
        last = request.wordings[-1]
        between = (
            "".join(lines[(last.end_lineno or 1) - 1 : say.end_lineno - 1]).encode() + line[:end]
        )
        comma = b"," in re.sub(rb"#.*", b"", between[last.end_col_offset :])
        added = ("" if comma or not wordings else ", ") + ", ".join(wordings)
        lines[say.end_lineno - 1] = (line[:end] + added.encode() + line[end:]).decode()
    return "".join(lines)


async def _write(
    client: Client, blueprint: Blueprint, requests: list[Request], count: int
) -> dict[str, list[str]]:
    listed = "\n\n".join(map(_listed, requests))
    chat = PROMPTS.chat("wordings", description=blueprint.description, requests=listed, count=count)
    reply = await client.ask("reworder", chat, Wordings, stage="wordings", max_tokens=MAX_TOKENS)
    written = {entry.name: entry.wordings for entry in reply.requests}
    number, fit, shown = numbers(1), dict[int, tuple[str, str]](), []
    for request in requests:
        shown.append(_listed(request))
        for text, source in list(_well_formed(request, written.get(request.name, [])))[:count]:
            fit[at := next(number)] = request.name, source
            shown[-1] += f"\n{at}. {text}"
    found: dict[str, list[str]] = {}
    if fit:
        chat = PROMPTS.chat("same_wording", requests="\n\n".join(shown))
        same = (
            await client.ask("reviewer", chat, Same, stage="review", max_tokens=MAX_TOKENS)
        ).same
        for name, source in (entry for at, entry in fit.items() if at in same):
            found.setdefault(name, []).append(source)
    return found


def _listed(request: Request) -> str:
    return "\n".join([f"{request.name}:", *(f"- {template(w)}" for w in request.wordings)])


def _well_formed(request: Request, texts: list[str]) -> Iterator[tuple[str, str]]:
    """Those with the braces, numbers and quotations of an old wording, each with its source.

    The source is built from the old wording's own braces, so none of a model's text is code.
    """
    taken = {template(old).casefold() for old in request.wordings}
    for text in (" ".join(text.split()) for text in texts):
        for old in request.wordings:
            known = {ast.unparse(brace): brace for brace in braces(old)}
            pieces = re.split(f"({'|'.join(map(re.escape, known))})", text) if known else [text]
            literal, was = "".join(pieces[::2]), template(old)
            if (
                text.casefold() not in taken
                and 0 < len(text) <= _LONGEST
                and text.isprintable()
                and not {"{", "}"} & set(literal)
                and set(pieces[1::2]) == known.keys()
                and numbers_in(text) == numbers_in(was)
                and set(_QUOTED.findall(text)) == set(_QUOTED.findall(was))
            ):
                values: list[ast.expr] = [known.get(p) or ast.Constant(p) for p in pieces if p]
                with suppress(ValueError):  # quotation marks of every kind
                    yield text, ast.unparse(ast.JoinedStr(values) if known else values[0])
                taken.add(text.casefold())
