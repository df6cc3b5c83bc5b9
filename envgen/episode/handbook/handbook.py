"""A pack's handbook. All its episodes share it, and nothing is written until one needs it."""

from functools import cached_property
from typing import Any, NamedTuple

from envgen.engine.program import Program
from envgen.episode.handbook.articles import Article, Desk
from envgen.episode.handbook.bearing import Bearing, Figures
from envgen.episode.handbook.index import Index
from envgen.episode.handbook.writing import Writer
from envgen.languages.boundaries import with_humps_apart

ARTICLES, MAX_ARTICLES = 150, 100_000


class _Written(NamedTuple):
    desk: Desk
    articles: list[Article]
    superseded: Figures
    guessed: Figures


class Handbook:
    """A function of the blueprint, the world's seed and the number of articles."""

    def __init__(self, program: Program, seed: int, size: int = ARTICLES) -> None:
        self.program, self.seed, self.size = program, seed, size

    @cached_property
    def bearing(self) -> Bearing:
        return Bearing(self.program)

    @cached_property
    def _written(self) -> _Written:
        writer = Writer(self.bearing, self.seed)
        return _Written(
            writer.desk, writer.articles(self.size), writer.superseded, writer.guessed()
        )

    @property
    def desk(self) -> Desk:
        return self._written.desk

    @property
    def superseded(self) -> Figures:
        """What an article in force shows in place of a figure that has since been amended."""
        return self._written.superseded

    @property
    def guessed(self) -> Figures:
        """A near miss for each figure that can be followed into the code."""
        return self._written.guessed

    @cached_property
    def articles(self) -> dict[str, Article]:
        return {article.id: article for article in self._written.articles}

    @cached_property
    def _index(self) -> Index:
        pages = map(self.shown, self._written.articles)
        return Index(
            (
                with_humps_apart(" ".join([page["id"], page["rule"], *page.get("concerns", ())])),
                " ".join([page["kind"], page["for"], page["text"]]),
            )
            for page in pages
        )

    def shown(self, article: Article) -> dict[str, Any]:
        return article.shown(self.program.language)

    def search(self, query: str, limit: int) -> tuple[list[Article], int]:
        """The best articles, and how many of the first of them have every word."""
        found, exact = self._index.search(query, limit)
        return [self._written.articles[at] for at in found], exact

    @cached_property
    def in_force(self) -> dict[str, list[Article]]:
        """For each rule, the article that applies, and then the notices that change it."""
        stated = (a for a in self._written.articles if a.kind == "rule" and a.applies(self.desk))
        return {a.rule: [a, *(n for n in a.cited_by if n.applies(self.desk))] for a in stated}

    def general(self) -> list[str]:
        """The rules that bear on every request."""
        return [rule for rule, tools in self.bearing.tools.items() if not tools]

    def concerning(self, request: str) -> dict[str, list[str]]:
        """The tools that a request may call and that have rules of their own, with those rules."""
        rules = self.bearing.tools.items()
        found = {t: [r for r, tools in rules if t in tools] for t in self.bearing.called[request]}
        return {tool: own for tool, own in found.items() if own}
