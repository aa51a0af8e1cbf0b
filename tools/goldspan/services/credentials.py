"""Keys and logins, which must never appear in a message or a committed file."""

import os
import re

from goldspan.core.model.errors import InputError

_LOGIN = re.compile(r"(?i)^(https?://)[^/]*@")


def key_in(variable: str, code: str, error: type[InputError] = InputError) -> str:
    """Reads a key from the environment. It is empty if the variable is not set.

    One that cannot be a header is refused here, since an HTTP library's own error would repeat it.
    """
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise error.of(code, f"{variable} contains a character that no key has", "Set it again.")
    return key


def without_login(url: str) -> str:
    """Takes a user's name and password out of a web address."""
    return _LOGIN.sub(r"\1", url)
