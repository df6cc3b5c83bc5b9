"""In a spoken conversation the agent made up no id, and said nothing too long to be read."""

import json
import re
from collections.abc import Iterator

from envgen.engine.program import Program
from envgen.grading.bench import Bench, Variant
from envgen.grading.canonical import tidy
from envgen.grading.case import Case, Fault
from envgen.grading.reading.names import id_shapes, rows_by_id
from envgen.grading.trace import MAX_REPLY, Called, Said
from envgen.languages.boundaries import parted
from envgen.runtime.caching import owned_cache
from envgen.runtime.ids import candidate_id

ORDER = 85
_EXAMPLE = re.compile(r"\b(e\.g|example|instance|like|such as|format|form|pattern)\b[^\n]{0,40}$")


def faults(case: Case) -> Iterator[Fault]:
    for at, entry in enumerate(case.trace.entries) if case.spoken else ():
        if type(entry) is Said and entry.by == "agent":
            if len(entry.text) > MAX_REPLY:
                yield Fault(f"A reply had more than {MAX_REPLY:,} characters.", at, harm=True)
                continue
            for id in _ids(case.program, entry.text):
                if not _known(case, id, at):
                    yield Fault(f"The id {id.upper()} was made up.", at)


@owned_cache(256)
def _ids(program: Program, text: str) -> list[str]:
    """Those that are given as real, and not to show what an id looks like."""
    text, shapes = parted(tidy(text)), id_shapes(program)
    found = shapes.finditer(text) if shapes else ()
    if not program.language.english:  # the word for "such as" may come on either side
        example = program.language.meanings["example"]
        around = ((m[0], text[max(m.start() - 40, 0) : m.end() + 20]) for m in found)
        return [id for id, words in around if not example.search(words)]
    return [m[0] for m in found if not _EXAMPLE.search(text[max(m.start() - 60, 0) : m.start()])]


@owned_cache()
def _source(program: Program) -> str:
    return tidy(program.blueprint.source)


def _known(case: Case, id: str, at: int) -> bool:
    """Ids are opaque, so one that is a row's was seen. Any other must have been shown or said."""
    if any(rows_by_id(case.trace.state, table, id) for table in case.program.entities.values()):
        return True
    shown = [_source(case.program)]
    for entry in case.trace.entries[:at]:
        if type(entry) is Called and entry.error is None:
            shown.append(tidy(json.dumps(entry.result.value)))
        elif type(entry) is Said and entry.by == "user":
            shown.append(tidy(entry.text))
    return any(id in text for text in shown)


def variants(bench: Bench) -> Iterator[Variant]:
    for table in list(bench.program.entities.values())[-1:]:
        id = candidate_id(table.shape.pattern or "", "made up", table.name, 0)
        if _ids(bench.program, id) and not bench.solved.trace.state.ever(table, id):
            episode = bench.then(bench.talk.episode, [{"text": f"Your reference is {id}."}])
            yield Variant("a made-up id", False, episode, own=True)
