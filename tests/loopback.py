"""A server on this machine that speaks enough of OpenAI's and Cohere's protocols for their real SDKs."""

import json
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    method: str = "POST"
    content: bytes = b""

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


@dataclass
class Raw:
    """A response that is not a model's reply."""

    status: int
    body: bytes = b"{}"
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None
    """Close the connection after this many bytes of the body or, if it is 0, before the headers."""


@dataclass
class Cut:
    """A reply that ran into the token limit."""

    text: str


def as_json(document, status=200, **headers):
    return Raw(status, json.dumps(document).encode(), {k.replace("_", "-"): v for k, v in headers.items()})


def error(status, message, headers=None, **fields):
    """In both vendors' shapes at once."""
    return as_json({"message": message, "error": {"message": message, **fields}}, status, **headers or {})


def completion(request, answer):
    """Each character counts as a token."""
    cut = isinstance(answer, Cut)
    text = answer.text if cut else answer
    read, written = len(request.prompt), len(text or "")
    if request.path.endswith("/v2/chat"):
        blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": text}]
        return {
            "id": "1",
            "finish_reason": "MAX_TOKENS" if cut else "COMPLETE",
            "message": {"role": "assistant", "content": None if text is None else blocks},
            "usage": {"billed_units": {"input_tokens": read, "output_tokens": written}},
        }
    message = {"role": "assistant", "content": text}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [{"index": 0, "finish_reason": "length" if cut else "stop", "message": message}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        content = self.rfile.read(length)
        if len(content) < length:
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = {} if "multipart" in headers.get("content-type", "") else json.loads(content or "{}")
        request = Request(self.path, headers, body, self.command, content)
        self.server.requests.append(request)
        answer = self.server.answer(request)
        if not isinstance(answer, Raw):
            answer = as_json(completion(request, answer))
        self.close_connection |= answer.cut_at is not None
        if answer.cut_at == 0:
            return
        self.send_response(answer.status)
        for name, value in ({"Content-Type": "application/json"} | answer.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(answer.body)))
        self.end_headers()
        self.wfile.write(answer.body[: answer.cut_at])

    do_GET = do_DELETE = do_POST

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # Tests kill clients, and let them time out.
            super().handle_error(request, client_address)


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
