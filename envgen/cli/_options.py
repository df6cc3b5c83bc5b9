"""The flags that several commands share, and a way to add many at once."""

from collections.abc import Callable, Sequence
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
force_option = click.option(
    "--force", is_flag=True, help="Replace the folder even if it holds rollouts or other files."
)


def with_options(command: Command, options: Sequence[Decorator]) -> Command:
    """The help lists them in this order."""
    for option in reversed(options):
        command = option(command)
    return command
