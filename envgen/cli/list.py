"""`envgen list`."""

import json
from dataclasses import asdict
from itertools import groupby

import click

from envgen.cli._options import json_option


@click.command("list")
@click.argument("wanted", nargs=-1, metavar="[SECTOR_OR_NAME]...")
@json_option
def command(wanted: tuple[str, ...], as_json: bool) -> None:
    """List the domains that come with envgen, by sector.

    Each one's name can be given to `generate` or `check` in place of a blueprint's path.
    """
    from envgen.domains import domains

    found = domains(wanted)
    if as_json:
        click.echo(json.dumps([asdict(domain) for domain in found], indent=1))
        return
    width = max(len(domain.name) for domain in found)
    for sector, members in groupby(found, lambda domain: domain.sector):
        click.echo(sector)
        for domain in members:
            marks = f" [{', '.join(domain.marks)}]" if domain.marks else ""
            click.echo(f"  {domain.name:{width}}  {domain.description}{marks}")
