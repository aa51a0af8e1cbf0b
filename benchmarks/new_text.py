"""How much new text is found, against how often the alarm is false, as the bar is moved.

    python benchmarks/new_text.py DATA/distant/* DATA/drift/planted-* [--embeddings MODEL] [--work FOLDER]

Each folder has `old/`, `new/` and `cases.jsonl`. The items are recorded on the old documents and judged on
the new ones. A passage counts as found when it is among an item's first three. The revised documents of a
drift folder are added beside the old ones, as a new edition. With --work, the repositories and their
embeddings are kept for the next run.
"""

import argparse
import json
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from goldspan.core.model.chunk import Place
from goldspan.core.model.entry import Entry
from goldspan.core.model.snapshot import Snapshot
from goldspan.features.author.fmt import fmt
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.resolve import judge_items
from goldspan.services.testset.snapshots import SnapshotOf, stored_snapshots

KINDS = (
    "now-answerable",
    "new-evidence",
    "still-unanswerable",
    "unaffected",
    "edition-differs",
    "edition-agrees",
)
CHANGED_FACTS = {"number", "decimal-point", "negation", "exception-appended"}
SCALES = (0.9, 0.95, 1.0, 1.05, 1.15)


def cases_of(folder: Path) -> list[dict[str, Any]]:
    """Reads a folder's cases. A drift case has no question, so its sentence is asked."""
    cases = []
    for row in map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines()):
        if "item" in row:
            cases.append(row)
        elif (agrees := row["expect"] == "keep") or row["kind"] in {*CHANGED_FACTS, "reworded-in-place"}:
            span = {name: row[name] for name in (*Place._fields, "quote")}
            twin = row["where"] | {"doc_id": f"next/{row['where']['doc_id']}"}
            case = {
                "kind": KINDS[-1] if agrees else KINDS[-2],
                "added": [] if agrees else [twin],
                "beside": True,
            }
            item = {"id": row["id"], "question": row["quote"], "evidence": [span]}
            cases.append(case | {"item": item, "needs_review": row["kind"] in CHANGED_FACTS})
    return cases


def updated(folder: Path, root: Path, cases: list[dict[str, Any]], model: str | None) -> Project:
    """Records the items on the old documents, and opens the repository with the new ones."""
    shutil.rmtree(root / "testsets", ignore_errors=True)
    (root / "testsets/main").mkdir(parents=True)
    (root / "params.yaml").write_text(json.dumps({"format_version": 2, "new_text": {"embeddings": model}}))
    (root / "testsets/main/dev.jsonl").write_text("".join(json.dumps(case["item"]) + "\n" for case in cases))
    fmt(with_corpus(root, folder / "old"))
    if cases[0].get("beside"):
        shutil.copytree(folder / "new", root / "corpus/next")
        return Project.open(root)
    return with_corpus(root, folder / "new")


def measure(project: Project, cases: list[dict[str, Any]], scale: float) -> Counter[tuple[str, bool]]:
    """Counts the cases by kind, and by whether they were found or, if harmless, flagged."""
    judged = judge_items(project, load_testset(project), snapshot_of=scaled(project, scale), embeddings=True)
    by_id = {one.entry.item.id: one for one in judged}
    counts: Counter[tuple[str, bool]] = Counter()
    for case in cases:
        one, added = by_id[case["item"]["id"]], [Place(**place) for place in case["added"]]
        found = any(new.place.overlap(place) > 0 for new in one.new_text[:3] for place in added)
        found = found and (one.state == "review" or not case.get("needs_review"))
        counts[case["kind"], found if added else one.waits] += 1
    return counts


def scaled(project: Project, scale: float) -> SnapshotOf:
    """Looks up snapshots with their bars moved."""
    stored = stored_snapshots(project)

    def snapshot_of(entry: Entry) -> Snapshot | None:
        if (one := stored(entry)) is None:
            return None
        model = one.embedding and one.embedding.model_copy(update={"bar": scale * one.embedding.bar})
        return one.but(bar=round(scale * one.bar), embedding=model)

    return snapshot_of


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


def main() -> None:
    """Prints the curve as a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--embeddings")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--scales", nargs="+", type=float, default=SCALES)
    options = parser.parse_args()
    totals: defaultdict[tuple[str, float], Counter[tuple[str, bool]]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        for folder in options.folders:
            cases = cases_of(folder)
            root = (options.work or Path(scratch)) / folder.name
            project = updated(folder, root, cases, options.embeddings)
            for scale in options.scales:
                counts = measure(project, cases, scale)
                for name in ("all", folder.name.rstrip("-0123456789")):
                    totals[name, scale] += counts
    print(f"| sets | bar | {' | '.join(KINDS)} |\n{'|---' * (len(KINDS) + 2)}|")
    for (name, scale), counts in sorted(totals.items()):
        print(f"| {name} | {scale:.2f} | {' | '.join(shares(counts))} |")


if __name__ == "__main__":
    main()
