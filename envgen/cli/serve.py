"""`envgen serve`."""

import os
from pathlib import Path

import click

from envgen.cli._options import Decorator
from envgen.errors import UsageError
from envgen.host.limits import Limits
from envgen.plural import counted


def _limit(flag: str, default: int, meaning: str, most: int | None = None) -> Decorator:
    kind = click.IntRange(1, most)
    return click.option(flag, type=kind, default=default, metavar="N", help=meaning)


@click.command(context_settings={"show_default": True})
@click.argument("packs", metavar="PACK...", nargs=-1, required=True, type=Path)
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8700, help="0 takes a free one.")
@_limit("--workers", 1, "Processes behind the one address.", most=256)
@click.option(
    "--journal",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A SQLite file in which live episodes survive a crash or a restart.",
)
@click.option(
    "--record",
    metavar="NAME",
    help="Store each graded episode in its pack, as a rollout of the agent of this name.",
)
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="A DNS name by which clients reach this server. May be repeated.",
)
@_limit("--max-episodes", Limits.episodes, "Live episodes.")
@_limit("--max-calls", Limits.calls, "Calls and replies in an episode.")
@_limit("--max-size", Limits.size, "Bytes in an episode: its steps, results and states.")
@_limit("--max-body", Limits.body, "Bytes in a request's body.")
@_limit("--max-depth", Limits.depth, "Levels of nesting in a request's body.", most=200)
@_limit("--max-idle", Limits.idle, "Seconds without a request until an episode expires.", 10**9)
@_limit("--max-open", Limits.open, "Packs that stay open in a worker after their last episode.")
def command(
    packs: tuple[Path, ...],
    host: str,
    port: int,
    workers: int,
    journal: Path | None,
    record: str | None,
    allow_host: tuple[str, ...],
    **most: int,
) -> None:
    """Host episodes of the packs over MCP and plain JSON.

    A PACK may also be a folder of packs. Each is opened when it is first used.

    The trainer's routes need the token in ENVGEN_TOKEN. Without it, one is made and printed.
    """
    from envgen.host.listing import Listing
    from envgen.host.server import Settings, serve

    given = os.environ.get("ENVGEN_TOKEN", "").strip()
    if not (given.isascii() and given.isprintable()):
        raise UsageError("ENVGEN_TOKEN goes in an HTTP header, so it must be plain ASCII.")
    if not host.strip():
        raise UsageError("--host is empty. Use 0.0.0.0 to listen on every address.")
    if record is not None and not record.strip():
        raise UsageError("--record needs a name for the agent, such as my-agent-v1.")
    listing = Listing(packs)

    def announce(url: str, token: str) -> None:
        count = sum(listed.tasks for listed in listing.packs.values())
        names = (
            ", ".join(listing.packs) if len(listing.packs) <= 5 else f"{len(listing.packs):,} packs"
        )
        if not given:
            click.echo(f"ENVGEN_TOKEN={token}")
        click.echo(f"Serving {names} ({counted(count, 'task')}) at {url}")

    limits = Limits(**{flag.removeprefix("max_"): value for flag, value in most.items()})
    settings = Settings(host, port, workers, given or None, journal, allow_host, limits, record)
    serve(listing, settings, announce)
