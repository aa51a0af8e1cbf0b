"""A scripted OpenAI-compatible server on loopback.

    with llm_server(lambda request: {"score": 1}) as server:  # Sets OPENAI_BASE_URL and OPENAI_API_KEY.
        repo.goldspan("prelabel", "--judge", "llm")
    assert "secret" not in server.heard

The script gets a `Request` and returns a dict (sent as JSON), a string, or a `Reply` for faults.
"""

import json
import os
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

KEY = "test-key-123"


@dataclass
class Request:
    body: dict
    attempt: int
    """How often this prompt came before."""
    path: str = ""

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        return self.body["messages"][1]["content"]

    @property
    def schema_name(self):
        """The name of the pydantic model that the reply must fit."""
        return self.body["response_format"]["json_schema"]["name"]


@dataclass
class Reply:
    content: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    finish_reason: str = "stop"
    delay: float = 0
    raw: bytes | None = None
    """Sent in place of a chat completion."""
    hang_up: bool = False


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, json.dumps({"data": [{"id": name} for name in self.server.models]}).encode())

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {KEY}":
            return self._send(401, b'{"error": {"message": "Incorrect API key"}}')
        with server.lock:
            earlier = sum(seen.body["messages"][:2] == body["messages"][:2] for seen in server.requests)
            server.requests.append(request := Request(body, earlier, self.path))
        reply = server.script(request)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        time.sleep(reply.delay)
        if reply.hang_up:
            return None
        content = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
        choice = {"message": {"role": "assistant", "content": content}, "finish_reason": reply.finish_reason}
        sent = {"choices": [choice], "usage": {"total_tokens": 100}}
        payload = json.dumps(sent if reply.status == 200 else {"error": {"message": content}}).encode()
        return self._send(reply.status, payload if reply.raw is None else reply.raw, reply.headers)

    def _send(self, status, payload, headers=None):
        with suppress(ConnectionError):  # The client may have timed out.
            self.send_response(status)
            standard = {"Content-Type": "application/json", "Content-Length": len(payload)}
            for name, value in (standard | (headers or {})).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *arguments):
        pass


class LlmServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, script, models):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.models = script, models
        self.requests, self.lock = [], threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    @property
    def heard(self):
        """The text of every message that it was sent."""
        return "\n".join(message["content"] for seen in self.requests for message in seen.body["messages"])


@contextmanager
def llm_server(script, models=("scripted",)):
    """Runs the server, points the environment at it, and shortens the client's waits between tries."""
    with (
        LlmServer(script, models) as server,
        mock.patch.dict(os.environ, OPENAI_BASE_URL=server.url, OPENAI_API_KEY=KEY),
        mock.patch("goldspan.core.model.retry.FIRST_WAIT_SECONDS", 0.01),
    ):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
