"""Whole commands at full size and at a tenth, beside a LangChain and pandas script.

    python benchmarks/speed.py [DATA] [--size 0.1] [--write]

DATA is the folder of public data; without it, invented words stand in for real text.
`--write` puts the figures into docs/benchmarks/speed.md.
"""

import argparse
import json
import os
import platform
import random
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from long_document import make_renamed_document
from processes import Cost, git, measure
from real_workload import DOCUMENTS, ITEMS, make_real_repository
from speed_page import publish, table
from workload import SIZE, Writer, make_repository

from goldspan.features.pipeline.init import init_repository

PEERS = Path(__file__).with_name("peers.py").resolve()
PEER = "the peer: LangChain, SHA-256, pandas"
STAGES = ("manifest", "remap", "push_review", "score")
LONG_MEGABYTES = 4
# A job that takes less than this runs three times, since a short time is the least sure.
SHORT_SECONDS = 2
Jobs = Iterator[tuple[str, Cost]]


def goldspan(root: Path, *arguments: object) -> Cost:
    """Runs a command. Findings are no failure."""
    return measure(root, "-m", "goldspan", *arguments, codes=(0, 1))


def stage(root: Path, name: str) -> Cost:
    return measure(root, f"stages/{name}.py")


def typical(run: Callable[[], Cost]) -> Cost:
    first = run()
    return first if first.seconds > SHORT_SECONDS else sorted([first, run(), run()])[1]


def together(*costs: Cost) -> Cost:
    seconds, megabytes, cpu_seconds = zip(*costs, strict=True)
    return Cost(sum(seconds), max(megabytes), sum(cpu_seconds))


def peer(root: Path, splitter: str = "langchain") -> Cost:
    return measure(root, PEERS, splitter, "corpus", SIZE, root / ".git/peer.parquet")


def editor(root: Path) -> Callable[[], None]:
    """Returns a function that adds a sentence near the top of a cited document, and so moves its evidence."""
    items = map(json.loads, (root / "testsets/main/dev.jsonl").read_bytes().splitlines())
    cited = (span["doc_id"] for item in items for span in item.get("evidence", ()))
    path = root / "corpus" / next(doc_id for doc_id in cited if doc_id.endswith(".md"))

    def edit() -> None:
        path.write_bytes(path.read_bytes().replace(b"\n\n", b"\n\nA new sentence.\n\n", 1))

    return edit


def pipeline(root: Path) -> Jobs:
    edit = editor(root)

    def after_edit(run: Callable[[], Cost]) -> Cost:
        edit()
        return run()

    pinning, first = goldspan(root, "fmt"), goldspan(root, "repro")
    yield "`fmt` and the first `repro`", together(pinning, first)
    yield "of that, `fmt`", pinning
    yield "`repro` after one edit", typical(partial(after_edit, partial(goldspan, root, "repro")))
    yield "`repro` with nothing changed", goldspan(root, "repro")
    manifest = partial(stage, root, "manifest")
    yield "the manifest stage after one edit", typical(partial(after_edit, manifest))
    yield "the remap stage after that", stage(root, "remap")
    yield "the score stage after that", stage(root, "score")

    def cold() -> Cost:
        shutil.rmtree(root / "manifests/.cache/shards")
        return manifest()

    warm = [path.read_bytes() for path in sorted(root.glob("manifests/*.parquet"))]
    yield "the manifest stage, cold", typical(cold)
    if warm != [path.read_bytes() for path in sorted(root.glob("manifests/*.parquet"))]:
        sys.exit("The manifest after an edit differs from the cold one.")


def authoring(root: Path) -> Jobs:
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message", "Base")
    yield "`status`", goldspan(root, "status")
    yield "`find`", goldspan(root, "find", "How long does the court take to reply?")
    (root / "corpus/new.md").write_text("# Parking\n\nA permit for the north gate costs 12 EUR a month.\n")
    question, quote = "What does a parking permit cost?", "A permit for the north gate costs 12 EUR a month."
    yield "`add`, from a new document", goldspan(root, "add", "-q", question, "--quote", quote)
    yield "`check --base` after that", goldspan(root, "check", "--base", "HEAD")


def real_text(data: Path | None, root: Path, size: float) -> Jobs:
    if data:
        make_real_repository(root, data, size)
    else:
        make_repository(root, round(DOCUMENTS * size))
        inbox = root / "testsets/main/inbox.jsonl"
        items = inbox.read_bytes().splitlines(keepends=True)
        inbox.with_stem("dev").write_bytes(b"".join(items[: max(1, round(ITEMS * size))]))
        inbox.write_bytes(b"")
    before = peer(root)
    yield from pipeline(root)
    yield "the peer's script with semantic-text-splitter", peer(root, "semantic-text-splitter")
    yield from authoring(root)
    # Twice, since all other times are divided by it.
    yield PEER, Cost(*((one + other) / 2 for one, other in zip(before, peer(root), strict=True)))


def many_quotes(root: Path, size: float) -> Jobs:
    make_repository(root, round(DOCUMENTS * size), status="draft")
    yield PEER, peer(root)
    yield "`fmt`, pinning a quote in each document", goldspan(root, "fmt")


def long_document(data: Path | None, root: Path, size: float) -> Jobs:
    if data:
        model = "".join(path.read_text("utf-8") for path in sorted(data.glob("drift/planted-en/old/**/*.md")))
    else:
        model = Writer(random.Random(0), chinese=False).words(100_000)
    make_renamed_document(root, model, LONG_MEGABYTES * size)
    yield "`review list`", goldspan(root, "review", "list")


def measured(jobs: Callable[[Path, float], Jobs], size: float) -> tuple[dict[str, Cost], str]:
    """Returns the cost of each job, and a description of the workload."""
    with tempfile.TemporaryDirectory() as folder:
        root, costs = Path(folder), {}
        for job, cost in jobs(root, size):
            print(f"size {size:g}, {job}: {cost.seconds:.1f} s", file=sys.stderr, flush=True)
            costs[job] = cost
        sizes = [path.stat().st_size for path in root.glob("corpus/**/*.md")]
        items = sum(path.read_bytes().count(b"\n") for path in root.glob("testsets/main/[di]*.jsonl"))
        counts = [f"{sum(sizes) / 1e6:,.1f} MB", f"{items:,} items"]
        for path in root.glob("manifests/metrics/manifest.json"):
            counts.insert(1, f"{json.loads(path.read_bytes())['corpus']['chunks']:,} chunks")
        return costs, ", ".join([f"{len(sizes):,} documents"] * (len(sizes) > 1) + counts)


def compared(jobs: Callable[[Path, float], Jobs], size: float) -> str:
    """Runs the jobs at a tenth of the size and at the size itself, and returns their table."""
    (small, _), (full, workload) = measured(jobs, size / 10), measured(jobs, size)
    header = ["job", "seconds", "times the peer", "CPU seconds", "peak MB", "seconds at a tenth", "growth"]
    rows = [
        [
            job,
            f"{cost.seconds:.1f}",
            f"{cost.seconds / full[PEER].seconds:.2f}" if PEER in full else "",
            f"{cost.cpu_seconds:.1f}",
            f"{cost.megabytes:,.0f}",
            f"{small[job].seconds:.1f}",
            f"{cost.seconds / small[job].seconds:.1f}",
        ]
        for job, cost in sorted(full.items(), key=lambda pair: pair[0] != PEER)
    ]
    return f"The workload has {workload}.\n\n{table(header, rows)}"


def on_the_example() -> str:
    """Splits a `repro` after one edit. DVC's share is what `dvc repro` takes beyond its stages."""
    with tempfile.TemporaryDirectory() as folder:
        root = init_repository(Path(folder), example=True).root
        edit = editor(root)
        goldspan(root, "repro")

        def least(run: Callable[[], Cost]) -> Cost:
            costs = []
            for _ in range(3):
                edit()
                costs.append(run())
            return Cost(*map(min, zip(*costs, strict=True)))

        whole = least(partial(goldspan, root, "repro"))
        under_dvc = least(partial(measure, root, "-m", "dvc", "repro"))
        stages = least(lambda: together(*(stage(root, name) for name in STAGES)))
        dvc = Cost(*(both - own for both, own in zip(under_dvc, stages, strict=True)))
        costs = {
            "`repro` after one edit": whole,
            "of that, DVC": dvc,
            "of that, goldspan": Cost(*(both - other for both, other in zip(whole, dvc, strict=True))),
            "`check`": typical(partial(goldspan, root, "check")),
            "`--help`": typical(partial(goldspan, root, "--help")),
        }
    rows = ([job, f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.2f}"] for job, cost in costs.items())
    return table(["job", "seconds", "CPU seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--size", type=float, default=1, help="the share of the full size")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    show, load = partial(publish, write=options.write), os.getloadavg()[0]
    if not options.data:
        print("No folder of public data is given, so all words are invented and no question has an answer.")
    show("real text", compared(partial(real_text, options.data), options.size))
    show("long document", compared(partial(long_document, options.data), options.size))
    show("many quotes", compared(many_quotes, options.size))
    show("example", on_the_example())
    machine = f"Python {platform.python_version()} on {os.cpu_count()} cores ({platform.machine()})"
    show("run", f"This run had size {options.size:g}, {machine}, and a load of {load:.1f} at its start.")


if __name__ == "__main__":
    main()
