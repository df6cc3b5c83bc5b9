"""The flags that say where the work runs."""

import importlib.util
import socket

import click

from envgen.errors import EnvgenError, UsageError


def _reachable(context: click.Context, option: click.Parameter, address: str | None) -> str | None:
    """Ray itself would go on trying a wrong address for minutes."""
    if address is None:
        return None
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not (port.isdecimal() and 0 < int(port[:6]) < 2**16):
        raise UsageError("--ray takes the HOST:PORT that `ray start --head` prints.")
    if importlib.util.find_spec("ray") is None:
        raise EnvgenError("--ray needs Ray. Install envgen's ray extra, here and on every node.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except (OSError, UnicodeError) as error:
        raise EnvgenError(
            f"No Ray cluster answers at {address} ({error}). Start one with `ray start --head`."
        ) from None
    return address


ray_option = click.option(
    "--ray",
    metavar="HOST:PORT",
    callback=_reachable,
    help="Run on the Ray cluster that this machine is a node of.",
)
workers_option = click.option(
    "--workers", type=click.IntRange(1, 1024), help="Processes to use.  [default: every core]"
)


def chosen_workers(workers: int | None, ray: str | None) -> int | str:
    from envgen.parallel.pool import cores

    if workers and ray:
        raise UsageError("--ray uses every core of the cluster. Drop --workers.")
    return ray or workers or cores()
