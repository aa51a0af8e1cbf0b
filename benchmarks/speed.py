"""Whole-process times on a seeded workload, at full size and at a tenth, beside the peers.

python benchmarks/speed.py [DOCUMENTS]
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from processes import Cost, git, measure
from workload import SIZE, make_repository

from goldspan.features.pipeline.init import init_repository

PEERS = Path(__file__).with_name("peers.py").resolve()
GOLDSPAN = ("-m", "goldspan")
BASELINE = "baseline: LangChain, SHA-256, pandas"
REPEATS = 3


def median(run: Callable[[], Cost]) -> Cost:
    return sorted(run() for _ in range(REPEATS))[REPEATS // 2]


def manifest_bytes(root: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted((root / "manifests").glob("*.parquet"))]


def prepend(path: Path) -> None:
    """An edit that shifts every offset of the document."""
    path.write_bytes(path.read_bytes().replace(b"\n\n", b"\n\nA new sentence.\n\n", 1))


def stages(root: Path) -> Iterator[tuple[str, Cost]]:
    documents = sorted((root / "corpus").rglob("*.md"))

    def cold() -> Cost:
        shutil.rmtree(root / "manifests", ignore_errors=True)
        return measure(root, "stages/manifest.py")

    def warm() -> Cost:
        prepend(documents[len(documents) // 2])
        for output in (root / "manifests").glob("*.parquet"):
            output.unlink()
        return measure(root, "stages/manifest.py")

    cold()
    yield "manifest, one document changed", median(warm)
    warm_bytes = manifest_bytes(root)
    yield "manifest, cold", median(cold)
    if manifest_bytes(root) != warm_bytes:
        sys.exit("The warm manifest differs from the cold one.")
    for path in documents[::100]:
        prepend(path)
    quoted = json.loads((root / "testsets/main/dev.jsonl").read_bytes().partition(b"\n")[0])["evidence"][0]
    edited = root / "corpus" / quoted["doc_id"]
    edited.write_bytes(
        edited.read_bytes().replace(quoted["quote"].encode(), b"Not " + quoted["quote"].encode())
    )
    measure(root, "stages/manifest.py")
    yield "remap, 1% of documents changed", median(lambda: measure(root, "stages/remap.py"))
    edited.write_bytes(edited.read_bytes().replace(b"Not " + quoted["quote"].encode(), b""))
    measure(root, "stages/manifest.py")
    yield "remap, also searching for a deleted passage", median(lambda: measure(root, "stages/remap.py"))


def pull_request(root: Path) -> Iterator[tuple[str, Cost]]:
    inbox = root / "testsets/main/inbox.jsonl"
    lines = inbox.read_bytes().splitlines(keepends=True)
    inbox.write_bytes(b"".join(lines[20:]))
    yield "split", measure(root, *GOLDSPAN, "split", codes=(0, 1))
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message", "Base")
    inbox.write_bytes(inbox.read_bytes() + b"".join(lines[:20]))
    measure(root, *GOLDSPAN, "split", codes=(0, 1))
    check = (*GOLDSPAN, "check", "--base", "HEAD")
    yield "check, 20 items added", median(lambda: measure(root, *check, codes=(0, 1)))


def under_dvc(root: Path) -> Iterator[tuple[str, Cost]]:
    measure(root, *GOLDSPAN, "repro", "remap")
    yield "dvc repro remap, nothing changed", measure(root, *GOLDSPAN, "repro", "remap")
    prepend(next((root / "corpus").rglob("*.md")))
    yield "dvc repro remap, one document changed", measure(root, *GOLDSPAN, "repro", "remap")
    yield "find, building the search index", measure(root, *GOLDSPAN, "find", "some words")
    yield "find, index cached", measure(root, *GOLDSPAN, "find", "some words")


def workload(documents: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        make_repository(root, documents)
        peers = {BASELINE: "langchain", "semantic-text-splitter": "semantic-text-splitter"}
        costs = {
            label: median(partial(measure, root, PEERS, name, "corpus", SIZE, root / ".git/peer.parquet"))
            for label, name in peers.items()
        }
        costs["fmt, pinning every item"] = measure(root, *GOLDSPAN, "fmt")
        for part in (pull_request, stages, under_dvc):
            costs.update(part(root))
        megabytes = sum(path.stat().st_size for path in (root / "corpus").rglob("*.md")) / 1e6
        chunks = json.loads((root / "manifests/metrics/manifest.json").read_bytes())["corpus"]["chunks"]
        print(f"{documents:,} documents and items, {megabytes:.0f} MB, {chunks:,} chunks")
        return costs


def main(documents: int) -> None:
    small, full = workload(documents // 10), workload(documents)
    print(
        "\n| job | seconds | of the baseline | peak MB | seconds at a tenth | growth |\n" + "|---" * 6 + "|"
    )
    for job, (seconds, megabytes) in full.items():
        share, tenth = seconds / full[BASELINE].seconds, small[job].seconds
        growth = seconds / tenth
        print(f"| {job} | {seconds:.1f} | {share:.2f} | {megabytes:,.0f} | {tenth:.2f} | {growth:.1f} |")
    with tempfile.TemporaryDirectory() as folder:
        root = init_repository(Path(folder), example=True).root
        for command in ("--help", "check"):
            cost = median(partial(measure, root, *GOLDSPAN, command))
            print(f"\n`goldspan {command}` on the example: {cost.seconds:.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
