"""The stage that writes envgen's own phrases in a language that it does not come with."""

import ast
from collections.abc import Iterator

from envgen.blueprint.language import is_known
from envgen.design.draft import Draft
from envgen.languages.catalogue import flaws, shipped, template
from envgen.languages.language import Language


def phrases_wanted(draft: Draft) -> dict[str, str] | None:
    """The values for the stage's prompt, if the draft needs it."""
    for name in draft.named("service"):
        said = _options(draft, name).get("language")
        if isinstance(said, ast.Constant) and is_known(code := str(said.value).replace("-", "_")):
            language = Language(code)
            if language.base not in ("en", *shipped()):
                sections = "".join(f"    {k!r}: {v!r},\n" for k, v in template().items())
                return {
                    "language": str(language.locale.english_name),
                    "service": draft.definitions[name].text,
                    "phrases": f"{{\n{sections}}}",
                }
    return None


def phrase_faults(draft: Draft) -> Iterator[str]:
    if not any("phrases" in _options(draft, name) for name in draft.named("service")):
        yield "Send SERVICE with phrases=PHRASES."
    match draft.definitions.get("PHRASES"):
        case None:
            yield "The code does not define PHRASES."
        case found:
            try:
                given = ast.literal_eval(getattr(found.node, "value", found.node))
            except (ValueError, TypeError):
                yield "PHRASES must be a dict of plain texts and lists."
            else:
                yield from (flaw.message for flaw in flaws(given))


def _options(draft: Draft, name: str) -> dict[str | None, ast.expr]:
    call = getattr(draft.definitions[name].node, "value", None)
    return {k.arg: k.value for k in call.keywords} if isinstance(call, ast.Call) else {}
