"""`envgen export`."""

import json
from pathlib import Path
from typing import Any

import click

from envgen.errors import UsageError
from envgen.plural import counted

DATASETS = ("jsonl", "parquet", "sft")
TRAINERS = ("trl", "verl", "verifiers", "openenv", "nemo-gym", "inspect")
CONTEXT = 32_768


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
# Each of these has the name of a field of `Options`, and is None unless it is given.
@click.option(
    "--dialogue", is_flag=True, default=None, help="A scripted user brings the requests in turns."
)
@click.option(
    "--spoken", is_flag=True, default=None, help="The user listens, and the agent's words count."
)
@click.option(
    "--handbook",
    is_flag=True,
    default=None,
    help="The policy is in articles that must be searched for.",
)
@click.option(
    "--noise", metavar="LEVEL", type=float, help="From 0 to 1: unreliable tools, a muddled user."
)
@click.option("--search", is_flag=True, default=None, help="Tools must be found by searching.")
@click.option("--seed", type=int, help="Seeds the noise, the user and the mix.  [default: 0]")
@click.option("--recipe", help="A recipe whose `export` list mixes those options by share.")
@click.option(
    "--hold-out",
    metavar="PACK",
    type=Path,
    multiple=True,
    help="A pack whose tasks all go to the test split. Repeat it for more.",
)
@click.option(
    "--context",
    metavar="TOKENS",
    type=click.IntRange(min=2048),
    help=f"The model's context. Longer rows are reported.  [default: {CONTEXT}]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the export's manifest.")
def command(
    packs: tuple[Path, ...],
    format_name: str,
    output: Path,
    reward: str | None,
    origin: str | None,
    recipe: str | None,
    hold_out: tuple[Path, ...],
    context: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Write packs as a dataset, or as a trainer's environment.

    A PACK may also be a folder of packs.
    """
    if reward and format_name not in TRAINERS:
        raise UsageError(f"--reward is for the trainers' formats: {', '.join(TRAINERS)}.")
    if origin and format_name != "sft":
        raise UsageError("--from is for --format sft.")
    if context and format_name not in ("sft", *TRAINERS):
        raise UsageError(f"--context is for sft and the trainers' formats, not {format_name}.")
    flags = {name: value for name, value in options.items() if value is not None}
    if origin == "rollouts" and (recipe or "seed" in flags):
        flag = "--recipe" if recipe else "--seed"
        raise UsageError(f"{flag} cannot go with --from rollouts: each keeps its own options.")

    from envgen.export.write import Order, export

    reward, origin, context = reward or "binary", origin or "solutions", context or CONTEXT
    order = Order(packs, format_name, reward, origin, flags, recipe, hold_out, context)
    manifest = export(order, output)
    if too_long := manifest.get("too_long"):
        click.echo(
            f"Warning: {counted(len(too_long), 'row')} may not fit a context of {context:,} "
            f"tokens, and would be cut short. --context {max(too_long.values())} fits them all. "
            "export.json lists them under too_long.",
            err=True,
        )
    if as_json:
        click.echo(json.dumps(manifest, indent=2))
        return
    counts = " and ".join(f"{count:,} {split}" for split, count in manifest["rows"].items())
    click.echo(f"Wrote {counts} rows to {output}. Its README.md says how to use them.")
    if repeated := manifest["repeated"]:
        was, is_ = ("was", "is") if repeated == 1 else ("were", "are")
        click.echo(f"{repeated:,} {was} in more than one pack, and {is_} written once.")
