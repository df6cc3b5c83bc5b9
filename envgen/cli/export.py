"""`envgen export`."""

import json
from pathlib import Path

import click

from envgen.errors import UsageError

DATASETS = ("jsonl", "parquet", "sft")
TRAINERS = ("trl", "verl", "verifiers", "openenv", "nemo-gym")


@click.command("export")
@click.argument("packs", metavar="PACK...", nargs=-1, required=True, type=Path)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(DATASETS + TRAINERS),
    required=True,
    help="A dataset, or the trainer to write an adapter for.",
)
@click.option(
    "-o", "--out", "output", metavar="DIR", type=Path, required=True, help="Where to write."
)
@click.option(
    "--reward",
    type=click.Choice(["binary", "progress"]),
    help="What a trainer's adapter pays.  [default: binary]",
)
@click.option(
    "--from",
    "origin",
    type=click.Choice(["solutions", "rollouts"]),
    help="What sft transcripts are made from.  [default: solutions]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the export's manifest.")
def command(
    packs: tuple[Path, ...],
    format_name: str,
    output: Path,
    reward: str | None,
    origin: str | None,
    as_json: bool,
) -> None:
    """Write packs as a dataset, or as a trainer's environment."""
    if reward and format_name not in TRAINERS:
        raise UsageError(f"--reward is for the trainers' formats: {', '.join(TRAINERS)}.")
    if origin and format_name != "sft":
        raise UsageError("--from is for --format sft.")

    from envgen.export.write import export

    manifest = export(packs, format_name, output, reward or "binary", origin or "solutions")
    if as_json:
        click.echo(json.dumps(manifest, indent=2))
        return
    counts = " and ".join(f"{count:,} {split}" for split, count in manifest["rows"].items())
    click.echo(f"Wrote {counts} rows to {output}. Its README.md says how to use them.")
    if repeated := manifest["repeated"]:
        was, is_ = ("was", "is") if repeated == 1 else ("were", "are")
        click.echo(f"{repeated:,} {was} in more than one pack, and {is_} written once.")
