"""Reading exports back."""

import json
from pathlib import Path

LOCKERS = Path(__file__).with_name("lockers.py")


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def rows(folder):
    return [row for path in sorted(folder.glob("*.jsonl")) for row in lines(path)]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}
