"""The flags with which every command chooses its models."""

import functools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from envgen.cli._options import Command, Decorator, with_options
from envgen.errors import UsageError, suggest
from envgen.llm.settings import DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT, EVERY_ROLE, Settings

T = TypeVar("T")

_OUR_FIELDS = {"model", "messages", "input", "tools", "stream", "response_format"}
_CAPS = {"max_tokens", "max_completion_tokens", "max_output_tokens"}


def model_options(*roles: str, budget: str, batch: bool = False) -> Decorator:
    """Adds the flags, and hands them to the command as one argument, `models: Settings`.

    `budget` is how the help describes the command's default.
    """
    options = [
        click.option("--model", metavar="NAME", help="The model for every role."),
        click.option(
            "--base-url", metavar="URL", help="An OpenAI-compatible server [$OPENAI_BASE_URL]."
        ),
        click.option(
            "--role",
            multiple=True,
            metavar="ROLE=NAME[@URL]",
            help=f"Another model for one role: {', '.join(roles)}.",
        ),
        click.option(
            "--budget",
            type=click.IntRange(min=1),
            metavar="TOKENS",
            help=f"The most tokens to spend [default: {budget}].",
        ),
        click.option(
            "--concurrency",
            type=click.IntRange(1, 1024),
            default=DEFAULT_CONCURRENCY,
            metavar="N",
            help=f"The most requests in flight [default: {DEFAULT_CONCURRENCY}].",
        ),
        click.option(
            "--timeout",
            type=click.FloatRange(min=0, min_open=True),
            default=DEFAULT_TIMEOUT,
            metavar="SECONDS",
            help=f"The longest wait for one reply [default: {DEFAULT_TIMEOUT:g}].",
        ),
        click.option(
            "--api",
            "model_api",
            multiple=True,
            metavar="[ROLE=]API",
            help="chat or responses [default: chat, unless the server asks for responses].",
        ),
        click.option(
            "--reasoning-effort",
            multiple=True,
            metavar="[ROLE=]LEVEL",
            help="Such as none, low or high [default: the server's].",
        ),
        click.option(
            "--extra-body",
            multiple=True,
            metavar="[ROLE=]JSON",
            help="An object of fields to add to each request.",
        ),
    ]
    if batch:
        options.append(
            click.option(
                "--batch",
                type=click.Path(file_okay=False, path_type=Path),
                metavar="DIR",
                help="Write DIR/requests.jsonl and read DIR/results.jsonl; call no server.",
            )
        )

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_models(*args: Any, **flags: Any) -> Any:
            models = Settings(
                model=flags.pop("model"),
                base_url=flags.pop("base_url"),
                roles=dict(_role(text, roles) for text in flags.pop("role")),
                budget=flags.pop("budget"),
                concurrency=flags.pop("concurrency"),
                batch=flags.pop("batch") if batch else None,
                timeout=flags.pop("timeout"),
                api=_by_role(flags.pop("model_api"), roles, _api),
                reasoning_effort=_by_role(flags.pop("reasoning_effort"), roles, str),
                extra_body=_by_role(flags.pop("extra_body"), roles, _fields),
            )
            if not models.timeout < float("inf"):
                raise UsageError("--timeout takes a number of seconds.")
            if models.batch and "responses" in models.api.values():
                raise UsageError("--batch writes chat completions. Drop --api.")
            return command(*args, models=models, **flags)

        return with_options(with_models, options)

    return decorate


def _role(text: str, roles: tuple[str, ...]) -> tuple[str, str]:
    role, _, model = text.partition("=")
    if not model:
        raise UsageError(f"--role takes ROLE=NAME, as in --role {roles[-1]}=my-model.")
    return _known(role, roles), model


def _known(role: str, roles: tuple[str, ...]) -> str:
    if role not in roles:
        raise UsageError(f'"{role}" is not a role of this command. {suggest(role, roles)}')
    return role


def _by_role(texts: list[str], roles: tuple[str, ...], read: Callable[[str], T]) -> dict[str, T]:
    values = {}
    for text in texts:
        if named := re.match(r"(\w+)=", text):
            values[_known(named[1], roles)] = read(text[named.end() :])
        else:
            values[EVERY_ROLE] = read(text)
    return values


def _api(text: str) -> str:
    if text not in ("chat", "responses"):
        raise UsageError(f'--api takes chat or responses, not "{text}".')
    return text


def _fields(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
        json.dumps(fields, allow_nan=False)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise UsageError("""--extra-body takes a JSON object, as in '{"top_k": 20}'.""")
    if ours := sorted(fields.keys() & (_OUR_FIELDS | _CAPS)):
        raise UsageError(f'--extra-body cannot set "{ours[0]}", which envgen sets itself.')
    return fields
