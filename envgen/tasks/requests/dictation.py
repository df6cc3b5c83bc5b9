"""Which notes the user dictates. An agent may put any other in its own words."""

from collections.abc import Iterator

from envgen.engine.state import State
from envgen.grading.canonical import holds_words, is_note
from envgen.grading.task import Dictated
from envgen.runtime.values import parts
from envgen.runtime.wire import exact
from envgen.tasks.requests.handling import Handling
from envgen.tasks.wording.sentences import Wording


def dictations(wording: Wording, handling: Handling, end: State) -> Iterator[Dictated]:
    """The quotations that go into a note, and are still there at the task's `end`."""
    for text in wording.quotations:
        uses = [
            (step, step.tool.parameters[name])
            for step in handling.steps
            for name, value in step.arguments.items()
            if text in list(parts(value))
        ]
        # Words that are quoted as a title and reused as a reason were not dictated for the reason.
        if len({parameter for _, parameter in uses}) != 1 or not any(map(str.isalnum, text)):
            continue
        for step, parameter in uses:
            if step.refused or parameter.type.bare.kind != "Note":
                continue
            for row, old in step.outcome.run.before.items():
                for at, value in enumerate(end.values(row) or ()):
                    field = row.table.fields[at]
                    fresh = old is None or not holds_words(exact(old[at]), text)
                    if is_note(field.type) and fresh and holds_words(exact(value), text):
                        yield Dictated(
                            entity=row.table.name, id=row.id, field=field.wire, text=text
                        )
