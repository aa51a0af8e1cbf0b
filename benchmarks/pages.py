"""The pages with 10,000 items: the time to write each, its size, and how long Chromium takes to answer.

The items are not pinned and have no snapshots, which keeps the set-up short.

Run: python benchmarks/pages.py
"""

import json
import random
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from processes import measure
from scoring import children_cpu
from workload import Writer

from goldspan.features.pipeline.init import init_repository

DOCUMENTS, SECTIONS, ASKED = 500, 25, 20
COMMANDS = {"testset.html": ["report", "--testset"], "report.html": ["report"]}


def make_repository(root: Path) -> None:
    """Each item quotes one section. In the run, each retrieves ten sections, and a third answer wrongly."""
    init_repository(root)
    rng, items, spans = random.Random(0), [], []
    writers = Writer(rng, chinese=False), Writer(rng, chinese=True)
    for number in range(DOCUMENTS):
        writer, doc_id = writers[number % 10 == 0], f"{number:03}.md"
        text = f"# {writer.words(4)}\n"
        for section in range(SECTIONS):
            text += f"\n## {writer.words(3)}\n\n"
            start, sentences = len(text), [writer.sentence() for _ in range(4)]
            text += writer.gap.join(sentences) + "\n"
            spans.append({"doc_id": doc_id, "start_char": start, "end_char": len(text)})
            if section < ASKED:
                item = {
                    "id": f"q{len(items):05}",
                    "question": f"{writer.words(10)}?",
                    "ground_truth_answer": writer.words(6),
                    "evidence": [{"doc_id": doc_id, "quote": sentences[1]}],
                    "difficulty": rng.choice(("easy", "medium", "hard")),
                    "tags": [f"topic-{rng.randrange(50)}"],
                }
                items.append((item, spans[-1]))
        (root / "corpus" / doc_id).write_bytes(text.encode())
    replies = [
        {
            "id": item["id"],
            "retrieved": [own, *rng.sample(spans, 9)],
            "answer": item["ground_truth_answer"] if rng.randrange(3) else "Something else.",
        }
        for item, own in items
    ]
    for name, rows in (("testsets/main/dev.jsonl", [item for item, _ in items]), ("run.jsonl", replies)):
        (root / name).write_bytes("".join(json.dumps(row) + "\n" for row in rows).encode())
    measure(root, "-m", "goldspan", "score", "run.jsonl")


def in_browser(page: Page, path: Path) -> dict[str, float]:
    """The processor seconds that each step takes on the page's main thread."""
    steps = {
        "load": lambda: page.goto(path.as_uri()),
        "filter": lambda: page.select_option("#filter-difficulty", "hard"),
        "open an item": lambda: page.click(".item > summary"),
        "first search": lambda: page.fill("#words", "q09"),
        "next search": lambda: page.fill("#words", "q099"),
    }
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    seconds, spent = {}, 0
    for name, step in steps.items():
        step()
        page.inner_text("#shown")
        metrics = {one["name"]: one["value"] for one in tools.send("Performance.getMetrics")["metrics"]}
        seconds[name], spent = round(metrics["TaskDuration"] - spent, 2), metrics["TaskDuration"]
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        make_repository(root := Path(folder) / "repository")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for name, arguments in COMMANDS.items():
            before, path = children_cpu(), root / "manifests" / name
            measure(root, "-m", "goldspan", *arguments)
            written = f"{children_cpu() - before:.0f} s, {path.stat().st_size / 1e6:.0f} MB"
            print(name, written, in_browser(browser.new_page(), path))


if __name__ == "__main__":
    main()
