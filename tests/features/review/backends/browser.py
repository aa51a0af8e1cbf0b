"""Headless Chromium, and what a journey does on a platform's page."""

import shutil
from contextlib import contextmanager
from typing import Protocol

from tests.features.review.backends.site import unavailable


class FormPage(Protocol):
    """A record in the browser, as `site.page(account, record)` opens it."""

    def text(self):
        """All that the page shows."""

    def texts_of(self, tag):
        """The text of each such element in the record's sections."""

    def choose(self, words):
        """Clicks the option that has these words."""

    def box(self, title):
        """The text in the box with this title."""

    def write(self, title, text):
        """Replaces the text in the box with this title."""

    def submit(self):
        """Submits, and waits until the server has the response."""


@contextmanager
def chromium_page(url):
    """A Playwright page that may reach this server alone."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("there is no chromium on PATH")
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=chromium, args=[offline])
        page = browser.new_page(viewport={"width": 1280, "height": 1100}, locale="en-GB")
        page.set_default_timeout(120_000)
        page.route(lambda asked: not asked.startswith(f"{url}/"), lambda route: route.abort())
        yield page
        browser.close()
