"""Stands in for `vllm serve WEIGHTS ... --port PORT`, with a model that only says hello."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.model_server import completion


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()
        self.wfile.write(json.dumps(completion("Hello.", usage=(len(body) // 3, 2))).encode())


assert Path(sys.argv[2], "model.safetensors").exists()
port = int(sys.argv[sys.argv.index("--port") + 1])
ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()
