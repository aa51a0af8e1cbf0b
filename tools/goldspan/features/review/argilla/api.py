"""Argilla's REST API. Its Python client hides a response's status, and overwrites when it adds."""

import os
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import httpx

from goldspan.features.review.backend import BackendError

URL, KEY = "ARGILLA_API_URL", "ARGILLA_API_KEY"
_PAGE = 1000
_TIMEOUT = httpx.Timeout(120, connect=10)


class Api:
    """A connection to the server that the environment names."""

    def __init__(self) -> None:
        url, key = os.environ[URL].strip().rstrip("/"), os.environ[KEY].strip()
        self.address = re.sub(r"//[^/]*@", "//", url)
        if not (key.isascii() and key.isprintable()):
            raise self.error("cannot be sent this key", f"Check {KEY}.")
        try:
            self._http = httpx.Client(
                base_url=f"{url}/api/v1", headers={"X-Argilla-Api-Key": key}, timeout=_TIMEOUT
            )
        except httpx.InvalidURL:
            raise self.error("is not a valid address", f"Check {URL}.") from None

    def close(self) -> None:
        """Closes the connection."""
        self._http.close()

    def call(self, method: str, path: str, body: object = None, **params: Any) -> Any:
        """Sends one request and returns its JSON. Every failure is a `BackendError`."""
        try:
            reply = self._http.request(method, path, json=body, params=params)
        except httpx.HTTPError as error:
            cause = f"cannot be reached ({str(error) or type(error).__name__})"
            raise self.error(cause, f"Start it, or check {URL}.") from None
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            raise self.error("refused the key", f"Check {KEY}.")
        if reply.status_code == httpx.codes.FORBIDDEN:
            remedy = (
                "Use the key of an owner, or of an admin of a workspace that exists (`review.workspace`)."
            )
            raise self.error(f"does not let this key {method} {path}", remedy)
        if not reply.is_success:
            cause = f"answered {method} {path} with {reply.status_code} {' '.join(reply.text.split())[:200]}"
            raise self.error(cause.rstrip(), f"Check {URL} and the server's log, and run this again.")
        try:
            return reply.json() if reply.content else None
        except ValueError:
            raise self.error("does not answer as Argilla does", f"Check {URL}.") from None

    def items(self, path: str, **params: Any) -> list[Any]:
        """Fetches one list."""
        listed = self.call("GET", path, **params)
        if not isinstance(listed, dict) or not isinstance(listed.get("items"), list):
            raise self.error("does not answer as Argilla does", f"Check {URL}.")
        return list(listed["items"])

    def paged(self, path: str, **params: Any) -> Iterator[Any]:
        """Fetches a long list, page by page."""
        for offset in count(0, _PAGE):
            page = self.items(path, offset=offset, limit=_PAGE, **params)
            yield from page
            if len(page) < _PAGE:
                return

    def error(self, cause: str, remedy: str) -> BackendError:
        """Builds an error that names this server."""
        return BackendError.of("argilla", f"Argilla at {self.address} {cause}", remedy)
