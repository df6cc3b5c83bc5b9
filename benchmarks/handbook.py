"""What it costs to write and index a handbook, and to search it."""

from functools import partial

from benchmarks.measure import ROOT, against, side_by_side
from envgen.blueprint.parse import parse
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.engine.state import World
from envgen.episode.environment import Environment
from envgen.episode.episode import Episode
from envgen.episode.options import Options

SIZES = (1_000, 10_000)
PHRASES = (
    "how many days to dispute a purchase",
    "Can a premier customer have another fee refunded this year?",
    "amendment daily limit card",
    "customer",
)


def _built(world: World, size: int) -> Episode:
    episode = Episode(Environment(world, articles=size), None, Options(handbook=True))
    episode.call("search_handbook", {"query": ""})  # the first search builds it
    return episode


def _search(episode: Episode, queries: list[str]) -> None:
    for query in queries:
        if not episode.fork().call("search_handbook", {"query": query}).value["articles"]:
            raise RuntimeError(f'"{query}" found nothing.')


def _growth(small: float, large: float) -> str:
    return f"{large / small:.1f} times as much {against(large <= 10 * small, '10')}"


def main() -> None:
    source = (ROOT / "blueprints" / "bank.py").read_text("utf-8")
    world = seed_world(Program(parse(source, "bank.py")), 0, 1)
    small, large = side_by_side([partial(_built, world, size) for size in SIZES], 3)
    print(f"CPU to write and index 1,000 articles of bank: {small * 1000:.0f} ms")
    print(f"  10,000: {large * 1000:.0f} ms, {_growth(small, large)}")

    episodes = [_built(world, size) for size in SIZES]
    handbook = episodes[0]._environment.handbook
    subjects = {"general", *(tool for tools in handbook.bearing.tools.values() for tool in tools)}
    told = [f"{each} {handbook.desk.office} {handbook.desk.brand}" for each in sorted(subjects)]
    for kind, queries in (("as the system message says", told), ("in free words", [*PHRASES])):
        works = [partial(_search, episode, queries * 5) for episode in episodes]
        small, large = (cost / len(queries) / 5 * 1000 for cost in side_by_side(works, 5))
        print(f"CPU to search 1,000 {kind}: {small:.2f} ms {against(small < 2, '2')}")
        print(f"  10,000: {large:.2f} ms, {_growth(small, large)}")
