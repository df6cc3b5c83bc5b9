"""How the reference agent reads the handbook."""

from collections.abc import Iterable
from typing import Any

from envgen.episode.handbook.handbook import Handbook
from envgen.episode.tools.handbook import EVERY_WORD, READ, SEARCH
from envgen.grading.playing import Playable


class Reader:
    """Does as the system message says. Its queries hold only words from there, and a tool's name.

    It takes from `handbook` which tools a request may need, and whether a shown article is for it.
    """

    def __init__(self, episode: Playable, handbook: Handbook) -> None:
        self.episode, self.handbook = episode, handbook
        self.listed = [tool["function"]["name"] for tool in episode.tools]
        self.search, self.read = (
            next(name for name in reversed(self.listed) if name.rstrip("_") == own)
            for own in (SEARCH, READ)
        )
        self.queries: dict[str, str] = {}
        self.seen: dict[str, dict[str, Any]] = {}

    def prepare(self, requests: Iterable[str] = ()) -> None:
        self.look_up(self.handbook.program.language["handbook"]["general"])
        for tool in (tool for request in requests for tool in self.handbook.concerning(request)):
            if tool not in self.listed and tool not in self.queries:  # it must be found first
                self.episode.call(self.listed[0], {"query": tool})
            self.look_up(tool)

    def look_up(self, subject: str) -> None:
        if subject in self.queries:
            return
        desk, page = self.handbook.desk, 1
        query = self.queries[subject] = f"{subject} {desk.office} {desk.brand}"
        pages: list[dict[str, Any]] = []
        while True:
            asked = {"query": query} | ({"page": page} if page > 1 else {})
            result = self.episode.call(self.search, asked).value
            pages += result["articles"]
            if result["next_page_has"] != EVERY_WORD:
                break
            page += 1
        self.seen |= {shown["id"]: shown for shown in pages}
        for shown in pages:
            if subject in shown.get("concerns", ()):
                self.follow(shown)

    def follow(self, shown: dict[str, Any]) -> None:
        """Reads whatever cites an article that is for this desk today."""
        if self.handbook.articles[shown["id"]].scope.covers(self.handbook.desk):
            for id in shown.get("cited_by", ()):
                if id not in self.seen:
                    self.seen[id] = self.episode.call(self.read, {"id": id}).value
                self.follow(self.seen[id])
