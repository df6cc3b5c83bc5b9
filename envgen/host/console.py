"""An episode in the terminal, with a person as the agent."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.episode.episode import Episode
from envgen.errors import suggest
from envgen.grading.task import Task

_HELP = """\
TOOL name=value ...   call a tool; or TOOL {"name": "value"}
/tools [TOOL]         list the tools, or show one's schema
/policy               show the system message again
/say TEXT             answer the user
/changes              show what has changed so far
/solution             show the reference calls
/grade                finish and see the grade (or Ctrl-D)"""
_COMMANDS = ["/tools", "/policy", "/say", "/changes", "/solution", "/grade", "/help"]


class Console:
    def __init__(self, episode: Episode, task: Task, show: Callable[[str], None]) -> None:
        self._episode = episode
        self._task = task
        self._show = show

    def run(self) -> None:
        system, *others = self._episode.messages
        self._show(f"{system['content']}\n\nTools:\n{self._tools('')}\n\n{_HELP}\n")
        self._show(f"Task {self._task.id}")
        for message in others:
            self._show(f"{message['role'].capitalize()}: {message['content']}")
        for line in _lines([*self._functions(), *_COMMANDS]):
            word, _, rest = line.strip().partition(" ")
            if word == "/grade":
                return
            ended = self._episode.ended
            if word:
                self._show(self._answer(word, rest.strip()))
            if self._episode.ended and not ended:
                last = "/say" if self._episode.options.spoken else REPORT_TOOL
                self._show(f"The conversation is over. Only {last} and /grade are left.")

    def _answer(self, word: str, rest: str) -> str:
        match word:
            case "/help":
                return _HELP
            case "/tools":
                return self._tools(rest)
            case "/policy":
                return str(self._episode.messages[0]["content"])
            case "/changes":
                return _pretty(self._episode.changes())
            case "/solution":
                calls = self._task.to_json()["solution"]
                return "\n".join(f"{c['name']} {json.dumps(c['arguments'])}" for c in calls)
            case "/say":
                message = self._episode.reply(rest)
                return "The user has finished." if message is None else f"User: {message}"
        if word.startswith("/"):
            return f"There is no command {word}. {suggest(word, _COMMANDS)}"
        try:
            arguments = rest if rest.startswith("{") else self._pairs(word, rest)
        except ValueError as error:
            return f"Not called: {error}."
        result = self._episode.call(word, arguments)
        return _pretty(result.value) if result.ok else f"Error: {result.error}"

    def _functions(self) -> dict[str, dict[str, Any]]:
        return {tool["function"]["name"]: tool["function"] for tool in self._episode.tools}

    def _tools(self, name: str) -> str:
        functions = self._functions()
        if name in functions:
            return _pretty(functions[name])
        if name:
            return f"There is no tool {name}. {suggest(name, functions)}"
        return "\n".join(
            f"  {name}({', '.join(function['parameters'].get('properties', {}))})"
            for name, function in functions.items()
        )

    def _pairs(self, tool: str, text: str) -> dict[str, Any]:
        """A value is text where the schema wants text, and otherwise JSON if it reads as such."""
        schemas = self._functions().get(tool, {}).get("parameters", {}).get("properties", {})
        arguments: dict[str, Any] = {}
        for pair in shlex.split(text):
            name, equals, value = pair.partition("=")
            if not equals:
                raise ValueError(
                    f'"{pair}" is not name=value. Put quotes around a value with spaces'
                )
            arguments[name] = value
            kinds = _types(schemas.get(name, {}))
            if "string" not in kinds or (value == "null" and "null" in kinds):
                with suppress(ValueError, RecursionError):
                    arguments[name] = json.loads(value)
            if "array" in kinds and isinstance(arguments[name], str):  # a,b or [a,b]
                arguments[name] = [item.strip() for item in value.strip("[]").split(",") if item]
        return arguments


def _types(schema: dict[str, Any]) -> list[str]:
    own = schema.get("type", [])
    nested = [kind for option in schema.get("anyOf", []) for kind in _types(option)]
    return ([own] if isinstance(own, str) else own) + nested


def _pretty(value: object) -> str:
    if isinstance(value, list) and value:
        return "\n".join(json.dumps(item, ensure_ascii=False) for item in value)
    return json.dumps(value, ensure_ascii=False, indent=2)


def _lines(words: list[str]) -> Iterator[str]:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        yield from sys.stdin
        return
    with suppress(ImportError):  # Windows has no readline
        import readline

        readline.set_completer_delims(" ")
        readline.set_completer(lambda text, n: [*(w for w in words if w.startswith(text)), None][n])
        readline.parse_and_bind("tab: complete")
    with suppress(EOFError):
        while True:
            yield input("> ")
