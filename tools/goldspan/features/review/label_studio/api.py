"""Label Studio's REST API, with either kind of token."""

import time
from collections.abc import Iterator
from itertools import count
from typing import Any

import httpx

from goldspan.features.review.backend import BackendError
from goldspan.features.review.server_api import ServerApi

_PAGE = 100
# An access token lasts five minutes.
_RENEW_SECONDS = 60


class LabelStudioApi(ServerApi):
    """A connection to Label Studio."""

    platform, title, root = "label-studio", "Label Studio", "/api"
    url_variable, key_variable = "LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY"
    if_forbidden = "Use the token of an account that may manage projects."

    def __init__(self, url: str | None = None, key: str | None = None) -> None:
        super().__init__(url, key)
        # A personal access token is a JWT, which has dots. It is exchanged; a legacy token is sent as it is.
        self._is_personal, self._renewed = "." in self.key, -float("inf")
        if not self._is_personal:
            self.http.headers["Authorization"] = f"Token {self.key}"

    def call(self, method: str, path: str, body: object = None, **params: Any) -> Any:
        """Sends one request and returns its JSON, with a fresh access token where one is due."""
        if self._is_personal and time.time() - self._renewed > _RENEW_SECONDS:
            self.http.headers.pop("Authorization", None)
            reply = super().call("POST", "/token/refresh/", {"refresh": self.key})
            if not isinstance(reply, dict) or "access" not in reply:
                raise self.stranger()
            self.http.headers["Authorization"], self._renewed = f"Bearer {reply['access']}", time.time()
        return super().call(method, path, body, **params)

    def refusal(self, reply: httpx.Response, request: str) -> BackendError:
        """A right token is refused too, if the organisation has turned its kind off."""
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            kind = "personal access" if self._is_personal else "legacy"
            remedy = f"Check {self.key_variable}, and that the organisation allows {kind} tokens."
            return self.error("refused the key", remedy)
        return super().refusal(reply, request)

    def projects(self) -> list[Any]:
        """Fetches the organisation's projects, oldest first."""
        wanted = "id,title,label_config,maximum_annotations"
        return sorted(self._paged("/projects/", "results", "count", include=wanted, ordering="id"), key=_id)

    def tasks(self, project_id: str) -> list[Any]:
        """Fetches a project's tasks with their annotations, oldest first."""
        # The list of fields holds for the annotations too.
        wanted = "id,created_at,data,is_labeled,draft_exists,annotations"
        wanted += ",result,was_cancelled,completed_by,updated_by,updated_at"
        params = {"project": project_id, "fields": "all", "include": wanted, "resolve_uri": "false"}
        return sorted(self._paged("/tasks/", "tasks", "total", **params), key=_id)

    def emails(self) -> dict[int, str]:
        """Fetches each member's address, by their id."""
        if not isinstance(users := self.call("GET", "/users/"), list):
            raise self.stranger()
        return {user["id"]: user["email"] for user in users}

    def _paged(self, path: str, name: str, total: str, **params: Any) -> Iterator[Any]:
        # A server may give fewer rows than are asked for, and a page past the last one is an error.
        fetched = 0
        for page in count(1):
            reply = self.call("GET", path, page=page, page_size=_PAGE, **params)
            yield from (rows := self.listed(reply, name))
            fetched += len(rows)
            if not rows or fetched >= reply[total]:
                return


def _id(row: Any) -> int:
    return int(row["id"])
