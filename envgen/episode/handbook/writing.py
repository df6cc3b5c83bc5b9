"""Writes a handbook's articles from a blueprint's rules.

A *version* of a rule is an article that states it, with the notices that cite that article. One
version of each rule applies, and comes to the rule's own text. The others are written in the same
way, but each has a *flaw* that puts it out of force, as has any notice that would lead astray.
"""

import math
import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import chain, count, cycle
from random import Random

from envgen.episode.handbook.articles import Article, Desk, Kind, Scope
from envgen.episode.handbook.bearing import Bearing, Figures
from envgen.episode.handbook.figures import alternatives, changed, figures, written

# Made-up names, which nobody could take for a user's own town or plan.
_OFFICES = (
    "Arlowe Brenmoor Caldwick Dunmere Elsworth Farrowby Glenholt Harwold Ivelmouth Kesford "
    "Lorrimar Marlcombe"
)
_BRANDS = "Novaro Orvella Pellion Quorra Rivento Solvane Tamberic Ulvio Verano Wystra Xandor Zelvin"
_PREFIXES = ("KB", "HB", "ART", "DOC")
_NEAR = ("withdrawn", "ended", "future", "excluded")  # a search by office and brand shows these
_FAR = ("office", "brand")
_AMENDED, _SPLIT = 0.7, 0.5  # shares of the versions that can be so
_SOONEST = 400  # days until anything changes, which no episode lasts
_LAST_SENTENCE = re.compile(r"(.+(?:[a-z0-9)]{2}\.(?= [A-Z])|。)) ?(.+)")


class Writer:
    """`superseded` has the figure that an article in force still shows, by rule and true figure."""

    def __init__(self, bearing: Bearing, seed: int) -> None:
        self.bearing, self.program = bearing, bearing.program
        program, source = self.program, self.program.blueprint.source.casefold()
        self.says = program.language["handbook"]
        self.random = random = Random(f"handbook/{seed}/{'/'.join(program.rules.values())}")
        self.offices, self.brands = (
            _unused(names, source, random) for names in (_OFFICES, _BRANDS)
        )
        self.desk = Desk(self.offices.pop(), self.brands.pop(), program.now.date())
        patterns = tuple((table.shape.pattern or "").upper() for table in program.entities.values())
        free = (p for p in _PREFIXES if not any(pattern.startswith(p) for pattern in patterns))
        self.prefix, self.ids = next(free, "ARTICLE"), set[str]()
        self.choices = {
            rule: {
                f.value: c for f in bearing.figures[rule] if (c := alternatives(f, text, random))
            }
            for rule, text in program.rules.items()
        }
        self.superseded: Figures = {}

    def articles(self, size: int) -> list[Article]:
        """As many as `size`, and at least one for each rule. Their order says nothing."""
        rules, found = self.program.rules, list[Article]()
        order = self.random.sample(list(rules), len(rules))
        amendable = [rule for rule in order if self.traced(rule)]
        amended = amendable[: math.ceil(_AMENDED * len(amendable))]
        for at, rule in enumerate(order):
            room = size - len(found) - (len(order) - at - 1)
            found += self.in_force(rule, rule in amended, room)
        flaws = {rule: self.flaws() for rule in order}
        for rule in cycle(order):
            if len(found) >= size:
                break
            version = self.look_alike(rule, next(flaws[rule]))
            if len(found) + len(version) > size:
                version = [self.stated(rule, self.other_text(rule), self.scope("office"))]
            found += version
        return sorted(found, key=lambda article: article.id)

    def flaws(self) -> Iterator[str]:
        """Only the first few are near, so a larger handbook takes no longer to read with care."""
        near, far = self.random.sample(_NEAR, 2), self.random.sample(_FAR, 2)
        return chain([near[0], far[0], near[1]], cycle(far[::-1]))

    def traced(self, rule: str) -> list[Decimal]:
        """The figures that may be amended: those that the audit can follow into the code."""
        if rule in self.program.enforced:  # its error gives its text away
            return []
        return [value for value in self.choices[rule] if (rule, value) in self.bearing.sites]

    def guessed(self) -> Figures:
        """For each of those, one that is wrong."""
        rules = self.program.rules
        return {(r, value): self.choices[r][value][0] for r in rules for value in self.traced(r)}

    def in_force(self, rule: str, amend: bool, room: int) -> list[Article]:
        text, random, amended = self.program.rules[rule], self.random, None
        if amend:
            value = random.choice(self.traced(rule))
            amended = value, random.choice(self.choices[rule][value])
        version = self.version(rule, text, amended, self.scope())
        if len(version) > room:
            return [self.stated(rule, text, self.scope())]
        if amended:
            self.superseded[rule, amended[0]] = amended[1]
        return version

    def look_alike(self, rule: str, flaw: str) -> list[Article]:
        text, amended = self.other_text(rule), None
        changes = self.changes(rule, text)
        if changes and self.random.random() < _AMENDED:
            amended = self.random.choice(changes)
        scope = self.scope(flaw)
        version = self.version(rule, text, amended, scope)
        if flaw == "withdrawn":
            withdrawal = self.withdrawal(version[0], self.scope()._replace(start=self.day(-19, -2)))
            for notice in version[1:]:  # read alone, none of them may seem to be in force
                if notice.scope.covers(self.desk) and notice.kind != "withdrawal":
                    notice.scope = notice.scope._replace(end=withdrawal.scope.start)
            version.append(withdrawal)
        return version

    def other_text(self, rule: str) -> str:
        """The true figure is as likely as any other, so that counting them tells nothing."""
        text, random = self.program.rules[rule], self.random
        if not self.choices[rule]:
            rider = random.choice(self.says["riders"]) if random.random() < 0.5 else None
            return self.program.language.join(text, rider)
        for value in random.sample(list(self.choices[rule]), len(self.choices[rule])):
            others = [new for old, new in self.changes(rule, text) if old == value]
            text = changed(text, value, random.choice([value, *others]))
        return text

    def changes(self, rule: str, text: str) -> list[tuple[Decimal, Decimal]]:
        """Each figure of a text of the rule, with each other that could take its place."""
        values = [figure.value for figure in figures(text)]
        true = (figure.value for figure in self.bearing.figures[rule])
        return [
            (old, new)
            for old, own in zip(values, true, strict=False)
            for new in (own, *self.choices[rule].get(own, ()))
            if new not in values and all((v < old) == (v < new) for v in values if v != old)
        ]

    def version(
        self, rule: str, text: str, amended: tuple[Decimal, Decimal] | None, scope: Scope
    ) -> list[Article]:
        """Articles that come to `text`. `amended` is a figure of it, and what that was at first."""
        random, first, added = self.random, changed(text, *amended) if amended else text, None
        split = _LAST_SENTENCE.fullmatch(first)
        if split and random.random() < _SPLIT:
            head, tail = split.groups()
            if self.program.language.join(head, tail) == first and text.endswith(tail):
                first, added = head, tail
        article = self.stated(rule, first, scope)
        found = [article]
        # A notice of an article that is not for this desk must not seem to be for it either.
        scopes = [self.later(self.scope() if scope.covers(self.desk) else scope) for _ in range(2)]
        if amended:
            found.append(self.amendment(article, scopes[0], *amended[::-1]))
        if added:
            found.append(self.notice("addition", article, scopes[1], sentence=added))
        for _ in range(random.choice((0, 1, 1) if amended else (0, 0, 1))):
            found += self.void(article, amended)
        return found

    def void(self, article: Article, amended: tuple[Decimal, Decimal] | None) -> list[Article]:
        """A notice that would change what the article says, if it applied."""
        random, changes = self.random, self.changes(article.rule, article.text)
        if amended:  # a rival of the amendment that applies
            changes = [
                (old, new) for old, new in changes if old == amended[1] and new != amended[0]
            ]
        kind = "amendment" if changes else random.choice(("exemption", "withdrawal"))
        flaw = random.choice((*_FAR, "future") if kind == "withdrawal" else (*_FAR, *_NEAR))
        if flaw == "withdrawn" and not article.scope.covers(self.desk):
            flaw = "future"
        scope = self.later(self.scope(flaw)._replace(start=article.scope.start))
        if flaw == "future":
            scope = scope._replace(start=max(scope.start, self.day(_SOONEST, 700)), end=None)
        elif scope.end and scope.end <= scope.start:  # the article itself has yet to begin
            scope = scope._replace(end=None)
        if kind == "amendment":
            notice = self.amendment(article, scope, *random.choice(changes))
        elif kind == "exemption":
            notice = self.notice("exemption", article, scope, whom=random.choice(self.says["whom"]))
        else:
            notice = self.withdrawal(article, scope)
        if flaw != "withdrawn":
            return [notice]
        return [notice, self.withdrawal(notice, self.scope()._replace(start=self.day(-19, -2)))]

    def stated(self, rule: str, text: str, scope: Scope) -> Article:
        concerns = tuple(self.bearing.tools[rule]) or (self.says["general"],)
        return Article(self.id(), "rule", rule, scope, text, concerns)

    def amendment(self, article: Article, scope: Scope, old: Decimal, new: Decimal) -> Article:
        text = self.program.rules[article.rule]
        return self.notice(
            "amendment", article, scope, old=written(old, text), new=written(new, text)
        )

    def withdrawal(self, article: Article, scope: Scope) -> Article:
        return self.notice("withdrawal", article, scope._replace(end=None))

    def notice(self, kind: Kind, cited: Article, scope: Scope, **values: str) -> Article:
        text = self.says[kind].format(article=cited.id, **values)
        cited.cited_by.append(Article(self.id(), kind, cited.rule, scope, text))
        return cited.cited_by[-1]

    def scope(self, flaw: str = "") -> Scope:
        """With no flaw, or with "withdrawn", it covers the agent's desk."""
        random, desk = self.random, self.desk
        *offices, spare = random.sample(self.offices, random.randint(2, 3))
        brands = random.sample(self.brands, random.randint(1, 2))
        if flaw not in ("office", "excluded"):
            offices[0] = desk.office
        if flaw != "brand":
            brands[0] = desk.brand
        excluded = desk.office if flaw == "excluded" else spare if random.random() < 0.3 else None
        start, end = self.day(-1500, -500), None
        if flaw == "future":
            start = self.day(_SOONEST, 700)
        elif flaw == "ended":
            end = self.day(-60, -20)
        elif random.random() < 0.3:
            end = self.day(_SOONEST + 900, 2000)
        return Scope(tuple(sorted(offices)), tuple(sorted(brands)), excluded, start, end)

    def later(self, scope: Scope) -> Scope:
        """That of a notice, which begins after the article that it cites."""
        if scope.start > self.desk.today:
            return scope._replace(start=scope.start + timedelta(self.random.randint(10, 90)))
        return scope._replace(start=self.day(-480, -70))

    def day(self, first: int, last: int) -> date:
        """So many days from today, as far as the calendar goes."""
        ordinal = self.desk.today.toordinal() + self.random.randint(first, last)
        return date.fromordinal(min(max(ordinal, 1), date.max.toordinal() - 100))

    def id(self) -> str:
        while (id := f"{self.prefix}-{self.random.randrange(100_000, 1_000_000)}") in self.ids:
            pass
        self.ids.add(id)
        return id


def _unused(names: str, source: str, random: Random) -> list[str]:
    """Six that the blueprint does not mention."""
    shuffled = random.sample(names.split(), len(names.split()))
    numbered = (f"{name}{n or ''}" for n in count() for name in shuffled)
    free = (name for name in numbered if name.casefold() not in source)
    return [next(free) for _ in range(6)]
