"""Requests to a labelling server, with every failure as one line that names the server."""

import os
import re
from typing import Any, ClassVar

import httpx

from goldspan.features.review.backend import BackendError
from goldspan.services.credentials import key_in

_TIMEOUT = httpx.Timeout(120, connect=10)


class ServerApi:
    """A connection to the server that the environment names. Each platform adds its way to log in."""

    platform: ClassVar[str]
    title: ClassVar[str]
    url_variable: ClassVar[str]
    key_variable: ClassVar[str]
    root: ClassVar[str]
    """The path under which the API lies."""
    if_forbidden: ClassVar[str]
    """The remedy where the key lacks a right."""

    def __init__(self, url: str | None = None, key: str | None = None) -> None:
        """A server that goldspan started itself is given by `url` and `key`, and reached with no proxy."""
        self.url = url or os.environ[self.url_variable].strip().rstrip("/")
        self.address = re.sub(r"//[^/]*@", "//", self.url)
        self.key = key or self.secret(self.key_variable)
        try:
            self.http = httpx.Client(base_url=self.url + self.root, timeout=_TIMEOUT, trust_env=url is None)
        except httpx.InvalidURL:
            raise self.error("is not a valid address", f"Check {self.url_variable}.") from None

    def secret(self, variable: str) -> str:
        """Reads a key from the environment."""
        return key_in(variable, self.platform, BackendError)

    def close(self) -> None:
        """Closes the connection."""
        self.http.close()

    def call(self, method: str, path: str, body: object = None, **params: Any) -> Any:
        """Sends one request and returns its JSON. Every failure is a `BackendError`."""
        try:
            reply = self.http.request(method, path, json=body, params=params)
        except httpx.HTTPError as error:
            raise self.unreachable(error) from None
        if not reply.is_success:
            raise self.refusal(reply, f"{method} {path}")
        try:
            return reply.json() if reply.content else None
        except ValueError:
            raise self.stranger() from None

    def listed(self, reply: object, name: str) -> list[Any]:
        """The list that a reply holds under this name."""
        if not isinstance(reply, dict) or not isinstance(reply.get(name), list):
            raise self.stranger()
        return list(reply[name])

    def refusal(self, reply: httpx.Response, request: str) -> BackendError:
        """Builds the error for a reply that is no success."""
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            return self.error("refused the key", f"Check {self.key_variable}.")
        if reply.status_code == httpx.codes.FORBIDDEN:
            return self.error(f"does not let this key {request}", self.if_forbidden)
        cause = f"answered {request} with {reply.status_code} {' '.join(reply.text.split())[:200]}"
        remedy = f"Check {self.url_variable} and the server's log, and run this again."
        return self.error(cause.rstrip(), remedy)

    def unreachable(self, error: httpx.HTTPError) -> BackendError:
        """Builds the error for a request that got no reply."""
        cause = f"cannot be reached ({str(error) or type(error).__name__})"
        return self.error(cause, f"Start it, or check {self.url_variable}.")

    def stranger(self) -> BackendError:
        """Builds the error for a reply that this platform would not give."""
        return self.error(f"does not answer as {self.title} does", f"Check {self.url_variable}.")

    def error(self, cause: str, remedy: str) -> BackendError:
        """Builds an error that names this server."""
        return BackendError.of(self.platform, f"{self.title} at {self.address} {cause}", remedy)
