"""Argilla behind the login of a private Hugging Face Space, which a local mock stands in for."""

import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from goldspan.features.review.argilla.api import ArgillaApi
from tests.features.review.team import review

TOKEN = "hf_for_this_test"
ID = "5f1d0c1e-0000-4000-8000-000000000001"
TIMES = {"inserted_at": "2025-01-01T00:00:00", "updated_at": "2025-01-01T00:00:00"}
REPLIES = {
    "/api/v1/me": {"id": ID, "username": "owner", "first_name": "owner", "role": "owner", **TIMES},
    "/api/v1/me/workspaces": {"items": [{"id": ID, "name": "goldspan", **TIMES}]},
}


class Space(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard.append(self.headers["Authorization"])
        let_in = (self.headers["Authorization"], self.headers["X-Argilla-Api-Key"]) == (
            f"Bearer {TOKEN}",
            "key",
        )
        self.send_response(200 if let_in else 404)
        self.send_header("Content-Type", "application/json" if let_in else "text/html; charset=utf-8")
        self.end_headers()
        body = json.dumps(REPLIES.get(self.path, {"items": []})) if let_in else "<!DOCTYPE html>"
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def space(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Space) as mock:
        mock.heard = []
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ARGILLA_API_URL", f"http://127.0.0.1:{mock.server_port}")
        monkeypatch.setenv("ARGILLA_API_KEY", "key")
        yield mock
        mock.shutdown()


@pytest.mark.parametrize("command", ["push", "pull", pytest.param("setup", marks=pytest.mark.slow)])
def test_the_token_opens_the_space_and_hf_token_goes_to_no_other_host(repo, space, monkeypatch, command):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    [line] = review(repo, command, code=2).err.splitlines()
    assert "ARGILLA_HF_TOKEN" in line and space.heard == [None]
    monkeypatch.setenv("ARGILLA_HF_TOKEN", TOKEN)
    review(repo, command)


@pytest.mark.parametrize(
    ("url", "is_sent"),
    [("https://a-b.hf.space", True), ("http://a-b.hf.space", False), ("https://hf.space.example.org", False)],
)
def test_hf_token_serves_for_a_space_over_https(monkeypatch, url, is_sent):
    for name, value in {"ARGILLA_API_URL": url, "ARGILLA_API_KEY": "key", "HF_TOKEN": TOKEN}.items():
        monkeypatch.setenv(name, value)
    # Making the client sends nothing.
    with closing(ArgillaApi()) as api:
        assert ("Authorization" in api.http.headers) == is_sent
