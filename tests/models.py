"""Stand-ins for language models. Each reply depends on its prompt alone."""

import contextlib
import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


def legal_moves_in(prompt):
    return re.search(r"Your legal moves: (.*)\.", prompt)[1].split(", ")


def fickle(prompt):
    """Names some legal move, but talks nonsense to a third of the prompts."""
    luck, moves = zlib.crc32(prompt.encode()), legal_moves_in(prompt)
    return "Bananas." if luck % 3 == 0 else f"Move: {moves[luck % len(moves)]}"


def completion(content, finish_reason="stop", **message):
    """What a service answers, as (status, headers, body)."""
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content} | message,
    }
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    body = {"id": "c", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}
    return 200, {}, body


def failure(status, reason="busy", **headers):
    return status, {name.replace("_", "-"): value for name, value in headers.items()}, {"error": {"message": reason}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(SimpleNamespace(body=body, headers=self.headers))
        is_there = self.path == "/v1/chat/completions"
        status, headers, answer = self.server.answer(body["messages"][-1]["content"]) if is_there else failure(404)
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

    def log_message(self, *words):
        pass


@contextlib.contextmanager
def service(answer=lambda prompt: completion(f"Move: {legal_moves_in(prompt)[0]}")):
    """A chat-completions service on loopback, with its `url` and the `calls` that it has had."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.calls, server.url = answer, [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
