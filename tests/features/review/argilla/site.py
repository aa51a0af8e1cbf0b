"""Test accounts at work in Argilla, by its API and by its web page."""

import os
import shutil
from contextlib import contextmanager

import httpx
import pytest


def unavailable(reason):
    (pytest.fail if os.environ.get("GOLDSPAN_REQUIRE_SERVICES") == "1" else pytest.skip)(reason)


class Site:
    def __init__(self, server, workspace):
        self.server, self.workspace = server, workspace
        self._http = httpx.Client(base_url=f"{server.url}/api/v1", trust_env=False, timeout=120)
        self.keys = {"owner": server.logins["owner"]["api_key"]}
        self._id = self.call("POST", "/workspaces", {"name": workspace})["id"]
        for user in self.call("GET", "/users")["items"]:
            self.keys[user["username"]] = user["api_key"]
            if user["role"] == "annotator":
                self.call("POST", f"/workspaces/{self._id}/users", {"user_id": user["id"]})

    def close(self):
        self._http.close()

    def call(self, method, path, body=None, by="owner", **params):
        reply = self._http.request(
            method, path, json=body, params=params, headers={"X-Argilla-Api-Key": self.keys[by]}
        )
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def datasets(self):
        return self.call("GET", "/me/datasets", workspace_id=self._id)["items"]

    def records(self, item_id=None, layer=None):
        """Oldest first."""
        rows = [
            row | {"dataset": dataset}
            for dataset in self.datasets()
            for row in self.call(
                "GET", f"/datasets/{dataset['id']}/records", include="responses", limit=1000
            )["items"]
            if item_id in (None, row["metadata"]["item_id"]) and layer in (None, row["metadata"]["layer"])
        ]
        return sorted(rows, key=lambda row: row["inserted_at"])

    def answer(self, by, item_id, *ticks, layer="label", status="submitted", **values):
        """Answers the item's newest record, or changes this user's answer to it."""
        record = self.records(item_id, layer)[-1]
        values = {"behavior": "answer", "holds": "yes", **values} | ({"passages": ticks} if ticks else {})
        body = {"status": status, "values": {name: {"value": value} for name, value in values.items()}}
        me = self.call("GET", "/me", by=by)["id"]
        if own := [response for response in record["responses"] if response["user_id"] == me]:
            self.call("PUT", f"/responses/{own[0]['id']}", body, by)
        else:
            self.call("POST", f"/records/{record['id']}/responses", body, by)

    @contextmanager
    def page(self, by, dataset):
        """The dataset's annotation page in headless Chromium, which may reach this server alone."""
        from playwright.sync_api import sync_playwright

        if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
            unavailable("there is no chromium on PATH")
        url = self.server.url
        with sync_playwright() as playwright:
            offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = playwright.chromium.launch(executable_path=chromium, args=[offline])
            page = browser.new_page(viewport={"width": 1280, "height": 900}, locale="en-GB")
            page.set_default_timeout(120_000)
            page.route(lambda asked: not asked.startswith(f"{url}/"), lambda route: route.abort())
            page.goto(f"{url}/sign-in")
            page.locator("input[type=text]").fill(by)
            page.locator("input[type=password]").fill(self.server.logins[by]["password"])
            page.locator("button[type=submit]").click()
            page.wait_for_url(lambda now: "sign-in" not in now)
            page.goto(f"{url}/dataset/{dataset['id']}/annotation-mode")
            page.get_by_text("C1", exact=True).first.wait_for()
            yield page
            browser.close()
