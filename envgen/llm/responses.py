"""OpenAI's Responses API, translated from and to the chat completions that all else uses.

Nothing is stored at the provider, so a turn's reasoning goes back to it with the history.
"""

from typing import Any

from envgen.llm.reply import Message

_FINISHES = {"max_output_tokens": "length", "content_filter": "content_filter"}


def to_request(chat: dict[str, Any]) -> dict[str, Any]:
    body: dict[str, Any] = {"store": False, **chat}
    body.pop("seed", None)
    body["input"] = [item for message in body.pop("messages") for item in _items(message)]
    for name in {"max_tokens", "max_completion_tokens"} & body.keys():
        body["max_output_tokens"] = body.pop(name)
    if "tools" in body:  # strict, which is the default here, would make every argument required
        body["tools"] = [
            {"type": "function", "strict": False} | t["function"] for t in chat["tools"]
        ]
    if wanted := body.pop("response_format", None):
        shape = {"type": wanted["type"]} | wanted.get("json_schema", {})
        body["text"] = {"format": shape, **_object(body.get("text"))}
    if effort := body.pop("reasoning_effort", None):
        body["reasoning"] = {"effort": effort, **_object(body.get("reasoning"))}
    return body


def _items(message: Message) -> list[dict[str, Any]]:
    if message["role"] == "tool":
        result = {"call_id": message["tool_call_id"], "output": message["content"]}
        return [{"type": "function_call_output", **result}]
    items = list(message.get("reasoning_items", ()))
    if message["content"] or not message.get("tool_calls"):
        items.append({key: message[key] for key in ("role", "content", "phase") if key in message})
    for call in message.get("tool_calls", ()):
        items.append({"type": "function_call", "call_id": call["id"], **call["function"]})
    return items


def to_completion(response: Any) -> Any:
    """What is no response, such as an error, is given back as it is."""
    if not isinstance(_object(response).get("output"), list) or response.get("error"):
        return response

    def of_type(items: object, kind: str) -> list[dict[str, Any]]:
        return [i for i in items if _object(i).get("type") == kind] if type(items) is list else []

    output, usage = response["output"], _object(response.get("usage"))
    said = of_type(output, "message")

    def words(kind: str, key: str) -> str:
        parts = (part for item in said for part in of_type(item.get("content"), kind))
        return "\n\n".join(str(part.get(key, "")) for part in parts)

    message = {
        "content": words("output_text", "text"),
        "refusal": words("refusal", "refusal"),
        "phase": said[-1].get("phase") if said else None,
        "reasoning_items": [
            item
            for item in of_type(output, "reasoning")
            if item.get("encrypted_content") or item.get("content")  # an id alone is not kept
        ],
        "tool_calls": [
            {"id": call.get("call_id"), "function": call}
            for call in of_type(output, "function_call")
        ],
    }
    reason = str(_object(response.get("incomplete_details")).get("reason"))
    whole = response.get("status", "completed") == "completed"
    finish = "stop" if whole else _FINISHES.get(reason, "error")
    return {
        "choices": [{"message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": usage.get("input_tokens"),
            "completion_tokens": usage.get("output_tokens"),
        },
    }


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
