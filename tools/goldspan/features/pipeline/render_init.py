"""What `init` did, and what comes next, as text."""

from collections.abc import Iterator

from goldspan.core.model.release import CorpusSource
from goldspan.features.pipeline.init import InitResult
from goldspan.services.repository.templates import REQUIREMENTS


def kept_lines(result: InitResult) -> Iterator[str]:
    """Names the team's files that lack what goldspan's have. In a second clone, that is no news."""
    for path in result.kept:
        if path.endswith(".gitlab-ci.yml"):
            yield f"kept your {path}; it must have `include: [local: .gitlab/goldspan.yml]`"
        elif path == "pyproject.toml" and REQUIREMENTS in result.created:
            yield f"kept your {path}; {REQUIREMENTS} pins goldspan for CI"
        elif not result.was_committed or ".github/workflows/" in path:
            yield f"kept your {path}; `goldspan init` in an empty folder shows what goldspan's has"


def init_text(result: InitResult, *, example: bool) -> str:
    """Says what was written, and the next step."""
    lines = [f"Wrote {len(result.created)} files in {result.root}"]
    if above := [path for path in result.created if path.startswith("../")]:
        lines.append(
            f"These count only at the top of the git repository, so they are there: {', '.join(above)}"
        )
    if result.source:
        lines += _source_lines(result.source)
    elif result.was_committed:
        lines.append("Git now merges testset files by id in this clone.")
        lines.append("Next: `goldspan corpus pull` fetches the documents that git does not have.")
    else:
        lines.append(
            f"Next, there: {'' if example else 'put documents in corpus/, then '}run `goldspan repro`."
        )
    return "\n".join(lines)


def _source_lines(source: CorpusSource) -> Iterator[str]:
    yield f"corpus/ is {source}, at {source.revision[:12]}. `goldspan corpus update` takes newer documents."
    if source.kind == "folder":
        yield "Other clones and CI get them from a DVC remote: run `dvc remote add --default` and `dvc push`."
    elif source.url.startswith("file://"):
        yield "Only this machine can reach that address. For CI, put the shared one as `url` in corpus.dvc."
    yield "Next, there: run `goldspan repro`, and commit."
