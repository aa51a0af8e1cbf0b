"""The files that goldspan writes into a repository for the team to keep."""

import json
from pathlib import Path

from goldspan.services.engine import engine_version
from goldspan.services.repository.files import WorkingFiles
from goldspan.version import __version__

ENGINE_FILE = "stages/engine-version.txt"
PIN_MARK = b"@GOLDSPAN@"
_TEMPLATES = Path(__file__).parents[2] / "templates"


def engine_line(format_version: int) -> str:
    """Returns what the engine file holds. It names a later format, which a team's own dvc.yaml may not."""
    return f"goldspan {engine_version()}" + (f", format {format_version}\n" if format_version > 1 else "\n")


def template_layer(layer: str) -> dict[str, bytes]:
    """Reads one folder of templates, by the paths that they get. `PIN_MARK` is yet to be filled in."""
    templates, files = WorkingFiles(_TEMPLATES), {}
    for name in templates.under(layer):
        if "__pycache__" not in name:
            # Under their real names, these files would act on the package that ships them.
            path = "/".join(part.replace("dot-", ".", 1) for part in name.removesuffix(".in").split("/"))
            files[path] = templates.read(f"{layer}/{name}") or b""
    return files


def own_pin() -> str:
    """This package, pinned at the source that it was installed from, as it stands in a TOML string."""
    from importlib.metadata import distribution

    origin = json.loads(distribution("goldspan").read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        pin = f"goldspan @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    else:
        pin = f"goldspan @ {origin['url']}" if origin else f"goldspan=={__version__}"
    return json.dumps(pin)[1:-1]
