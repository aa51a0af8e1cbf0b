"""How much new text is found, against how often the alarm is false, as the bar is moved.

    python benchmarks/new_text.py DATA/distant/* [--embeddings MODEL] [--work FOLDER]

Each folder has `old/`, `new/` and `cases.jsonl`. The items are recorded on the old documents and judged on
the new ones. A passage counts as found when it is among an item's first three. With --work, the repositories
and their embeddings are kept for the next run.
"""

import argparse
import json
import shutil
import tempfile
from collections import Counter
from contextlib import AbstractContextManager
from pathlib import Path
from types import ModuleType
from unittest import mock

from goldspan.core.model.chunk import Place
from goldspan.core.new_text import leads
from goldspan.features.author.fmt import fmt
from goldspan.services.repository.project import Project
from goldspan.services.testset import by_embedding
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.resolve import judge_items

KINDS = ("now-answerable", "new-evidence", "still-unanswerable", "unaffected")
SCALES = (0.8, 0.9, 0.95, 1.0, 1.05, 1.1, 1.2, 1.4)


def measure(folder: Path, root: Path, model: str | None) -> Counter[tuple[str, bool]]:
    """Counts a folder's cases by kind, and by whether they were found or, if harmless, flagged."""
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()]
    shutil.rmtree(root / "testsets", ignore_errors=True)
    (root / "testsets/main").mkdir(parents=True)
    (root / "params.yaml").write_text(json.dumps({"format_version": 2, "new_text": {"embeddings": model}}))
    (root / "testsets/main/dev.jsonl").write_text("".join(json.dumps(case["item"]) + "\n" for case in cases))
    fmt(with_corpus(root, folder / "old"))
    project = with_corpus(root, folder / "new")
    judged = {one.entry.item.id: one for one in judge_items(project, load_testset(project), embeddings=True)}
    counts: Counter[tuple[str, bool]] = Counter()
    for case in cases:
        one, added = judged[case["item"]["id"]], [Place(**place) for place in case["added"]]
        found = any(new.place.overlap(place) > 0 for new in one.new_text[:3] for place in added)
        counts[case["kind"], found if added else one.waits] += 1
    return counts


def with_corpus(root: Path, documents: Path) -> Project:
    """Opens the repository with these documents as its corpus."""
    shutil.rmtree(root / "corpus", ignore_errors=True)
    shutil.copytree(documents, root / "corpus")
    return Project.open(root)


def shares(counts: Counter[tuple[str, bool]]) -> list[str]:
    """Gives each kind's share as a table's cell."""
    totals = {kind: counts[kind, True] + counts[kind, False] for kind in KINDS}
    return [
        f"{counts[kind, True] / (total or 1):.0%} ({counts[kind, True]}/{total})"
        for kind, total in totals.items()
    ]


def scaled(module: ModuleType, scale: float) -> AbstractContextManager[object]:
    """Moves a module's two bars for a while."""
    names = "BAR_WITH_EVIDENCE", "BAR_WITHOUT_EVIDENCE"
    return mock.patch.multiple(module, **{name: scale * getattr(module, name) for name in names})


def main() -> None:
    """Prints the curve as a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--embeddings")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--scales", nargs="+", type=float, default=SCALES)
    options = parser.parse_args()
    print(f"| bar | sets | {' | '.join(KINDS)} |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for scale in options.scales:
            with scaled(leads, scale), scaled(by_embedding, scale):
                roots = {folder: (options.work or Path(scratch)) / folder.name for folder in options.folders}
                counts = [measure(folder, root, options.embeddings) for folder, root in roots.items()]
            rows = {"all": sum(counts, Counter())}
            for folder, own in zip(roots, counts, strict=True):
                name = folder.name.rstrip("-0123456789")
                rows[name] = rows.get(name, Counter()) + own
            for name, own in rows.items():
                print(f"| {scale:.2f} | {name} | {' | '.join(shares(own))} |", flush=True)


if __name__ == "__main__":
    main()
