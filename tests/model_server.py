"""A scripted OpenAI-compatible server on loopback.

    with ModelServer(["Hello.", calls(("find_owner", {"email": "a@b.c"})), error(429)]) as server:
        ...  # server.url is the base URL, and server.requests the bodies that it was sent

The script is a list that is played in order, or a function of the request's body. A step is
text, a completion body (see `completion` and `calls`), or a `(status, body)` pair.
"""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish="stop", usage=(10, 5), **message):
    body = {
        "object": "chat.completion",
        "choices": [
            {
                "index": 0,
                "finish_reason": finish,
                "message": {"role": "assistant", "content": content, **message},
            }
        ],
    }
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return body


def calls(*pairs, content=None, encode=json.dumps, **message):
    """A turn of (name, arguments) calls. Arguments that are a string are sent as they are."""
    made = [
        {
            "id": f"call_{index}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": args if isinstance(args, str) else encode(args),
            },
        }
        for index, (name, args) in enumerate(pairs)
    ]
    return completion(content, "tool_calls", tool_calls=made, **message)


def error(status, message="scripted failure"):
    return status, {"error": {"message": message, "code": status}}


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256


class ModelServer:
    def __init__(self, script):
        self.requests = []
        self.keys = []
        self.routes = []  # each request's path, with its api-key header
        self.most_in_flight = 0
        self._in_flight = 0
        self._lock = threading.Lock()
        steps = None if callable(script) else iter(script)
        self._script = script if steps is None else lambda _: next(steps, error(400, "script over"))

    def __enter__(self):
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                owner.routes.append((self.path, self.headers["api-key"]))
                if self.path.partition("?")[0] in ("/v1/chat/completions", "/v1/responses"):
                    status, reply = owner._answer(body, self.headers["Authorization"])
                else:
                    status, reply = error(404, "no such route")
                data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
                with contextlib.suppress(ConnectionError):  # tests kill their clients
                    self.send_response(status)
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(data)))
                    self.end_headers()
                    self.wfile.write(data)

            def log_message(self, *_):
                pass

        self._http = _Listener(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def _answer(self, body, key):
        with self._lock:
            self.requests.append(body)
            self.keys.append(key)
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            step = self._script(body)
        finally:
            with self._lock:
                self._in_flight -= 1
        if isinstance(step, str):
            step = completion(step)
        return step if isinstance(step, tuple) else (200, step)
