"""The flags and the steps of `generate` that involve a model."""

import functools
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import aclosing, contextmanager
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
    from envgen.design.brief import Brief
    from envgen.design.run import DomainResult
    from envgen.episode.environment import Environment
    from envgen.fusion.sources import Sources
    from envgen.grading.task import Task
    from envgen.llm.client import Client

# Makes a pack from a blueprint's text and file name, in a folder.
Build = Callable[[str, str, Path], object]

MOST_DOMAINS = 100
MOST_SHOWN = 20
MOST_WORDINGS = 12
HOME = "_designs"  # beside the packs: drafts, and the replies that were paid for


@dataclass
class ModelFlags:
    describe: str | None
    origin: Path | None  # of --from
    only: tuple[str, ...]
    show_rows: int
    domains: int | None
    reword: bool
    wordings: int
    models: Settings
    spent: int = 0  # tokens, since --budget covers the whole command

    @property
    def designs(self) -> bool:
        return self.describe is not None or self.origin is not None

    def tables(self, data: Path | None) -> Path | None:
        """The database or folder whose tables a design is to stand on."""
        from envgen.data.sources import holds_tables

        if self.origin and holds_tables(self.origin):
            return self.origin
        return data if self.designs else None

    @property
    def bridges(self) -> bool:
        """Whether a model was given for nothing else, and so is to design a bridge."""
        return not (self.designs or self.reword or self.wordings) and self.models != Settings()


def describe_options(command: Command) -> Command:
    """Adds the flags, and hands them to the command as one argument, `flags: ModelFlags`."""

    @functools.wraps(command)
    def with_flags(*args: Any, models: Settings, **rest: Any) -> Any:
        names = ("describe", "origin", "only", "show_rows", "domains", "reword", "wordings")
        flags = ModelFlags(**{name: rest.pop(name) for name in names}, models=models)
        if flags.domains and (flags.origin or rest["data"] or flags.describe is None):
            raise UsageError(
                "--domains expands the theme given to --describe, without --from or --data."
            )
        if flags.only and not (flags.origin or flags.tables(rest["data"])):
            raise UsageError("--only picks a part of --from, or of --data with --describe.")
        if flags.show_rows and not flags.tables(rest["data"]):
            raise UsageError("--show-rows goes with a design on tables, from --from or --data.")
        if flags.reword or flags.wordings:
            models.endpoint("reworder")
            models.endpoint("reviewer")
        elif not flags.designs and models != Settings() and len(rest["sources"]) < 2:
            raise UsageError(
                "Model flags go with --describe, --from, --reword or several blueprints, or with "
                "--wordings."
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
            "origin",
            type=click.Path(exists=True, path_type=Path),
            help="Keep the tools of an OpenAPI, Swagger, MCP or function list file; or design on "
            "the tables of a SQLite file or a folder.",
        ),
        click.option(
            "--only",
            metavar="PATTERN",
            multiple=True,
            help="Take just the tools with this name, tag or path, or the tables with this name. "
            "* is any text. Can be repeated.",
        ),
        click.option(
            "--show-rows",
            type=click.IntRange(0, MOST_SHOWN),
            default=0,
            metavar="N",
            help="Let the designer see N rows of each table.  [default: 0]",
        ),
        click.option(
            "--domains",
            type=click.IntRange(1, MOST_DOMAINS),
            metavar="N",
            help="Expand the description, as a theme, into N services; -o is their parent.",
        ),
        click.option(
            "--wordings",
            type=click.IntRange(0, MOST_WORDINGS),
            default=0,
            metavar="N",
            help="Have a model write and check N more wordings of each request, once.",
        ),
        click.option("--reword", is_flag=True, help="Reword prompts in a persona's voice."),
        model_options("designer", "reviewer", "reworder", batch=True, budget="400,000 a domain"),
    ]
    return with_options(with_flags, options)


def read_brief(
    flags: ModelFlags, size: Mapping[str, int], data: Path | None, read_as: Collection[str]
) -> "Brief":
    """Reads all that the user gave, and says what of it will be lost."""
    from envgen.design.api import read_api
    from envgen.design.brief import Brief, read_description
    from envgen.design.database import read_database
    from envgen.design.plan import Size
    from envgen.design.standard import check_tools

    counts = {key: count for key, count in size.items() if key != "library"}
    tables, least = flags.tables(data), Size(**counts)
    if library := bool(size.get("library")):
        check_tools()
    api = read_api(flags.origin, flags.only) if flags.origin and flags.origin != tables else None
    description = (
        (api.about or "The service behind the API below.")
        if api
        else "A service on the tables below."
    )
    if flags.describe is not None:
        description = read_description(flags.describe)
    notes, database = api.notes if api else [], None
    if tables:
        database = read_database(tables, () if api else flags.only, read_as, flags.show_rows)
        least = replace(least, entities=min(least.entities, len(database.classes.entities)))
        notes = [*notes, *database.notes]
    for note in notes:
        _tell(f"Note: {note}")
    return Brief(description, least, api, database, library)


def design_packs(flags: ModelFlags, brief: "Brief", out: Path | None, build: Build) -> None:
    """Designs what the flags ask for and builds each pack; raises at the end if any failed."""
    from envgen.design.run import design

    parent = out if out and flags.domains else _beside(out)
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
        lines = [_failure(outcome, error, brief) for outcome, error in failures]
        if flags.domains:
            lines.insert(0, f"{len(failures)} of {counted(len(outcomes), 'domain')} failed.")
        raise EnvgenError("\n".join(lines))


def designed_bridge(flags: ModelFlags, sources: "Sources", out: Path | None) -> tuple[str, str]:
    """The text and the path of a model's bridge between the services."""
    from envgen.design.bridge import design_bridge

    if sources.bridges:
        raise UsageError("Give either a bridge or a model to design one.")
    return design_bridge(sources.blueprints(), flags.models, _beside(out) / HOME, _tell)


def more_worded(flags: ModelFlags, source: str, filename: str, out: Path | None) -> str:
    """The blueprint with a model's further wordings."""
    import asyncio

    from envgen.blueprint.parse import parse
    from envgen.design.wordings import TOKENS_A_REQUEST, more_wordings, with_wordings

    blueprint = parse(source, filename)
    count = len(blueprint.requests)
    cache = _beside(out) / HOME / f"{blueprint.service.name}-wordings.jsonl"

    async def run(client: "Client") -> dict[str, list[str]]:
        async with client:
            return await more_wordings(client, blueprint, flags.wordings)

    with _client(flags, TOKENS_A_REQUEST * max(count, 1), cache) as client:
        more = asyncio.run(run(client))
    _tell(f"Kept {sum(map(len, more.values()))} of {count * flags.wordings} new wordings.")
    return with_wordings(blueprint, more)


@contextmanager
def _client(flags: ModelFlags, usual: int, cache: Path) -> Iterator["Client"]:
    """One with what is left of the command's budget."""
    from envgen.llm.client import Client

    given = flags.models.budget
    client = Client(
        replace(flags.models, budget=max(given - flags.spent, 1) if given else usual), cache
    )
    try:
        yield client
    finally:
        flags.spent += client.budget.spent
        if client.budget.stages:
            _tell(client.budget.table())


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

    blueprint = environment.program.blueprint
    cache = _beside(out) / HOME / f"{blueprint.service.name}-rewordings.jsonl"

    async def run(client: "Client") -> None:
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

    with _client(flags, TOKENS_A_TASK * count, cache) as client:
        asyncio.run(run(client))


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


def _failure(outcome: "DomainResult", error: EnvgenError, brief: "Brief") -> str:
    text = f"{outcome.domain}: {error}" if outcome.domain else str(error)
    if outcome.path:
        data = f" --data {brief.database.path}" if brief.database else ""
        text += (
            f"\nThe best draft is {outcome.path}. Edit it, then pass it to `envgen generate{data}`."
        )
    return text


def _tell(text: str) -> None:
    click.echo(text, err=True)
