"""The handbook, read through its two tools as the system message says to read it."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from validators.contents import REPORT, Contents, Json
from validators.findings import Finding, brief

_WHERE = "the handbook"


def _parsed(template: str, text: str) -> dict[str, str] | None:
    """What stands in a text for each `{name}` of its template."""
    pattern, names = "", set()
    for at, piece in enumerate(re.split(r"\{(\w+)\}", template.strip())):
        if at % 2 == 0:
            pattern += re.escape(piece)
        else:
            pattern += f"(?P={piece})" if piece in names else f"(?P<{piece}>.+?)"
            names.add(piece)
    match = re.search(pattern + "$", text, re.DOTALL | re.MULTILINE * ("\n" in template))
    return match and match.groupdict()


class Handbook:
    """`governing` has, by rule, the id of each article that applies and the text that it comes to.

    `found` has the rules that a search leads to, by its subject: a tool, or the general word.
    """

    def __init__(self, pack: Contents, loaded: Any) -> None:
        self.pack, self.loaded, self.episode = pack, loaded, loaded.start(handbook=True)
        self.program = self.episode.trace.state.world.program
        self.says = self.program.language["handbook"]
        self.search, self.read = (tool["function"]["name"] for tool in self.episode.tools[-2:])
        template = self.program.language["prompts"]["handbook"]
        self.desk = _parsed(template, self.episode.messages[0]["content"]) or {}
        self.governing: dict[str, dict[str, str]] = {rule: {} for rule in pack.rules}
        writers = [name for name, node in pack.nodes.items() if not node["read_only"]]
        subjects = [self.says["general"], *writers] if self.desk else []
        self.found = {subject: set(self._rules(subject)) for subject in subjects}

    def _rules(self, subject: str) -> Iterator[str]:
        query = f"{subject} {self.desk['office']} {self.desk['brand']}"
        for page in count(1):
            result = self.episode.fork().call(self.search, {"query": query, "page": page}).value
            for article in result["articles"]:
                if subject in article.get("concerns", ()) and self._applies(article):
                    self.governing[article["rule"]][article["id"]] = self._text(article)
                    yield article["rule"]
            if "every word" not in (result["next_page_has"] or ""):
                return

    def _notices(self, article: Json, kind: str) -> Iterator[Json]:
        for id in article.get("cited_by", ()):
            notice = self.episode.fork().call(self.read, {"id": id}).value
            if notice["kind"] == self.says["kinds"][kind] and self._applies(notice):
                yield notice

    def _applies(self, article: Json) -> bool:
        says, today = self.says, f"{self.program.now.date()}"
        whom = _parsed(says["for_some"], article["for"]) or _parsed(says["for"], article["for"])
        period = _parsed(says["from_until"], article["period"])
        period = period or _parsed(says["from"], article["period"])
        return bool(
            whom
            and period
            and self.desk["office"] in whom["offices"]
            and self.desk["brand"] in whom["brands"]
            and period["start"] <= today <= period.get("end", today)
            and not any(self._notices(article, "withdrawal"))
        )

    def _text(self, article: Json) -> str:
        text = article["text"]
        for kind in ("amendment", "addition", "exemption"):
            for notice in self._notices(article, kind):
                given = _parsed(self.says[kind], notice["text"]) or {}
                if "old" in given:
                    figure = rf"(?<![0-9])(?<![0-9][.,]){re.escape(given['old'])}(?![.,]?[0-9])"
                    text = re.sub(figure, given["new"], text)
                else:
                    text = self.program.language.join(text, given.get("sentence", notice["text"]))
        return str(text)

    def check(self) -> Iterator[Finding]:
        """One article governs each rule and comes to its words, and there is cause to find it."""
        if not self.desk:
            yield Finding("handbook", _WHERE, "The system message gives no office and brand.")
            return
        told = self.episode.messages[0]["content"].replace(self.program.blueprint.description, "")
        for rule, text in self.program.rules.items():
            if (texts := list(self.governing[rule].values())) != [text]:
                message = f"The articles in force for {rule} come to {brief(texts)}."
                yield Finding("handbook", _WHERE, message)
            if f" {text}\n" in told:
                yield Finding("handbook", _WHERE, f"The system message gives the rule {rule}.")
        general, tied = self.found[self.says["general"]], set()
        for tool, node in self.pack.nodes.items():
            rules = {*node["rules"], *(duty.rule for duty in self.program.duties.get(tool, ()))}
            tied |= rules
            for rule in sorted(rules - general - self.found.get(tool, set())):
                yield Finding("handbook", _WHERE, f"Nothing leads from {tool} to the rule {rule}.")
        for rule in sorted(self.governing.keys() - tied - general):
            yield Finding("handbook", _WHERE, f"Nothing gives cause to look for the rule {rule}.")

    def check_task(self, task: Json) -> Iterator[Finding]:
        """The solution scores 1 with articles named for its rules, and 0 with one article more."""
        episode, expected = self.loaded.start(task["id"], handbook=True), task["expected"]
        for made in task["solution"]:
            episode.call(made["name"], made["arguments"])
        ids = {rule: id for rule, articles in self.governing.items() for id in articles}
        named = [ids.get(group[-1], group[-1]) for group in expected["declined"]]
        episode.call(REPORT, {"declined": named})
        if (grade := episode.grade()).reward != 1:
            yield Finding("handbook", task["id"], f"The solution fails: {brief(grade.reasons)}")
        allowed = expected["declined"] + [part.get("may_name", []) for part in expected["requests"]]
        for rule in [rule for rule in ids if not any(rule in group for group in allowed)][-1:]:
            episode.call(REPORT, {"declined": [*named, ids[rule]]})
            if episode.grade().reward:
                yield Finding("handbook", task["id"], f"Naming the article of {rule} is paid.")
