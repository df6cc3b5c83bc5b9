"""`envgen check`."""

import json
import sys
from dataclasses import asdict

import click


@click.command()
@click.argument("blueprint")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(blueprint: str, as_json: bool) -> None:
    """Report every problem of a blueprint.

    BLUEPRINT is a path or a built-in's name. It is read, its world is seeded, its tools are tried
    on random calls, and each request is turned into tasks. Only errors give exit status 1.
    """
    from envgen.blueprint.problems import BlueprintError
    from envgen.check.check import Checked, check_blueprint
    from envgen.fusion.sources import read_sources

    try:
        whole = read_sources([blueprint]).merged()
        checked = check_blueprint(whole.source, whole.filename)
        checked.problems = sorted(map(whole.located, checked.problems))
    except BlueprintError as error:  # in a bridge, or in one of its services
        checked = Checked(error.problems)
    if as_json:
        click.echo(
            json.dumps(
                {"ok": not checked.errors, "problems": list(map(asdict, checked.problems))},
                indent=1,
            )
        )
    else:
        for problem in checked.problems:
            click.echo(str(problem))
        errors, warnings = (
            len(checked.errors),
            sum(p.severity == "warning" for p in checked.problems),
        )
        click.echo(
            f"{blueprint}: {errors} error{'s' * (errors != 1)}, {warnings} "
            f"warning{'s' * (warnings != 1)}"
        )
    sys.exit(1 if checked.errors else 0)
