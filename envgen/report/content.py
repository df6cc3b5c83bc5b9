"""Everything that the page shows, as JSON."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from envgen import __version__
from envgen.errors import UsageError
from envgen.grading.grade import criteria
from envgen.pack.pack import Pack
from envgen.report.articles import in_force
from envgen.report.cases import Cases, Run
from envgen.report.layout import layered
from envgen.report.sides import Graph, Ontology, Quality, read_side
from envgen.rollout.comparison import compared, pair
from envgen.rollout.evaluation import named_runs
from envgen.rollout.rates import counts, pass_any
from envgen.rollout.record import Setup
from envgen.rollout.results import Results, labels
from envgen.rollout.store import Store
from envgen.rollout.summary import summarize
from envgen.templates import phrases


def content(packs: Sequence[Pack], run: str | None, before: str | None) -> dict[str, Any]:
    """`run` is the one to show in full, and `before` the one to set beside it."""
    shown, earlier = next(iter(named_runs(packs, run)), None), None
    if before is not None:
        earlier, shown = pair(packs, before, run)
    elif shown is not None:
        with suppress(UsageError):  # there is no other run
            earlier, shown = pair(packs, None, run)
    pooled, parts = Results(True), []
    paired = Results(True), Results(True)
    for label, pack in zip(labels(packs), packs, strict=True):
        with Store(pack.path) as store:
            setups = store.runs()
            old, new = _run(store, earlier), _run(store, shown)
            if new is None and run is None and setups:
                old, new = None, _run(store, setups[store.latest() or max(setups)])
            played = _played(label, Cases(pack, store, new, old if new else None, len(packs)))
        parts.append({"label": label, **_described(pack), **played})
        if len(packs) > 1 and new and new.setup == shown:
            pooled.add(label, pack, new.scores)
            for side, one in zip(paired, (old, new), strict=True) if old else ():
                side.add(label, pack, one.scores)
    return {
        "envgen": __version__,
        "words": phrases(__file__) | {"criteria": dict(map(_criterion, criteria()))},
        "packs": parts,
        "setup": shown and shown.to_json(),
        "summary": summarize(pooled) if pooled.scores else None,
        "comparison": compared((earlier, shown), paired) if earlier and shown else None,
    }


def _criterion(module: Any) -> tuple[str, str]:
    return module.__name__.rpartition(".")[2], (module.__doc__ or "").partition("\n")[0]


def _run(store: Store, setup: Setup | None) -> Run | None:
    found = (
        Run(id, other, store.scores(id)) for id, other in store.runs().items() if other == setup
    )
    return next(found, None)


def _described(pack: Pack) -> dict[str, Any]:
    ontology = read_side(pack, "ontology.json", Ontology)
    environment = pack._environment
    program = environment.program
    return {
        "seed": str(pack._manifest["seed"]),
        "description": program.blueprint.description,
        "now": f"{program.now:%A} {program.now.day} {program.now:%B %Y, %H:%M}",
        "rules": list(program.rules.items()),
        "handbook": in_force(environment.handbook),
        "rows": {table.name: len(rows) for table, rows in environment.world.rows.items()},
        "tools": {tool["function"]["name"]: tool["function"] for tool in environment.tools},
        "ontology": ontology.model_dump(),
        "layout": layered(
            [entity.name for entity in ontology.entities],
            [(link.source, link.target) for link in ontology.relations],
        ),
        "graph": read_side(pack, "graph.json", Graph).model_dump(),
        "quality": read_side(pack, "quality.json", Quality).model_dump(),
        "total": len(pack.tasks),
    }


def _played(label: str, cases: Cases) -> dict[str, Any]:
    runs = []
    for id, setup in cases.store.runs().items():
        scores = cases.store.scores(id)
        by_task = counts(scores)
        rate = pass_any(by_task.values()) if by_task else None
        runs.append({"id": id, "setup": setup.to_json(), "rollouts": len(scores), "rate": rate})
    old, new = cases.earlier, cases.run
    sides = [Results().add(label, cases.pack, one.scores if one else []) for one in (old, new)]
    return {
        "runs": runs,
        "run": new and new.id,
        "before": old and old.id,
        "summary": summarize(sides[1]) if sides[1].scores else None,
        "comparison": compared((old.setup, new.setup), sides) if old and new else None,
        "failing": len(cases.failing),
        "tasks": cases.gather(),
        "texts": list(cases.texts.numbers),
    }
