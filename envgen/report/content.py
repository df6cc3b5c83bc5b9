"""Everything that the page shows, as JSON."""

from typing import Any

from envgen import __version__
from envgen.pack.pack import Pack
from envgen.report.cases import Cases
from envgen.report.layout import layered
from envgen.report.sides import Graph, Ontology, Quality, read_side
from envgen.rollout.evaluation import check_run
from envgen.rollout.rates import counts, pass_any
from envgen.rollout.record import Score
from envgen.rollout.results import Results
from envgen.rollout.store import Store
from envgen.rollout.summary import summarize


def content(pack: Pack, run: int | None) -> dict[str, Any]:
    """`run` is the one to show in full; by default, the latest."""
    ontology = read_side(pack, "ontology.json", Ontology)
    graph = read_side(pack, "graph.json", Graph)
    quality = read_side(pack, "quality.json", Quality)
    environment = pack._environment
    program = environment.program
    return {
        "name": pack.name,
        "envgen": __version__,
        "seed": str(pack._manifest["seed"]),
        "description": program.blueprint.description,
        "now": f"{program.now:%A} {program.now.day} {program.now:%B %Y, %H:%M}",
        "rules": list(program.rules.items()),
        "rows": {table.name: len(rows) for table, rows in environment.world.rows.items()},
        "descriptions": {
            tool["function"]["name"]: tool["function"]["description"] for tool in environment.tools
        },
        "ontology": ontology.model_dump(),
        "layout": layered(
            [entity.name for entity in ontology.entities],
            [(link.source, link.target) for link in ontology.relations],
        ),
        "graph": graph.model_dump(),
        "quality": quality.model_dump(),
        "total": len(pack.tasks),
        **_played(pack, run),
    }


def _played(pack: Pack, run: int | None) -> dict[str, Any]:
    with Store(pack.path) as store:
        setups = store.runs()
        if run is None:
            run = store.latest() or max(setups, default=None)
        else:
            check_run(pack, store, run)
        runs = []
        shown: list[Score] = []
        for id, setup in setups.items():
            scores = store.scores(id)
            by_task = counts(scores)
            rate = pass_any(by_task.values()) if by_task else None
            runs.append({"id": id, "setup": setup.to_json(), "rollouts": len(scores), "rate": rate})
            if id == run:
                shown = scores
        cases = Cases(pack, store, run, shown)
        return {
            "runs": runs,
            "run": run,
            "summary": summarize(Results().add(pack.name, pack, shown)) if shown else None,
            "failing": len(cases.failing),
            "tasks": cases.gather(),
            "texts": list(cases.texts.numbers),
        }
