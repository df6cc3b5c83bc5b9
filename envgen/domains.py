"""The catalogue of the domains that come with envgen. `blueprints/catalogue.yaml` explains it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from envgen.errors import UsageError, suggest
from envgen.resources import built_ins, bundled


@dataclass(frozen=True)
class Domain:
    name: str
    sector: str
    description: str
    customer_service: bool
    model_written: bool = False
    near: str | None = None
    held_out: bool = False

    @property
    def path(self) -> Path:
        in_library = bundled("blueprints") / "library" / self.sector / f"{self.name}.py"
        return built_ins().get(self.name, in_library)

    @property
    def marks(self) -> list[str]:
        """What someone who trains or tests on it should know."""
        marks = {
            "model-written": self.model_written,
            "held out": self.held_out,
            f"near {self.near}": self.near,
        }
        return [mark for mark, applies in marks.items() if applies]


def domains(wanted: Sequence[str] = ()) -> list[Domain]:
    """Those with one of the wanted names or sectors, or else all; by sector, then by name."""
    entries = yaml.safe_load((bundled("blueprints") / "catalogue.yaml").read_text("utf-8"))
    every = [Domain(name, **entry) for name, entry in entries.items()]
    every.sort(key=lambda domain: (domain.sector, domain.name))
    known = dict.fromkeys([*(d.sector for d in every), *(d.name for d in every)])
    for word in wanted:
        if word not in known:
            raise UsageError(
                f'"{word[:80]}" is neither a sector nor a domain. {suggest(word, known)} '
                "`envgen list` shows them all."
            )
    return [d for d in every if not wanted or d.name in wanted or d.sector in wanted]


def domains_among(sources: Sequence[str]) -> list[Domain]:
    """Those that a command's SOURCEs name. A file of the same name comes first."""
    return [d for d in domains() if d.name in sources and not Path(d.name).is_file()]
