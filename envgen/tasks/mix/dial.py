"""The dial of depth: the settings of a recipe that one number gives."""

from typing import Any

import yaml

from envgen.resources import bundled

DEEPEST = 10


def settings_at(depth: int) -> dict[str, Any]:
    dial = yaml.safe_load((bundled("recipes") / "dial" / "depth.yaml").read_text("utf-8"))
    return {key: _at(points, depth) for key, points in dial.items()}


def _at(points: dict[int, Any], depth: int) -> Any:
    below = max(point for point in points if point <= depth)
    above = min((point for point in points if point >= depth), default=below)
    if above == below:
        return points[below]
    return _between(points[below], points[above], (depth - below) / (above - below))


def _between(low: Any, high: Any, part: float) -> Any:
    if isinstance(low, dict):
        return {key: _between(low.get(key, 0), high.get(key, 0), part) for key in low | high}
    if isinstance(low, list):
        return [_between(a, b, part) for a, b in zip(low, high, strict=True)]
    value = low + (high - low) * part
    return round(value) if isinstance(low + high, int) else round(value, 4)
