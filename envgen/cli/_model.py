"""The flags with which every command chooses its models."""

import functools
from pathlib import Path
from typing import Any

import click

from envgen.cli._options import Command, Decorator, with_options
from envgen.errors import UsageError, suggest
from envgen.llm.settings import DEFAULT_CONCURRENCY, Settings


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
            )
            return command(*args, models=models, **flags)

        return with_options(with_models, options)

    return decorate


def _role(text: str, roles: tuple[str, ...]) -> tuple[str, str]:
    role, _, model = text.partition("=")
    if not model:
        raise UsageError(f"--role takes ROLE=NAME, as in --role {roles[-1]}=my-model.")
    if role not in roles:
        raise UsageError(f'"{role}" is not a role of this command. {suggest(role, roles)}')
    return role, model
