"""Argilla's REST API. Its Python client hides a response's status, and overwrites when it adds."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import httpx

from goldspan.features.review.backend import BackendError
from goldspan.features.review.server_api import ServerApi

_PAGE = 1000
_SPACE_TOKEN = "ARGILLA_HF_TOKEN"


class ArgillaApi(ServerApi):
    """A connection to Argilla, which may stand behind the login of a private Hugging Face Space."""

    platform, title, root = "argilla", "Argilla", "/api/v1"
    url_variable, key_variable = "ARGILLA_API_URL", "ARGILLA_API_KEY"
    if_forbidden = "Use the key of an owner, or of an admin of a workspace that exists (`review.workspace`)."

    def __init__(self, url: str | None = None, key: str | None = None) -> None:
        super().__init__(url, key)
        self.space_headers = {} if url else self._space_headers()
        self.http.headers.update({"X-Argilla-Api-Key": self.key, **self.space_headers})

    def _space_headers(self) -> dict[str, str]:
        # Many people have HF_TOKEN set for other uses, so it goes to Hugging Face's own hosts alone.
        url = self.http.base_url
        is_space = url.scheme == "https" and url.host.endswith(".hf.space")
        token = self.secret(_SPACE_TOKEN) or (is_space and self.secret("HF_TOKEN"))
        return {"Authorization": f"Bearer {token}"} if token else {}

    def refusal(self, reply: httpx.Response, request: str) -> BackendError:
        """Argilla refuses in JSON. A private Space shows strangers a web page instead."""
        if reply.is_client_error and reply.headers.get("content-type", "").startswith("text/html"):
            remedy = (
                f"Check {self.url_variable}. For a private Hugging Face Space, set {_SPACE_TOKEN} "
                "to a token that may read it."
            )
            return self.error(f"answered {request} with a web page ({reply.status_code})", remedy)
        return super().refusal(reply, request)

    def items(self, path: str, **params: Any) -> list[Any]:
        """Fetches one list."""
        return self.listed(self.call("GET", path, **params), "items")

    def paged(self, path: str, **params: Any) -> Iterator[Any]:
        """Fetches a long list, page by page."""
        for offset in count(0, _PAGE):
            page = self.items(path, offset=offset, limit=_PAGE, **params)
            yield from page
            if len(page) < _PAGE:
                return
