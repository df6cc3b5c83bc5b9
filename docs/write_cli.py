"""Writes cli.md from the commands themselves: `python docs/write_cli.py`."""

from pathlib import Path

import click

from envgen.cli import main

PAGE = Path(__file__).with_name("cli.md")
_INTRODUCTION = """# Command line

This is what `envgen COMMAND --help` prints. `python docs/write_cli.py` writes the page, so do not
edit it. [Formats and limits](formats.md#exit-status) has the exit statuses.
"""


def reference() -> str:
    root = click.Context(main, info_name="envgen", terminal_width=100, **main.context_settings)
    index, sections = ["| command | |", "|---|---|"], []
    for name in main.list_commands(root):
        command = main.get_command(root, name)
        assert command is not None
        index.append(f"| [`{name}`](#envgen-{name}) | {command.get_short_help_str(200)} |")
        text = command.get_help(click.Context(command, root, name, **command.context_settings))
        sections.append(f"## `envgen {name}`\n\n```text\n{text}\n```\n")
    return "\n".join([_INTRODUCTION, *index, "", *sections])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
