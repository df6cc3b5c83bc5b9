"""The one HTML file."""

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from envgen.errors import EnvgenError, UsageError
from envgen.files import write_whole
from envgen.pack.manifest import MANIFEST, RUNS, pack_folders
from envgen.report.content import content
from envgen.rollout.results import open_packs

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = (
    *("parts", "address", "values", "figures", "overview", "compare", "ontology", "tools"),
    *("handbook", "chat", "task", "browse", "main"),
)
MAX_PACKS = 100


def write_report(
    folders: Sequence[Path], target: Path | None, run: str | None, before: str | None
) -> dict[str, Any]:
    """Replaces `target` in one step, and gives the counts of what it shows."""
    if len(found := pack_folders(folders)) > MAX_PACKS:
        raise UsageError(
            f"A report holds at most {MAX_PACKS} packs, not {len(found):,}. Name some."
        )
    packs = open_packs(found)
    target = target or (folders[0] if len(folders) == 1 else Path()) / "report.html"
    if target.is_dir():
        raise UsageError(f"{target} is a folder. Give -o a file, such as {target / 'report.html'}.")
    own = (p.path / name for p in packs for name in (MANIFEST, RUNS, *p._manifest["files"]))
    if target.resolve() in map(Path.resolve, own):
        raise UsageError(f"{target} is one of the pack's own files. Give -o another name.")
    data = content(packs, run, before)
    try:
        write_whole(target, _page(data).encode())
    except EnvgenError as error:
        raise EnvgenError(f"{error} Choose another place with -o.") from None
    parts = data["packs"]
    return {
        "path": str(target),
        "packs": len(parts),
        "run": parts[0]["run"],
        "before": parts[0]["before"],
        "tasks": sum(part["total"] for part in parts),
        "tasks_shown": sum(len(part["tasks"]) for part in parts),
        "rollouts": sum(part["summary"]["rollouts"] for part in parts if part["summary"]),
        "rollouts_shown": sum(len(task["rollouts"]) for part in parts for task in part["tasks"]),
    }


def _page(data: dict[str, Any]) -> str:
    style = (_ASSETS / "style.css").read_text("utf-8")
    script = '"use strict";\n' + "\n".join(
        (_ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS
    )
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    # With no "<" in it, nothing in the data can end its element or open a comment.
    payload = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    title = data["packs"][0]["label"] if len(data["packs"]) == 1 else f"{len(data['packs'])} packs"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{html.escape(title)} · envgen report</title>
<style>{style}</style>
</head>
<body>
<noscript>This report needs JavaScript. It makes no network request.</noscript>
<script type="application/json" id="data">{payload}</script>
<script>{script}</script>
</body>
</html>
"""


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
