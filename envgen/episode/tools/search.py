"""Tool search: the service's tools are not listed, and work once a search has shown them."""

import copy
import math
import re
from typing import Any, NamedTuple

from envgen.engine.program import Program
from envgen.episode.options import Options
from envgen.episode.tools.layer import Added, Layer, Response, Scene, Schema, failure
from envgen.grading.trace import Result
from envgen.languages.boundaries import LETTER, TOKEN, UNSPACED, with_humps_apart
from envgen.templates import phrases

ORDER = 90
_SAYS = phrases(__file__)["search"]
_PAGE = 5
_MAX_QUERY = 500


class Shown(NamedTuple):
    names: tuple[str, ...]


def applies(options: Options) -> bool:
    return options.search


class Tools(Layer):
    def __init__(self, below: Layer, program: Program) -> None:
        super().__init__(below, program)
        text, page = {"type": "string"}, {"type": "integer", "default": 1}
        about = _SAYS["description"].format(page=_PAGE)
        self.search = Added("search_tools", program.tools, about, ["query"], query=text, page=page)
        about = _SAYS["call"].format(search=self.search.name)
        given = {"type": "object", "description": _SAYS["arguments"]}
        self.caller = Added("call_tool", program.tools, about, ["name"], name=text, arguments=given)
        self.listed = [schema["function"]["name"] for schema in below.fixed()]

    def tools(self, options: Options) -> list[Schema]:
        return [self.search.schema, self.caller.schema]

    def instructions(self) -> list[str]:
        line = self.program.language.prompt(
            "search", search=self.search.name, call=self.caller.name
        )
        return [*self.below.instructions(), line]

    def read_only(self, options: Options, name: str) -> bool:
        return name == self.search.name or self.below.read_only(options, name)

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        if scene.trace.ended:
            return self.below.call(scene, name, arguments)
        try:
            if name == self.caller.name:
                given = self.caller.read(arguments, name=str, arguments=object)
                name, arguments = given["name"], given.get("arguments")
            if name == self.search.name:
                return self.find(scene.options, arguments)
        except ValueError as error:
            return failure(error)
        if name in self.listed or any(name in shown.names for shown in scene.trace.notes(Shown)):
            return self.below.call(scene, name, arguments)
        return failure(_SAYS["not_found"].format(search=self.search.name))

    def find(self, options: Options, arguments: Any) -> Response:
        """A page of the tools that match. Raises ValueError on bad arguments."""
        given = self.search.read(arguments, query=str, page=int | None)
        query, page = given["query"][:_MAX_QUERY], given.get("page")
        page = 1 if page is None else page
        if page < 1:
            raise ValueError("Invalid arguments. The first page is 1.")
        # Only in an edition: the stored episodes of other packs must replay as they were played.
        spread = with_humps_apart if self.program.service.edition.number else str
        words, ranked = _words(spread(query)), []
        for tool in (schema["function"] for schema in self.below.tools(options)):
            named, described = _words(spread(tool["name"])), _words(tool["description"])
            score = 3 * len(words & named) + len(words & described)
            if score or not words:
                ranked.append((tool["name"] != query.strip(), -score, tool["name"], tool))
        ranked.sort(key=lambda entry: entry[:3])
        tools = [entry[3] for entry in ranked[(page - 1) * _PAGE : page * _PAGE]]
        found = {"tools": copy.deepcopy(tools), "pages": math.ceil(len(ranked) / _PAGE)}
        return Response(Result(True, found), notes=(Shown(tuple(tool["name"] for tool in tools)),))


def _words(text: str) -> set[str]:
    """Cut to stems, so that "cancelling" finds "cancel", and unspaced words to pairs."""
    stems = {word.removesuffix("s")[:5] for word in re.findall(f"{LETTER}{{2,}}", text.casefold())}
    runs = [word for word in TOKEN.findall(text) if UNSPACED.match(word) and len(word) > 1]
    return stems | {run[at : at + 2] for run in runs for at in range(len(run) - 1)}
