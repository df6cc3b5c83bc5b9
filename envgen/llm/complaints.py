"""What a server's error means, and what would mend it."""

import re

from envgen.llm.errors import ModelError, ModelUnavailable, PromptTooLong

SMALLEST_CAP = 256
LONGER_CONTEXT = (
    "Give the model a longer context: OLLAMA_CONTEXT_LENGTH for Ollama, --max-model-len for vLLM, "
    "--context-length for SGLang, -c for llama.cpp."
)
TOOL_PARSER = (
    "Use a model that takes tools, and start the server with its tool parser: "
    "--enable-auto-tool-choice --tool-call-parser NAME for vLLM, --tool-call-parser NAME for "
    "SGLang, --jinja and a template with tools for llama.cpp."
)

_CAP = re.compile(r"max_(completion_|new_|output_)?tokens")
_FIGURE = re.compile(r"(?<![\w-])\d{1,10}(?![\w-])")  # and no part of a model's name
_LEAST_LIMIT = 1000  # a lower figure is likelier to be a status that a proxy quotes
_TOO_HIGH = re.compile(r"too large|at most|(less|greater) than|maximum|exceed|range|<=", re.I)
_TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|prompt is too long|too many tokens|max_model_len", re.I
)
_CONTEXT = re.compile(r"(?:context.length|max_model_len)\D{0,20}(\d{3,9})|> (\d{3,9})", re.I)
_MODERATED = re.compile(r"moderation|flagged|content.policy|guardrail", re.I)
# Complaints that no retry and no other request would escape, whatever their status.
_LASTING = {
    r"insufficient.(quota|balance|credit)|credit.balance|billing_(hard_limit|not_active)": (
        "Add credit to the account."
    ),
    r"enable-auto-tool-choice|--jinja|(not support|that support) tool": TOOL_PARSER,
    r"'tools': array too long": "Pass --search, so that the agent finds its tools by searching.",
    r"reasoning[_.]effort": "Check --reasoning-effort, or pass --api responses.",
}


def refuses_cap_name(complaint: str) -> bool:
    return bool(_CAP.search(complaint)) and not _TOO_HIGH.search(complaint)


def lowered_cap(complaint: str, cap: int) -> int | None:
    """The output cap to try next, if the complaint is that `cap` is too high and there is room."""
    complaint = re.sub(r"(?<=\d),(?=\d{3})", "", complaint)
    figures = {int(figure) for figure in _FIGURE.findall(complaint)}
    named = _CAP.search(complaint) and _TOO_HIGH.search(complaint)
    if not (named or (cap in figures and _TOO_LONG.search(complaint))):
        return None
    if found := _CONTEXT.search(complaint):
        context = int(found[1] or found[2])
        largest = max(figures - {cap, context}, default=0)  # the prompt, or it and the cap together
        room = context - (largest - cap if largest > context else largest)
    else:
        room = max((figure for figure in figures if _LEAST_LIMIT <= figure < cap), default=cap)
    # vLLM may count the prompt only as far as one token too many, which tells nothing.
    lower = room if room < cap - 1 else cap // 2
    return lower if lower >= SMALLEST_CAP else None


def failure(where: str, status: int, complaint: str) -> tuple[ModelError, bool]:
    """The error for a status, which is 0 if no answer came, and whether a retry might succeed."""
    said = " ".join(complaint.split())[:400].rstrip(".")
    if status == 0:
        return ModelUnavailable(f"Cannot reach {where}: {said}. Check --base-url."), True
    for pattern, fix in _LASTING.items():
        if re.search(pattern, complaint, re.I):
            return ModelUnavailable(f"{where} refuses the request: {said}. {fix}"), False
    if status == 402:
        return ModelUnavailable(f"{where} wants payment: {said}. Add credit to the account."), False
    if status == 403 and _MODERATED.search(complaint):
        return ModelError(f"The moderation of {where} blocked a request: {said}."), False
    if status in (401, 403):
        return ModelUnavailable(f"{where} refused the key: {said}. Check OPENAI_API_KEY."), False
    if status in (404, 405):
        fix = "Check --model and --api, and that --base-url ends in /v1."
        return ModelUnavailable(f"{where} was not found: {said}. {fix}"), False
    if status == 413 or (status != 429 and _TOO_LONG.search(complaint)):
        return PromptTooLong(f"The prompt is too long for {where}: {said}. {LONGER_CONTEXT}"), False
    passing = status in (408, 409, 429) or status >= 500
    return ModelError(f"{where} failed with status {status}: {said}."), passing
