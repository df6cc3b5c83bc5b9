"""What the SOURCEs of a command stand for: one blueprint, or services and bridges to fuse."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from envgen.blueprint.model import Blueprint
from envgen.blueprint.parse import MAX_BYTES, parse, read_source
from envgen.errors import UsageError
from envgen.files import read_text
from envgen.fusion.bridges import bridged_services
from envgen.fusion.merging import Fused, fuse
from envgen.fusion.renaming import identifier
from envgen.resources import bundled, shipped

Text = tuple[str, str]  # a source and its file name


@dataclass
class Sources:
    services: list[Text] = field(default_factory=list)
    bridges: list[Text] = field(default_factory=list)

    def blueprints(self) -> list[Blueprint]:
        return [parse(*text) for text in self.services]

    def merged(self) -> Fused:
        """One blueprint. A shipped bridge joins in unless another was given for its services."""
        if len(self.services) == 1 and not self.bridges:
            return Fused(*self.services[0], {})
        blueprints, known = self.blueprints(), shipped()
        # A shipped bridge uses the built-ins' own helpers, so a namesake will not do.
        stock = {
            name
            for blueprint in blueprints
            if (name := identifier(blueprint.service.name)) in known
            and blueprint.source == read_text(known[name], MAX_BYTES)
        }
        given = [set(bridged_services(source)) for source, _ in self.bridges]
        bridges = list(self.bridges)
        for path in sorted((bundled("blueprints") / "bridges").glob("*.py")):
            source = read_text(path, MAX_BYTES)
            needed = set(bridged_services(source))
            if needed <= stock and not any(needed <= other for other in given):
                bridges.append((source, path.name))
        return fuse(blueprints, bridges)


def read_sources(names: Sequence[str]) -> Sources:
    """A bridge that is given alone brings its services: files beside it, or else built-ins."""
    found = Sources()
    for text in map(read_source, names):
        (found.bridges if bridged_services(text[0]) else found.services).append(text)
    if not found.services:
        wanted = {
            service: Path(filename).with_name(f"{service}.py")
            for source, filename in found.bridges
            for service in bridged_services(source)
        }
        found.services = [read_source(str(p) if p.is_file() else n) for n, p in wanted.items()]
    if found.bridges and len(found.services) < 2:
        source, filename = found.bridges[0]
        raise UsageError(
            f"{filename} is a bridge. Give its services too: {', '.join(bridged_services(source))}."
        )
    return found
