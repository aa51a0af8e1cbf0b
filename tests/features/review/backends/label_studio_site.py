"""Test accounts at work in a real Label Studio, by its API and by its web page."""

import os
import uuid
from contextlib import contextmanager
from functools import cache
from unittest import mock
from xml.etree import ElementTree

import httpx

from goldspan.features.review.local_server import free_ports
from tests.features.review.backends.browser import chromium_page
from tests.features.review.backends.site import Site, failing_calls


@cache
def session_of(url, login):
    """The cookies of an account that has logged in. They are kept, since checking a password is slow."""
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as visitor:
        visitor.get("/user/login/")
        fields = {"email": login.user, "password": login.password, "persist_session": "on"}
        reply = visitor.post(
            "/user/login/", data=fields | {"csrfmiddlewaretoken": visitor.cookies["csrftoken"]}
        )
        assert reply.is_redirect, f"{login.user} cannot log in"
        return dict(visitor.cookies)


class LabelStudioSite(Site):
    platform = "label-studio"

    def __init__(self, server, monkeypatch):
        self.server, self.workspace = server, f"test-{uuid.uuid4().hex[:8]}"
        self._http = httpx.Client(base_url=f"{server.url}/api", trust_env=False, timeout=120)
        monkeypatch.setenv("LABEL_STUDIO_URL", server.url)
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", server.key)

    def close(self):
        self._http.close()

    def call(self, method, path, body=None, by="owner", **params):
        self._http.cookies = session_of(self.server.url, self.server.logins[by])
        headers = {"X-CSRFToken": self._http.cookies["csrftoken"]}
        reply = self._http.request(method, path, json=body, params=params, headers=headers)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def user(self, account):
        return self.server.logins[account].user

    def added_at(self, record):
        return int(record.id)

    def shown(self, record):
        data, sections = self.task(record)["data"], self._interface(record).iter("HyperText")
        names = (section.get("value").removeprefix("$") for section in sections)
        return {name: data[name] for name in names if data[name] and name != "notice"}

    def boxes(self, record):
        data = self.task(record)["data"].items()
        return {name.removeprefix("box_"): text for name, text in data if name.startswith("box_") and text}

    def asked(self, record):
        data, asked = self.task(record)["data"], {}
        for one in (one for one in self._interface(record).iter() if one.tag in ("Choices", "TextArea")):
            name = one.get("name").removeprefix("several_")
            if data.get(f"ask_{name}") != "":
                asked[name] = [choice.get("value") for choice in data.get(f"options_{name}", one)]
        return asked

    def respond(self, by, record, values, status="submitted"):
        boxes = {one.get("name") for one in self._interface(record).iter("TextArea")} if values else ()
        result = [_result(name, value, name in boxes) for name, value in values.items() if value]
        own = [
            one for one in self.task(record)["annotations"] if one["completed_by"]["email"] == self.user(by)
        ]
        body = {"result": result, "was_cancelled": status == "discarded"}
        if own and status == "draft":
            self.call("POST", f"/annotations/{own[0]['id']}/convert-to-draft", by=by)
        elif own:
            self.call("PATCH", f"/annotations/{own[0]['id']}/", body, by)
        else:
            self.call(
                "POST", f"/tasks/{record.id}/{'drafts' if status == 'draft' else 'annotations/'}", body, by
            )

    def failing(self, after_writes, error):
        return failing_calls(after_writes, error)

    def down(self):
        return mock.patch.dict(os.environ, LABEL_STUDIO_URL=f"http://127.0.0.1:{free_ports(1)[0]}")

    @contextmanager
    def page(self, by, record):
        """The first task that waits for this account in the record's project."""
        url = self.server.url
        with chromium_page(url) as page:
            cookies = session_of(url, self.server.logins[by]).items()
            page.context.add_cookies([{"name": name, "value": value, "url": url} for name, value in cookies])
            page.goto(f"{url}/projects/{record.dataset_id}/data")
            page.get_by_role("button", name="Label All Tasks").click()
            page.locator(".goldspan-shown [class*=htx-richtext]:visible").first.wait_for()
            yield LabelStudioPage(page)

    def task(self, record):
        return self.call("GET", f"/tasks/{record.id}/")

    def _interface(self, record):
        project = self.call("GET", f"/projects/{record.dataset_id}/", include="label_config")
        return ElementTree.fromstring(project["label_config"])


def _result(name, value, is_box):
    kind, key = ("textarea", "text") if is_box else ("choices", "choices")
    name, listed = (name, [value]) if isinstance(value, str) else (f"several_{name}", value)
    return {"from_name": name, "to_name": "shown_question", "type": kind, "value": {key: listed}}


# Selects words as a mouse would. The browser counts in UTF-16 units.
_SELECT = """(root, words) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    let node;
    while (walker.nextNode()) if (walker.currentNode.data.includes(words)) node = walker.currentNode;
    const start = node.data.lastIndexOf(words);
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
    node.parentElement.dispatchEvent(new MouseEvent("mouseup", {bubbles: true}));
}"""


class LabelStudioPage:
    def __init__(self, page):
        self.page = page

    def text(self):
        return self.page.inner_text("body")

    def texts_of(self, tag):
        return self.page.locator(f".goldspan-shown {tag}").all_inner_texts()

    def choose(self, words):
        self.page.locator(f'input[name="{words}"]').check()

    def box(self, title):
        return self._box(title).input_value()

    def write(self, title, text):
        self._box(title).fill(text)

    def mark(self, words):
        """Marks the last place in the first passage that has these words."""
        panel = self.page.locator(".goldspan-section .ant-collapse-item").first
        if not panel.locator(".lsf-label").is_visible():
            panel.locator(".ant-collapse-header").click()
        panel.locator(".lsf-label").click()
        panel.locator("[class*=htx-richtext]").evaluate(_SELECT, words)
        panel.locator(".htx-highlight", has_text=words).wait_for()

    def submit(self):
        with self.page.expect_response(
            lambda reply: "/annotations" in reply.url and reply.request.method == "POST"
        ):
            self.page.get_by_test_id("bottombar-submit-button").click()

    def _box(self, title):
        return self.page.get_by_text(title, exact=True).first.locator("xpath=following::textarea[1]")
