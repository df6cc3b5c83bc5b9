"""Prompts in a persona's voice, kept only where nothing that decides the outcome has changed."""

import ast
import re
from collections.abc import AsyncGenerator, Callable, Iterable
from dataclasses import replace
from itertools import islice

from pydantic import BaseModel

from envgen.blueprint.model import Blueprint, Request
from envgen.design.prompt import PROMPTS, in_language
from envgen.errors import EnvgenError
from envgen.grading.canonical import tidy
from envgen.grading.task import Task
from envgen.languages.boundaries import keeps, occurrences
from envgen.llm.client import Client, settle
from envgen.llm.errors import BadReply, BudgetSpent, ModelError, ModelUnavailable, Waiting
from envgen.progress import bar

MAX_TOKENS = 2048
TOKENS_A_TASK = 6000
WINDOW = 1024  # tasks in memory at once; enough to fill the highest --concurrency
KEPT = "reworded"


class Value(BaseModel):
    placeholder: str
    words: str


class Recovered(BaseModel):
    name: str
    values: list[Value] = []


class Reading(BaseModel):
    requests: list[Recovered]
    differences: str | None = ""


async def reword(
    client: Client, blueprint: Blueprint, world: str, tasks: Iterable[Task], count: int
) -> AsyncGenerator[tuple[Task, str], None]:
    """Each task in order, reworded if that proved safe, with `KEPT` or the reason why not."""
    personas = PROMPTS.fill("personas").splitlines()
    menu = "\n".join(
        f"- {name}: {' | '.join(template(wording) for wording in request.wordings)}"
        for name, request in blueprint.requests.items()
    )

    async def one(task: Task, advance: Callable[[int], object]) -> tuple[Task, str]:
        try:
            persona = personas[int(task.id, 16) % len(personas)]
            text, verdict = await _attempt(client, blueprint, menu, task, persona)
        except BudgetSpent:
            verdict = "the budget was spent"
        except ModelUnavailable:
            raise
        except BadReply:
            verdict = "the second reading was unusable"
        except ModelError:
            verdict = "the server failed"
        advance(1)
        if verdict == KEPT:
            task = replace(task, prompt=text, original_prompt=task.prompt).identified(world)
        return task, verdict

    unread, waiting = iter(tasks), None
    with bar("rewording", count) as advance:
        while window := list(islice(unread, WINDOW)):
            for result in await settle(one(task, advance) for task in window):
                if isinstance(result, Waiting):
                    waiting = result  # the later windows' requests belong in the same batch
                elif isinstance(result, EnvgenError):
                    raise result
                else:
                    yield result
    if waiting:
        raise waiting


async def _attempt(
    client: Client, blueprint: Blueprint, menu: str, task: Task, persona: str
) -> tuple[str, str]:
    slots = [
        _slots(blueprint.requests[name], turn["text"], turn["stated"])
        for name, turn in zip(task.requests, task.turns, strict=False)
    ]
    if len(task.turns) != len(task.requests) or None in slots:
        return "", "its wording could not be checked"
    phrases = [turn["introduction"] for turn in task.turns if turn.get("introduction")]
    phrases += [phrase for turn in task.turns for phrase in turn["stated"]]
    listed = "\n".join(f"- {phrase}" for phrase in dict.fromkeys(phrases)) or "(none)"
    messages = PROMPTS.chat("reword", persona=persona, message=task.prompt, phrases=listed)
    messages[0]["content"] += in_language(blueprint.service.language)
    reply = await client.chat("reworder", messages, stage="reword", max_tokens=MAX_TOKENS)
    text = re.sub(r"</?message>", "", reply.text).strip()
    if reply.outcome != "text" or text == task.prompt:
        return text, "no new wording came"
    kept = (keeps(*map(_plain, (text, phrase, task.prompt))) for phrase in phrases)
    if numbers_in(text) != numbers_in(task.prompt) or not all(kept):
        return text, "a value was lost or added"
    # What the agent must copy into a call may be graded, or looked up, to the letter.
    copied = _texts([call["arguments"] for call in task.solution])
    if any(
        occurrences(value, listed, cased=True) and not occurrences(value, text, cased=True)
        for value in copied
    ):
        return text, "a value was lost or added"
    reading = await client.ask(
        "reviewer",
        PROMPTS.chat("recover", menu=menu, message=text),
        Reading,
        stage="recover",
        max_tokens=MAX_TOKENS,
        tries=1,
    )
    if reading.differences or [found.name for found in reading.requests] != task.requests:
        return text, "it was read as other requests"
    for wanted, found in zip(slots, reading.requests, strict=True):
        if {(_subject(v.placeholder), _plain(v.words)) for v in found.values} != wanted:
            return text, "it was read with other mentions"
    return text, KEPT


def _parts(wording: ast.expr) -> list[ast.expr]:
    return wording.values if isinstance(wording, ast.JoinedStr) else [wording]


def template(wording: ast.expr) -> str:
    return "".join(
        str(part.value) if isinstance(part, ast.Constant) else ast.unparse(part)
        for part in _parts(wording)
    )


def _slots(request: Request, text: str, stated: list[str]) -> set[tuple[str, str]] | None:
    """Which stated phrase fills which placeholder, in the wording that gave `text`."""
    phrase = "(" + "|".join(map(re.escape, sorted(stated, key=len, reverse=True))) + ")"
    for wording in request.wordings:
        parts = _parts(wording)
        pattern = "".join(
            re.escape(str(part.value)) if isinstance(part, ast.Constant) else phrase
            for part in parts
        )
        if match := re.fullmatch(pattern, text, re.IGNORECASE):
            braces = [ast.unparse(part) for part in parts if not isinstance(part, ast.Constant)]
            pairs = zip(braces, match.groups(), strict=True)
            return {(_subject(brace), _plain(words)) for brace, words in pairs}
    return None


def _subject(placeholder: str) -> str:
    return re.sub(r"[{}\s]", "", placeholder)


def _plain(words: str) -> str:
    return " ".join(words.replace("\u2019", "'").casefold().split()).strip('.,!?"\u3002')


def _texts(value: object) -> list[str]:
    """The strings in a JSON value."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in _texts(item)]
    return [value] if isinstance(value, str) and any(map(str.isalnum, value)) else []


def numbers_in(text: str) -> set[str]:
    return set(re.findall(r"[0-9]+(?:[.,:][0-9]+)*", tidy(text)))
