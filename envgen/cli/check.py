"""`envgen check`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import click

from envgen.cli._data import data_option, filling, read_as_option
from envgen.cli._options import json_option
from envgen.errors import UsageError
from envgen.plural import counted


@click.command()
@click.argument("blueprint")
@data_option
@read_as_option
@json_option
def command(blueprint: str, data: Path | None, read_as: tuple[str, ...], as_json: bool) -> None:
    """Report every problem of a blueprint.

    BLUEPRINT is a path or a name from `envgen list`. It is read, its world is seeded, its tools
    are tried on random calls, and each request is turned into tasks. Only errors give exit
    status 1.
    """
    if read_as and data is None:
        raise UsageError("--read-as goes with --data.")

    from envgen.blueprint.problems import BlueprintError
    from envgen.check.check import Checked, check_blueprint
    from envgen.check.other_values import other_values
    from envgen.fusion.sources import read_sources

    fill = filling(data, read_as)
    try:
        whole = read_sources([blueprint]).merged()
        checked = check_blueprint(whole.source, whole.filename, fill=fill)
        found = [*checked.problems, *other_values(checked, fill)]
        checked.problems = sorted(map(whole.located, found))
    except BlueprintError as error:  # in a bridge, or in one of its services
        checked = Checked(error.problems)
    if as_json:
        problems = list(map(asdict, checked.problems))
        click.echo(json.dumps({"ok": not checked.errors, "problems": problems}, indent=1))
    else:
        for problem in checked.problems:
            click.echo(str(problem))
        errors = counted(len(checked.errors), "error")
        warnings = counted(sum(p.severity == "warning" for p in checked.problems), "warning")
        click.echo(f"{blueprint}: {errors}, {warnings}")
    sys.exit(1 if checked.errors else 0)
