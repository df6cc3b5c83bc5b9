"""`python -m benchmarks [NAME]...`."""

import platform
import subprocess
import sys

import click

from benchmarks.measure import ROOT
from envgen.parallel.pool import cores

NAMES = [
    "episodes",
    "listening",
    "handbook",
    "worlds",
    "startup",
    "generation",
    "blueprints",
    "depth",
    "library",
    "release",
    "host",
    "capacity",
    "report",
]


@click.command(epilog=f"The names are: {', '.join(NAMES)}.")
@click.argument("names", nargs=-1, metavar="[NAME]...", type=click.Choice(NAMES))
@click.option(
    "--tasks",
    type=click.IntRange(min=1000),
    default=100_000,
    show_default=True,
    help="The size of generation's two large runs.",
)
@click.option(
    "--environments",
    type=click.IntRange(min=1),
    default=100,
    show_default=True,
    help="How many packs library makes, at least.",
)
def main(names: tuple[str, ...], tasks: int, environments: int) -> None:
    """Run the named benchmarks, or all of them."""
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    print(f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in names or NAMES:
        print(f"\n== {name}")
        # Each has its own process, since a child's peak memory starts from its parent's.
        given = {"generation": tasks, "library": environments}.get(name, "")
        code = f"from benchmarks.{name} import main; main({given})"
        if status := subprocess.run([sys.executable, "-uc", code], cwd=ROOT).returncode:
            sys.exit(status)


main()
