"""Inputs that would expose quadratic work, each at full size and at a quarter.

python benchmarks/pathological.py [--size 0.1] [--write]
"""

import argparse
import json
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from processes import measure
from speed_page import publish, table
from workload import Writer, make_repository

from goldspan.features.pipeline.init import init_repository

QUOTE = "Lodging in Germany is capped at 140 EUR per night."
Edit = Callable[[], object]


def one_document(root: Path, text: str) -> Edit:
    init_repository(root)
    path = root / "corpus/big.md"
    path.write_bytes(text.encode())
    span = {"doc_id": "big.md", "quote": QUOTE, "start_char": text.index(QUOTE, len(text) // 2 - len(QUOTE))}
    (root / "testsets/main/dev.jsonl").write_text(
        json.dumps({"id": "a", "question": "?", "evidence": [span]})
    )
    return lambda: path.write_bytes(
        ("New. " + text.replace("140", "150", text.count("140") // 2 + 1)).encode()
    )


def single_line(root: Path, scale: float) -> Edit:
    writer = Writer(random.Random(0), chinese=False)
    half = " ".join(writer.sentence() for _ in range(int(255_000 * scale)))
    return one_document(root, f"{half} {QUOTE} {half}")


def unbroken_run(root: Path, scale: float) -> Edit:
    half = "[(<*_`1.等" * int(180_000 * scale)
    return one_document(root, half + QUOTE + half)


def repeated_sentence(root: Path, scale: float) -> Edit:
    return one_document(root, f"{QUOTE} " * int(100_000 * scale))


def every_file_renamed(root: Path, scale: float) -> Edit:
    make_repository(root, int(4000 * scale), status="draft")
    return lambda: [path.rename(path.with_stem(f"r{path.stem}")) for path in list(root.glob("corpus/*/*.md"))]


CASES = {
    "a 50 MB single line": single_line,
    "4 MB of unclosed markup, with no space": unbroken_run,
    "a sentence repeated 100,000 times": repeated_sentence,
    "4,000 files, all renamed": every_file_renamed,
}


def seconds(case: Callable[[Path, float], Edit], scale: float) -> float:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        edit = case(root, scale)
        pinning = measure(root, "-m", "goldspan", "fmt").seconds
        edit()
        return pinning + sum(measure(root, f"stages/{stage}.py").seconds for stage in ("manifest", "remap"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="the share of the full size")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    size = options.size
    times = {label: (seconds(case, size), seconds(case, size / 4)) for label, case in CASES.items()}
    rows = (
        [label, *(f"{x:.1f}" for x in (full, part, full / part))] for label, (full, part) in times.items()
    )
    header = ["input", "fmt, manifest and remap, seconds", "at a quarter of the size", "growth"]
    publish("pathological", table(header, rows), write=options.write)
