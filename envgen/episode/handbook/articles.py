"""What an article is, and how it is shown."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

from envgen.languages.language import Language

Kind = Literal["rule", "amendment", "addition", "exemption", "withdrawal"]


class Desk(NamedTuple):
    """Where the agent works, as its system message says."""

    office: str
    brand: str
    today: date


class Scope(NamedTuple):
    """Whom an article is for, and when. `excluded` is an office that it says it is not for."""

    offices: tuple[str, ...]
    brands: tuple[str, ...]
    excluded: str | None
    start: date
    end: date | None

    def covers(self, desk: Desk) -> bool:
        current = self.start <= desk.today <= (self.end or desk.today)
        return current and desk.office in self.offices and desk.brand in self.brands


@dataclass(eq=False)
class Article:
    """One of any kind but `rule` is a notice: it cites another, and acts only on that one."""

    id: str
    kind: Kind
    rule: str
    scope: Scope
    text: str
    concerns: tuple[str, ...] = ()
    cited_by: list["Article"] = field(default_factory=list)

    def applies(self, desk: Desk) -> bool:
        withdrawals = (notice for notice in self.cited_by if notice.kind == "withdrawal")
        return self.scope.covers(desk) and not any(n.applies(desk) for n in withdrawals)

    def shown(self, language: Language) -> dict[str, Any]:
        says, scope = language["handbook"], self.scope
        offices, brands = (language.joined("and", names) for names in scope[:2])
        whom = says["for_some" if scope.excluded else "for"]
        period = says["from_until" if scope.end else "from"]
        page: dict[str, Any] = {
            "id": self.id,
            "kind": says["kinds"][self.kind],
            "rule": self.rule,
            "for": whom.format(offices=offices, brands=brands, excluded=scope.excluded),
            "period": period.format(start=scope.start, end=scope.end),
            "concerns": list(self.concerns),
            "text": self.text,
            "cited_by": sorted(notice.id for notice in self.cited_by),
        }
        return {key: value for key, value in page.items() if value}
