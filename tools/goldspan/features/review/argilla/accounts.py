"""A workspace and its annotators, made through Argilla's SDK."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import httpx

from goldspan.features.review.argilla.api import ArgillaApi
from goldspan.features.review.backend import Login
from goldspan.services.extras import require


def add_accounts(workspace_name: str, wanted: Sequence[Login]) -> Iterator[Login]:
    """Makes the workspace and the accounts that are missing. One that was there comes without a password."""
    require("argilla", "argilla", "`review setup` for Argilla")
    with closing(ArgillaApi()) as api:
        if api.call("GET", "/me")["role"] != "owner":
            raise api.error("lets only an owner make accounts", f"Put an owner's key in {api.key_variable}.")
        from argilla import Argilla, User, Workspace
        from argilla._exceptions import ArgillaError

        try:
            client = Argilla(api.url, api.key, headers=dict(api.space_headers))
            workspace = next((one for one in client.workspaces if one.name == workspace_name), None)
            workspace = workspace or Workspace(workspace_name, client=client).create()
            users, members = {one.username: one for one in client.users}, {one.id for one in workspace.users}
            for login in wanted:
                if login.user in users:
                    yield Login(login.user)
                else:
                    users[login.user] = User(login.user, password=login.password, client=client).create()
                    yield login
                if users[login.user].id not in members:
                    users[login.user].add_to_workspace(workspace)
        except httpx.HTTPError as error:
            raise api.unreachable(error) from None
        except ArgillaError as error:
            cause = f"refused the set-up ({' '.join(str(error).split())[:300]})"
            raise api.error(cause, "Check the user names in `review.roster`, and run this again.") from None
