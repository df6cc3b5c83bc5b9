"""One assistant turn, in the same shape whichever server wrote it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

Message = dict[str, Any]
ReplyKind = Literal["text", "calls", "empty", "truncated", "refusal"]

# Some providers reject a history from which these have been dropped.
_REASONING = (
    *("reasoning", "reasoning_content", "reasoning_details", "thinking_blocks"),
    *("reasoning_items", "phase"),  # of the Responses API
)
_GAVE_UP = ("error", "abort", "aborted", "insufficient_system_resource")
_MOST_TOKENS = 10**8  # a higher count is a server's slip
# A chat template may open the block itself, and a cut-off reply never closes it.
_THOUGHTS = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]
    error: str | None = None  # the arguments were unreadable: show this as the call's result


@dataclass(frozen=True)
class Reply:
    message: Message  # to append to the history; it keeps the reasoning
    text: str  # what was said, without any reasoning
    calls: tuple[ToolCall, ...]
    outcome: ReplyKind
    prompt_tokens: int
    completion_tokens: int
    cached: bool = False
    counted: bool = False  # `prompt_tokens` is the server's figure, and no estimate


def estimate_tokens(value: object) -> int:
    """A cautious guess, for a request that is not yet sent or a server that does not count."""
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace")) // 3 + 1


def encodable(value: Any) -> Any:
    """A copy with "?" for each half of a surrogate pair, which JSON allows and UTF-8 does not."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def failure_in(body: object) -> tuple[int, str] | None:
    """The status and message of a body that came as a success but holds no completion."""
    if not isinstance(body, dict):
        return 502, "the reply is not a chat completion"
    choices = body.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices else None
    if error := body.get("error") or (isinstance(choice, dict) and choice.get("error")):
        detail = error if isinstance(error, dict) else {"message": error}
        code = str(detail.get("code"))
        return int(code) if re.fullmatch("[45][0-9][0-9]", code) else 502, error_text(detail)
    if not isinstance(choice, dict) or not isinstance(choice.get("message"), dict):
        return 502, "the reply is not a chat completion"
    if (reason := choice.get("finish_reason")) in _GAVE_UP:
        return 502, f"the server gave up part of the way through ({reason})"
    return None


def error_text(body: object) -> str:
    if isinstance(body, dict):
        if body.get("error"):
            return error_text(body["error"])
        if body.get("message"):
            text, code, more = str(body["message"]), body.get("code"), body.get("metadata")
            if isinstance(more, dict) and more.get("raw"):  # OpenRouter's has the cause
                with suppress(ValueError, TypeError, RecursionError):
                    more = {"raw": json.loads(more["raw"])}
                text += f": {error_text(more['raw'])}"
            code = code or body.get("type")
            return f"{text} ({code})" if isinstance(code, str) else text
    if isinstance(body, list) and body:  # as Gemini wraps it
        return error_text(body[0])
    return str(body)


def parse_reply(body: dict[str, Any], prompt_estimate: int, turn: int) -> Reply:
    """Reads a body that `failure_in` passed. `turn` keeps made-up call ids distinct."""
    choice = body["choices"][0]
    raw = choice["message"]
    content = _content(raw.get("content"))
    message: Message = {"role": "assistant", "content": content}
    message |= {name: _sendable(raw[name]) for name in _REASONING if raw.get(name)}
    calls: list[ToolCall] = []
    for item in raw["tool_calls"] if isinstance(raw.get("tool_calls"), list) else []:
        item = item if isinstance(item, dict) else {}
        call_id = encodable(str(item.get("id") or ""))
        if not call_id or any(call.id == call_id for call in calls):
            call_id = f"call_{turn}_{len(calls)}"
        call = _call(call_id, item.get("function"))
        calls.append(call)
        # Servers parse the history's arguments, so broken JSON must not go back to them.
        function = {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
        kept = {"extra_content": _sendable(extra)} if (extra := item.get("extra_content")) else {}
        message.setdefault("tool_calls", []).append(
            {"id": call.id, "type": "function", "function": function, **kept}
        )
    text = _THOUGHTS.sub("", content).strip()
    outcome: ReplyKind = "calls" if calls else "text" if text else "empty"
    if raw.get("refusal") or choice.get("finish_reason") == "content_filter":
        outcome, text = "refusal", _content(raw.get("refusal")) or text
    elif choice.get("finish_reason") == "length":
        outcome = "truncated"
    usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
    prompt = _count(usage.get("prompt_tokens"))
    # Gemini's thinking is only in the total.
    rest = _count(usage.get("total_tokens")) - prompt if prompt else 0
    return Reply(
        message,
        text,
        tuple(calls),
        outcome,
        prompt or prompt_estimate,
        max(_count(usage.get("completion_tokens")), rest) or estimate_tokens(message),
        counted=bool(prompt),
    )


def _count(value: object) -> int:
    return value if isinstance(value, int) and 0 < value <= _MOST_TOKENS else 0


def _sendable(value: Any) -> Any:
    """A copy with null for NaN and infinity, which Python reads and no server does."""
    return json.loads(json.dumps(encodable(value)), parse_constant=lambda _: None)


def _content(value: object) -> str:
    if isinstance(value, list):
        parts = [part for part in value if isinstance(part, dict) and part.get("type") == "text"]
        value = "".join(str(part.get("text", "")) for part in parts)
    return encodable(value) if isinstance(value, str) else ""


def _call(call_id: str, function: object) -> ToolCall:
    function = function if isinstance(function, dict) else {}
    name = encodable(str(function.get("name") or "unnamed"))
    arguments = function.get("arguments") or {}
    try:
        for _ in range(2):  # some servers encode the arguments twice
            if isinstance(arguments, str):
                arguments = json.loads(arguments.strip() or "{}")
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        sent = ascii(function.get("arguments"))[:300]
        return ToolCall(call_id, name, {}, f"The arguments are not valid JSON ({error}): {sent}")
    if not isinstance(arguments, dict | None):
        return ToolCall(call_id, name, {}, "The arguments must be one JSON object.")
    return ToolCall(call_id, name, arguments or {})
