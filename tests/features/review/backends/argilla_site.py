"""Test accounts at work in a real Argilla, by its API and by its web page."""

import os
import uuid
from contextlib import contextmanager
from unittest import mock

import httpx

from goldspan.features.review.local_server import free_ports
from tests.features.review.backends.browser import chromium_page
from tests.features.review.backends.site import Site, failing_calls


class ArgillaSite(Site):
    platform = "argilla"

    def __init__(self, server, monkeypatch):
        self.server, self.workspace = server, f"test-{uuid.uuid4().hex[:8]}"
        self._http = httpx.Client(base_url=f"{server.url}/api/v1", trust_env=False, timeout=120)
        self.keys = {"owner": server.key}
        self.id = self.call("POST", "/workspaces", {"name": self.workspace})["id"]
        for user in self.call("GET", "/users")["items"]:
            self.keys[user["username"]] = user["api_key"]
            if user["role"] == "annotator":
                self.call("POST", f"/workspaces/{self.id}/users", {"user_id": user["id"]})
        monkeypatch.setenv("ARGILLA_API_URL", server.url)
        monkeypatch.setenv("ARGILLA_API_KEY", self.keys["owner"])

    def close(self):
        self._http.close()

    def call(self, method, path, body=None, by="owner", **params):
        headers = {"X-Argilla-Api-Key": self.keys[by]}
        reply = self._http.request(method, path, json=body, params=params, headers=headers)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def added_at(self, record):
        return self._row(record)["inserted_at"]

    def shown(self, record):
        return {name: html for name, html in self._row(record)["fields"].items() if name != "notice"}

    def boxes(self, record):
        names = {one["id"]: one["name"] for one in self._questions(record)}
        return {names[one["question_id"]]: one["value"] for one in self._row(record)["suggestions"]}

    def asked(self, record):
        return {
            q["name"]: [o["text"] for o in q["settings"].get("options", ())] for q in self._questions(record)
        }

    def respond(self, by, record, values, status="submitted"):
        body = {"status": status, "values": {name: {"value": value} for name, value in values.items()}}
        me = self.call("GET", "/me", by=by)["id"]
        if own := [one for one in self._row(record)["responses"] if one["user_id"] == me]:
            self.call("PUT", f"/responses/{own[0]['id']}", body, by)
        else:
            self.call("POST", f"/records/{record.id}/responses", body, by)

    def failing(self, after_writes, error):
        return failing_calls(after_writes, error)

    def down(self):
        return mock.patch.dict(os.environ, ARGILLA_API_URL=f"http://127.0.0.1:{free_ports(1)[0]}")

    @contextmanager
    def page(self, by, record):
        """The first record that waits for this account in the record's dataset."""
        url = self.server.url
        with chromium_page(url) as page:
            page.goto(f"{url}/sign-in")
            page.locator("input[type=text]").fill(by)
            page.locator("input[type=password]").fill(self.server.logins[by].password)
            page.locator("button[type=submit]").click()
            page.wait_for_url(lambda now: "sign-in" not in now)
            page.goto(f"{url}/dataset/{record.dataset_id}/annotation-mode")
            page.get_by_role("button", name="Submit").wait_for()
            yield ArgillaPage(page)

    def _row(self, record):
        return self.call("GET", f"/records/{record.id}")

    def _questions(self, record):
        return self.call("GET", f"/datasets/{record.dataset_id}/questions")["items"]


class ArgillaPage:
    def __init__(self, page):
        self.page = page

    def text(self):
        return self.page.inner_text("body")

    def texts_of(self, tag):
        return self.page.locator(f".fields {tag}").all_inner_texts()

    def choose(self, words):
        self.page.locator("label").get_by_text(words, exact=True).click()

    def box(self, title):
        return self._box(title).inner_text()

    def write(self, title, text):
        self._box(title).fill(text)

    def submit(self, button="Submit"):
        with self.page.expect_response(
            lambda reply: "responses" in reply.url and reply.request.method != "GET"
        ):
            self.page.get_by_role("button", name=button).click()

    def _box(self, title):
        return self.page.get_by_text(title).first.locator("xpath=following::*[@contenteditable][1]")
