"""A server on this machine that speaks enough of OpenAI's and Cohere's protocols for their real SDKs."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


@dataclass
class Raw:
    """A response that is not a model's reply."""

    status: int
    body: bytes = b"{}"


def completion(request, text):
    if request.path.endswith("/v2/chat"):
        blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": text}]
        return {"id": "1", "finish_reason": "COMPLETE", "message": {"role": "assistant", "content": blocks}}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(
            self.path, {k.lower(): v for k, v in self.headers.items()}, json.loads(body or "{}")
        )
        self.server.requests.append(request)
        answer = self.server.answer(request)
        if not isinstance(answer, Raw):
            answer = Raw(200, json.dumps(completion(request, answer)).encode())
        self.send_response(answer.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer.body)))
        self.end_headers()
        self.wfile.write(answer.body)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serve(answer):
    """Answer each `Request` with `answer(request)`: a reply's text, or a `Raw`. Has `url` and `requests`."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.answer, server.requests = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
