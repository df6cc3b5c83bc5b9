"""The dataset card: what an export holds, how it was made, and how to use it."""

import json
from pathlib import Path
from typing import Any

import yaml

from envgen.export.formats import FORMATS
from envgen.export.tables import features
from envgen.files import sha256
from envgen.plural import counted
from envgen.templates import Templates

_USAGE = Templates(__file__, "usage/{}.md")
_SOURCES = {
    "solutions": "The transcripts are those of a reference agent that follows each task's "
    "solution. Its words are filled in from patterns. No model wrote them.",
    "rollouts": "The transcripts are model-written: curated rollouts that earned reward 1.",
}


def card(manifest: dict[str, Any], folder: Path) -> str:
    name, packs = manifest["format"], manifest["packs"]
    form = FORMATS[name]
    files = {split: form.file.format(split) for split, rows in manifest["rows"].items() if rows}
    data_files = [{"split": split, "path": path} for split, path in files.items()]
    front = {
        "tags": ["synthetic", "tool-use", "envgen"],
        "configs": [{"config_name": "default", "data_files": data_files}],
        "dataset_info": {"features": features(form.columns)},
    }
    parts = [
        f"---\n{yaml.safe_dump(front, sort_keys=False)}---",
        f"# {', '.join(packs)}: {name} export",
        f"Synthetic tool-use tasks, exported by envgen {manifest['envgen']}.",
        "| file | rows | SHA-256 |\n|---|--:|---|\n"
        + "\n".join(
            f"| `{path}` | {manifest['rows'][split]} | `{sha256(folder / path)}` |"
            for split, path in files.items()
        ),
        "`export.json` has these counts, and the hash of every file.",
    ]
    if "options" in manifest:
        shares = "\n".join(f"- `{json.dumps(portion)}`" for portion in manifest["options"])
        parts += ["Each row has the `options` of its episode. By share, they are:", shares]
    if manifest["held_out"]:
        parts.append(f"Held out, and so wholly in `test`: {', '.join(manifest['held_out'])}.")
    parts.append("## Use")
    if "reward" in manifest:
        parts += [_usage("serve", reward=manifest["reward"]), _usage(name)]
    else:
        parts.append(_usage("dataset"))
    parts += [
        "## How it was made",
        "A program, the pack's blueprint, describes each service. Running it gave the database, "
        "the tasks, their solutions and the reward.",
    ]
    if "from" in manifest:
        parts.append(_SOURCES[manifest["from"]])
    if manifest["models"]:
        parts.append(f"Models: `{json.dumps(manifest['models'])}`.")
    for pack_name, pack in packs.items():
        parts += [f"### {pack_name}", *_pack(pack)]
    return "\n\n".join(parts) + "\n"


def _pack(pack: dict[str, Any]) -> list[str]:
    lines = [f"{pack['rows']['train']} train and {pack['rows']['test']} test rows."]
    if "blueprint" in pack["manifest"].get("model_written", []):
        lines.append("The blueprint is model-written.")
    if reworded := pack["reworded"]:
        rows = counted(reworded, "row", commas=False)
        lines.append(f"In {rows} the user's message is model-written.")
    return [
        " ".join(lines),
        "Its `pack.json`, with the seed, recipe, versions and hashes that reproduce it:",
        f"```json\n{json.dumps(pack['manifest'], indent=2)}\n```",
    ]


def _usage(name: str, **values: str) -> str:
    return _USAGE.fill(name, **values).strip()
