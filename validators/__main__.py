"""python -m validators PACK..."""

import json
import sys
from pathlib import Path

import click

from validators.validate import validate

_SHOWN = 50


@click.command()
@click.argument("packs", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print every finding as JSON.")
@click.option("--no-service", is_flag=True, help="Do not run the Python in the pack's service/.")
def command(packs: tuple[Path, ...], as_json: bool, no_service: bool) -> None:
    """Check packs from outside. The exit status is 1 if anything is found."""
    results = []
    for folder in packs:
        findings, counts = validate(folder, service=not no_service)
        results.append(
            {"pack": str(folder), "checked": counts, "findings": [f._asdict() for f in findings]}
        )
        if not as_json:
            for finding in findings[:_SHOWN]:
                click.echo(f"{folder}: {finding}")
            if len(findings) > _SHOWN:
                click.echo(f"{folder}: and {len(findings) - _SHOWN} more, which --json lists")
            checked = "".join(f", {count:,} {name}" for name, count in counts.items())
            click.echo(f"{folder}: {len(findings)} finding{'s' * (len(findings) != 1)}{checked}")
    if as_json:
        click.echo(json.dumps(results, indent=1))
    sys.exit(1 if any(result["findings"] for result in results) else 0)


if __name__ == "__main__":
    command(prog_name="python -m validators")
