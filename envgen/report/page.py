"""The one HTML file."""

import base64
import hashlib
import html
import json
from pathlib import Path
from typing import Any

from envgen.errors import EnvgenError, UsageError
from envgen.files import write_whole
from envgen.pack.manifest import MANIFEST, RUNS
from envgen.pack.pack import Pack
from envgen.report.content import content

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("parts", "figures", "ontology", "tools", "task", "browse", "main")


def write_report(pack: Pack, target: Path, run: int | None = None) -> dict[str, Any]:
    """Replaces `target` in one step, and gives the counts of what it shows."""
    if target.is_dir():
        raise UsageError(f"{target} is a folder. Give -o a file, such as {target / 'report.html'}.")
    own = {(pack.path / name).resolve() for name in (MANIFEST, RUNS, *pack._manifest["files"])}
    if target.resolve() in own:
        raise UsageError(f"{target} is one of the pack's own files. Give -o another name.")
    data = content(pack, run)
    try:
        write_whole(target, _page(data).encode())
    except EnvgenError as error:
        raise EnvgenError(f"{error} Choose another place with -o.") from None
    return {
        "path": str(target),
        "run": data["run"],
        "tasks": data["total"],
        "tasks_shown": len(data["tasks"]),
        "rollouts": data["summary"]["rollouts"] if data["summary"] else 0,
        "rollouts_shown": sum(len(task["rollouts"]) for task in data["tasks"]),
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
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{html.escape(data["name"])} · envgen report</title>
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
