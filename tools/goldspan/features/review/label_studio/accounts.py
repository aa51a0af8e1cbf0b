"""Accounts in Label Studio. Its API makes none with a password, so each signs up by the invitation."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import httpx

from goldspan.features.review.backend import Login
from goldspan.features.review.label_studio.api import LabelStudioApi


def sign_up(wanted: Sequence[Login], url: str | None = None, key: str | None = None) -> Iterator[Login]:
    """Makes the accounts that are missing. One that was there comes without a password."""
    with closing(LabelStudioApi(url, key)) as api:
        known = {email.casefold() for email in api.emails().values()}
        for login in wanted:
            if login.user.casefold() in known:
                yield Login(login.user)
            else:
                _fill_in_form(api, login)
                yield login


def _fill_in_form(api: LabelStudioApi, login: Login) -> None:
    page = httpx.URL(f"{api.url}/user/signup/", params={"token": api.call("GET", "/invite")["token"]})
    # A client of its own, since signing up logs it in.
    with httpx.Client(timeout=api.http.timeout, trust_env=api.http.trust_env) as visitor:
        try:
            visitor.get(page)
            fields = {"email": login.user, "password": login.password}
            fields["csrfmiddlewaretoken"] = visitor.cookies.get("csrftoken") or ""
            visitor.post(page, data=fields, headers={"Referer": f"{api.address}/user/signup/"})
        except httpx.HTTPError as error:
            raise api.unreachable(error) from None
    if login.user.casefold() not in map(str.casefold, api.emails().values()):
        remedy = "Check this e-mail address in `review.roster`, or invite the person in Label Studio."
        raise api.error(f"did not let {login.user} sign up", remedy)
