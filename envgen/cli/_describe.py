"""The flags and the steps of `generate` that involve a model."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from envgen.cli._model import model_options
from envgen.cli._options import Command, with_options
from envgen.errors import EnvgenError, UsageError
from envgen.llm.settings import Settings
from envgen.pack.manifest import DEFAULT_FOLDER
from envgen.plural import counted

if TYPE_CHECKING:
    from envgen.design.run import DomainResult
    from envgen.episode.environment import Environment
    from envgen.fusion.sources import Sources
    from envgen.grading.task import Task

# Makes a pack from a blueprint's text and file name, in a folder.
Build = Callable[[str, str, Path], object]

MOST_DOMAINS = 100
HOME = "_designs"  # beside the packs: drafts, and the replies that were paid for


@dataclass
class ModelFlags:
    describe: str | None
    api: Path | None
    domains: int | None
    reword: bool
    models: Settings
    spent: int = 0  # tokens, since --budget covers the whole command

    @property
    def designs(self) -> bool:
        return self.describe is not None or self.api is not None

    @property
    def bridges(self) -> bool:
        """Whether a model was given for nothing else, and so is to design a bridge."""
        return not (self.designs or self.reword) and self.models != Settings()


def describe_options(command: Command) -> Command:
    """Adds the flags, and hands them to the command as one argument, `flags: ModelFlags`."""

    @functools.wraps(command)
    def with_flags(*args: Any, models: Settings, **rest: Any) -> Any:
        names = ("describe", "api", "domains", "reword")
        flags = ModelFlags(**{name: rest.pop(name) for name in names}, models=models)
        if flags.domains and (flags.api or flags.describe is None):
            raise UsageError("--domains expands the theme given to --describe, without --from.")
        if flags.reword:
            models.endpoint("reworder")
            models.endpoint("reviewer")
        elif not flags.designs and models != Settings() and len(rest["sources"]) < 2:
            raise UsageError(
                "Model flags go with --describe, --from, --reword or several blueprints."
            )
        return command(*args, flags=flags, **rest)

    options = [
        click.option(
            "--describe",
            metavar="TEXT_OR_FILE",
            help="Have a model design the service from a sentence or a document.",
        ),
        click.option(
            "--from",
            "api",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="Keep the tools of this MCP or OpenAI tool list, or OpenAPI 3 file.",
        ),
        click.option(
            "--domains",
            type=click.IntRange(1, MOST_DOMAINS),
            metavar="N",
            help="Expand the description, as a theme, into N services; -o is their parent.",
        ),
        click.option("--reword", is_flag=True, help="Reword prompts in a persona's voice."),
        model_options("designer", "reviewer", "reworder", batch=True, budget="400,000 a domain"),
    ]
    return with_options(with_flags, options)


def design_packs(
    flags: ModelFlags, size: Mapping[str, int], out: Path | None, build: Build
) -> None:
    """Designs what the flags ask for and builds each pack; raises at the end if any failed."""
    from envgen.design.api import read_api
    from envgen.design.brief import Brief, read_description
    from envgen.design.plan import Size
    from envgen.design.run import design

    api = read_api(flags.api) if flags.api else None
    for note in api.notes if api else ():
        _tell(f"Note: {note}")
    description = (api and api.about) or "The service behind the API below."
    if flags.describe is not None:
        description = read_description(flags.describe)
    parent = out if out and flags.domains else _beside(out)
    brief = Brief(description, Size(**size), api)
    outcomes, flags.spent = design(brief, flags.domains, flags.models, parent / HOME, _tell)
    failures: list[tuple[DomainResult, EnvgenError]] = []
    for outcome in outcomes:
        try:
            _build(outcome, parent, None if flags.domains else out, build)
        except EnvgenError as error:
            if error.exit_code == 3:
                raise
            failures.append((outcome, error))
    if failures:
        lines = [_failure(outcome, error) for outcome, error in failures]
        if flags.domains:
            lines.insert(0, f"{len(failures)} of {counted(len(outcomes), 'domain')} failed.")
        raise EnvgenError("\n".join(lines))


def designed_bridge(flags: ModelFlags, sources: "Sources", out: Path | None) -> tuple[str, str]:
    """The text and the path of a model's bridge between the services."""
    from envgen.design.bridge import design_bridge

    if sources.bridges:
        raise UsageError("Give either a bridge or a model to design one.")
    return design_bridge(sources.blueprints(), flags.models, _beside(out) / HOME, _tell)


def reword_tasks(
    flags: ModelFlags,
    out: Path,
    environment: "Environment",
    tasks: Iterable["Task"],
    count: int,
    write: Callable[["Task"], object],
) -> None:
    """Writes the `count` tasks of the pack that will be at `out`, with their prompts reworded."""
    import asyncio

    from envgen.design.reword import KEPT, TOKENS_A_TASK, reword
    from envgen.llm.client import Client

    given, blueprint = flags.models.budget, environment.program.blueprint
    budget = max(given - flags.spent, 1) if given else TOKENS_A_TASK * count
    cache = _beside(out) / HOME / f"{blueprint.service.name}-rewordings.jsonl"
    client = Client(replace(flags.models, budget=budget), cache)

    async def run() -> None:
        verdicts: Counter[str] = Counter()
        async with client:
            reworded = reword(client, blueprint, environment.fingerprint, tasks, count)
            async with aclosing(reworded):
                async for task, verdict in reworded:
                    write(task)
                    verdicts[verdict] += 1
        _tell(f"Reworded {verdicts.pop(KEPT, 0):,} of {counted(count, 'prompt')}.")
        for why, left in verdicts.most_common():
            _tell(f"  {left:,} {'stays as it was' if left == 1 else 'stay as they were'}: {why}.")

    try:
        asyncio.run(run())
    finally:
        flags.spent += client.budget.spent
        if client.budget.stages:
            _tell(client.budget.table())


def _beside(out: Path | None) -> Path:
    """The folder that will hold the pack."""
    return DEFAULT_FOLDER if out is None else out.resolve().parent


def _build(outcome: "DomainResult", parent: Path, out: Path | None, build: Build) -> None:
    import hashlib

    from envgen.blueprint.parse import parse

    if isinstance(outcome.result, EnvgenError):
        raise outcome.result
    source, filename = outcome.result.draft.text(imports=True), str(outcome.path)
    _tell(f"Designed {filename}; repair rounds: {outcome.result.repairs}.")
    for finding in outcome.result.findings:
        _tell(f"  Left unrepaired: {finding}")
    if out is None:
        out = parent / (outcome.domain or parse(source, filename).service.name)
        # The model chose this name, so it is no leave to replace something else of that name.
        held = out / "blueprint.py"
        if out.exists() and not (held.is_file() and held.read_bytes() == source.encode()):
            out = out.with_name(f"{out.name}-{hashlib.sha256(source.encode()).hexdigest()[:6]}")
    build(source, filename, out)


def _failure(outcome: "DomainResult", error: EnvgenError) -> str:
    text = f"{outcome.domain}: {error}" if outcome.domain else str(error)
    if outcome.path:
        text += f"\nThe best draft is {outcome.path}. Edit it, then pass it to `envgen generate`."
    return text


def _tell(text: str) -> None:
    click.echo(text, err=True)
