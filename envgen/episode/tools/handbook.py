"""The handbook's tools. With them, nothing else lists the rules."""

import copy
from contextlib import suppress
from typing import Any, NamedTuple

from envgen.blueprint.declarations import REPORT_TOOL
from envgen.engine.program import Program
from envgen.episode.handbook.articles import Article
from envgen.episode.options import Options
from envgen.episode.tools.layer import Added, Layer, Response, Scene, Schema, failure
from envgen.episode.tools.search import Shown
from envgen.grading.canonical import tidy
from envgen.grading.trace import Result
from envgen.lazy import lazy
from envgen.runtime.scalars import as_object
from envgen.templates import phrases

ORDER = 50
SEARCH, READ = "search_handbook", "read_article"
PAGE = 8
_SAYS = phrases(__file__)["handbook"]
EVERY_WORD = _SAYS["every_word"]


class Seen(NamedTuple):
    """The articles that a call showed."""

    ids: tuple[str, ...]


def applies(options: Options) -> bool:
    return options.handbook


class Tools(Layer):
    def __init__(self, below: Layer, program: Program) -> None:
        super().__init__(below, program)
        text, page = {"type": "string"}, {"type": "integer", "default": 1}
        about = _SAYS["search"].format(page=PAGE)
        self.search = Added(SEARCH, program.tools, about, ["query"], query=text, page=page)
        self.reader = Added(READ, program.tools, _SAYS["read"], ["id"], id=text)

    @lazy
    def listed(self) -> list[Schema]:
        schemas = copy.deepcopy(self.below.fixed())
        for tool in (schema["function"] for schema in schemas):
            if tool["name"] == REPORT_TOOL:
                declined = tool["parameters"]["properties"]["declined"]
                declined |= {"description": _SAYS["declined"], "items": {"type": "string"}}
        return [*schemas, self.search.schema, self.reader.schema]

    def fixed(self) -> list[Schema]:
        return list(self.listed)

    def instructions(self) -> list[str]:
        language, desk = self.program.language, self.handbook.desk
        lines = language.prompt(
            "handbook",
            search=self.search.name,
            read=self.reader.name,
            general=language["handbook"]["general"],
            office=desk.office,
            brand=desk.brand,
        )
        return [*self.below.instructions(), lines]

    def read_only(self, options: Options, name: str) -> bool:
        return name in (self.search.name, self.reader.name) or self.below.read_only(options, name)

    def call(self, scene: Scene, name: Any, arguments: Any) -> Response:
        if name == REPORT_TOOL:
            return self.below.call(scene, name, self.with_rules(arguments))
        if scene.trace.ended or name not in (self.search.name, self.reader.name):
            return self.below.call(scene, name, arguments)
        try:
            if name == self.search.name:
                return self.find(arguments)
            return self.read(scene.options, arguments)
        except ValueError as error:
            return failure(error)

    def find(self, arguments: Any) -> Response:
        """Raises ValueError on bad arguments."""
        given = self.search.read(arguments, query=str, page=int | None)
        page = 1 if given.get("page") is None else given["page"]
        if page < 1:
            raise ValueError("Invalid arguments. The first page is 1.")
        start = min((page - 1) * PAGE, len(self.handbook.articles))
        found, exact = self.handbook.search(given["query"], start + PAGE + 1)
        shown, end = found[start : start + PAGE], start + PAGE
        rest = EVERY_WORD if exact > end else _SAYS["some_words"] if len(found) > end else None
        value = {"articles": list(map(self.handbook.shown, shown)), "next_page_has": rest}
        return Response(Result(True, value), notes=(Seen(tuple(a.id for a in shown)),))

    def read(self, options: Options, arguments: Any) -> Response:
        """Where tools must be found, an article gives those that it concerns, ready for use."""
        id = self.reader.read(arguments, id=str)["id"]
        if (article := self.named(id)) is None:
            raise ValueError(_SAYS["no_article"].format(search=self.search.name))
        value, notes = self.handbook.shown(article), list[Any]([Seen((article.id,))])
        if options.search:
            offered = (schema["function"] for schema in self.below.tools(options))
            if tools := [tool for tool in offered if tool["name"] in article.concerns]:
                value["tools"] = copy.deepcopy(tools)
                notes.append(Shown(tuple(tool["name"] for tool in tools)))
        return Response(Result(True, value), notes=tuple(notes))

    def named(self, id: Any) -> Article | None:
        plain = tidy(id[:80]).strip(" `*\"'.").upper() if isinstance(id, str) else ""
        return self.handbook.articles.get(plain)

    def with_rules(self, arguments: Any) -> Any:
        """A report in which an article's id stands for its rule, whether or not it applies."""
        with suppress(ValueError):
            given = as_object(arguments)
            if isinstance(named := given.get("declined"), list):
                rules = [article.rule if (article := self.named(id)) else id for id in named]
                return given | {"declined": rules}
        return arguments
