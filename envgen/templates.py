"""Fills in the text templates that a folder keeps beside its code."""

from functools import cache
from pathlib import Path
from string import Template
from typing import Any


class Templates:
    """The files of one folder, in which `{{name}}` stands for a value."""

    def __init__(self, module_file: str, pattern: str = "prompts/{}.txt") -> None:
        self._folder, self._pattern = Path(module_file).parent, pattern

    def fill(self, name: str, /, **values: object) -> str:
        """A missing value raises. Values are not searched for placeholders in their turn."""
        return _read(self, name).substitute(values)

    def chat(self, name: str, /, **values: object) -> list[dict[str, Any]]:
        """A chat in which the filled template is the user's only message."""
        return [{"role": "user", "content": self.fill(name, **values)}]


class _Template(Template):
    """Double braces, because the texts are full of prices, shell lines, JSON and f-strings."""

    pattern = r"\{\{(?P<named>\w+)\}\}"  # type: ignore[assignment]


@cache
def _read(templates: Templates, name: str) -> Template:
    return _Template((templates._folder / templates._pattern.format(name)).read_text("utf-8"))


def phrases(module_file: str) -> dict[str, Any]:
    """The `phrases.yaml` beside a module: short texts, to be filled with `str.format`."""
    return read_yaml(Path(module_file).with_name("phrases.yaml"))


@cache
def read_yaml(path: Path) -> dict[str, Any]:
    import yaml  # not needed for `--help`

    return dict(yaml.safe_load(path.read_bytes()))
