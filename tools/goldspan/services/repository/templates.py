"""The files that goldspan writes into a repository for the team to keep."""

import json
import re
import shlex
import tomllib
from pathlib import Path
from typing import Literal

from goldspan.services.engine import engine_version
from goldspan.services.repository.files import Files, WorkingFiles
from goldspan.version import __version__

ENGINE_FILE = "stages/engine-version.txt"
PIN_MARK = b"@GOLDSPAN@"
REQUIREMENTS = "goldspan-requirements.txt"
"""Pins goldspan where pyproject.toml belongs to another project."""
Host = Literal["github", "gitlab"]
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


def top_files(host: Host, prefix: str = "", *, scheduled: bool = False) -> dict[str, bytes]:
    """The files that count only at the top of a git work tree, for a repository at `prefix` in it.

    `scheduled` adds GitHub's workflow that updates the corpus. GitLab's one file always has that job.
    """
    files = template_layer("top") | template_layer(host)
    files[f".{host}/CODEOWNERS"] = files.pop("CODEOWNERS")
    if scheduled and host == "github":
        files |= template_layer("github-update")
    folder = prefix.removesuffix("/")
    marks = {
        "@FOLDER@": json.dumps(folder or ".", ensure_ascii=False),
        "@PREFIX@": prefix.replace(" ", "\\ "),
        "@CD@": f"-C {shlex.quote(folder)} " if folder else "",
    }
    for mark, value in marks.items():
        files = {path: content.replace(mark.encode(), value.encode()) for path, content in files.items()}
    return files


def lacks_pin(files: Files) -> bool:
    """Whether pyproject.toml is another project's, so that installing it would not install goldspan."""
    if (content := files.read("pyproject.toml")) is None:
        return False
    try:
        project = tomllib.loads(content.decode("utf-8-sig"))["project"]
        names = [project["name"], *project.get("dependencies", [])]
    except (ValueError, KeyError, TypeError):
        return True
    return not any(re.match(r"(?i)goldspan(?![\w.-])", str(name)) for name in names)


def own_pin() -> str:
    """This package, pinned at the source that it was installed from, as it stands in a TOML string."""
    return json.dumps(own_requirement())[1:-1]


def own_requirement() -> str:
    """This package, pinned at the source that it was installed from, as pip takes it."""
    from importlib.metadata import distribution

    origin = json.loads(distribution("goldspan").read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"goldspan @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"goldspan @ {origin['url']}" if origin else f"goldspan=={__version__}"
