"""Scripts that put an agent behind the habits of a real server."""

import json

from tests.model_server import completion, error


def size(value):
    return len(json.dumps(value)) // 4


def counting(agent, context=10**6, drops=False, shows_tools=True):
    """Counts tokens. Past its context it refuses, or drops the oldest messages as Ollama does."""

    def script(body):
        messages, tools = body["messages"], body.get("tools", []) if shows_tools else []
        kept = list(messages)
        first = int(kept[0]["role"] == "system")
        while drops and size([kept, tools]) > context and len(kept) > first + 1:
            del kept[first]
        if size([kept, tools]) > context and not drops:
            return error(400, "the request exceeds the available context size")
        sees_all = "seed" in body and kept == messages and shows_tools
        reply = agent(body) if sees_all else "How can I help?"
        reply = completion(reply) if isinstance(reply, str) else reply
        count = min(size([kept, tools]), context)
        return reply | {"usage": {"prompt_tokens": count, "completion_tokens": 5}}

    return script


def unparsed(agent, form):
    """Has no tool parser, so the model's own way of writing a call stays in the text."""

    def script(body):
        call = agent(body)["choices"][0]["message"]["tool_calls"][0]["function"]
        return form.replace("NAME", call["name"]).replace("ARGUMENTS", call["arguments"])

    return script


def reasoning(solutions):
    """Takes tools only on the Responses API, stores nothing, and wants its reasoning back."""

    def script(body):
        if "messages" in body:
            said = "Function tools with reasoning_effort are not supported. Use /v1/responses."
            return error(400, said)
        known = {"model", "input", "tools", "store", "max_output_tokens", "reasoning", "top_p"}
        if body.keys() - known or any(t["strict"] or "name" not in t for t in body["tools"]):
            return error(400, "Unknown parameter")
        thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "x"}
        made = [
            {
                "type": "function_call",
                "call_id": f"c{at}",
                "name": call["name"],
                "arguments": json.dumps(call["arguments"], ensure_ascii=False),
            }
            for at, call in enumerate(solutions[body["input"][1]["content"]])
        ]
        output, history = [thought, *made], body["input"][2:]
        if history:
            answered = [item["call_id"] for item in history[len(output) :] if item["output"]]
            if history[: len(output)] != output or answered != [c["call_id"] for c in made]:
                return error(400, "The history lacks an item")
            output = [{"type": "message", "content": [{"type": "output_text", "text": "Done."}]}]
        usage = {"input_tokens": 7, "output_tokens": 3}
        return {"status": "completed", "error": None, "output": output, "usage": usage}

    return script
