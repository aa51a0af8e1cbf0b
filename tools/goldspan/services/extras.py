"""Optional libraries."""

from importlib.util import find_spec

from goldspan.core.model.errors import InputError


def require(module: str, extra: str, purpose: str) -> None:
    """Says how to install an extra, before its import would fail."""
    if find_spec(module) is None:
        remedy = f"Install goldspan again with the `{extra}` extra, as in `goldspan[{extra}] @ SOURCE`."
        raise InputError.of("missing-extra", f"{purpose} needs the `{module}` package", remedy)
