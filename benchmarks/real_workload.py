"""A seeded testset repository of real paragraphs and real questions, a tenth of its chunks Chinese.

    python benchmarks/real_workload.py DATA FOLDER [--size 0.02] [--items N]

DATA is the folder of public data. Size 1 gives about a million chunks and 1,000 items, not yet pinned.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from goldspan.features.pipeline.init import init_repository

DOCUMENTS = 10_000
ITEMS = 1000
# About a hundred chunks of at most 600 characters.
DOCUMENT_CHARACTERS = 41_000
_HAN = re.compile("[\u4e00-\u9fff]")
# Prose or a list, with nothing that would open a block of code or HTML in the document that draws it.
_PROSE = re.compile(r"(?s)(?!.*(```|~~~|<))(- |\w).{20,3000}")
_HEADING = re.compile(r"#+ ([^\n<]+)")


def blocks(data: Path) -> Iterator[str]:
    """Yields the paragraphs and headings of the public documents."""
    for path in sorted([*data.glob("distant/*/new/**/*.md"), *data.glob("drift/*/new/**/*.md")]):
        yield from path.read_text("utf-8").split("\n\n")
    for path in sorted(data.glob("spans/chroma/corpora/*.md")):
        yield from path.read_text("utf-8").splitlines()
    for path in sorted(path for name in ("squad2", "xquad") for path in data.glob(f"spans/{name}/*.json")):
        for article in json.loads(path.read_bytes())["data"]:
            yield from (paragraph["context"] for paragraph in article["paragraphs"])


class Drawer:
    """Makes documents of one language by drawing headings and paragraphs."""

    def __init__(self, pool: list[str], chinese: bool) -> None:
        own = [block for block in pool if bool(_HAN.search(block)) == chinese]
        self.headings = [found[1] for block in own if (found := _HEADING.fullmatch(block))]
        self.paragraphs = list(filter(_PROSE.fullmatch, own))

    def document(self, rng: random.Random, number: int) -> str:
        """Returns a Markdown document. The number keeps its title apart from the others."""
        drawn, size = [f"# {rng.choice(self.headings)} ({number})"], 0
        while size < DOCUMENT_CHARACTERS:
            section = [f"## {rng.choice(self.headings)}", *rng.sample(self.paragraphs, rng.randint(4, 12))]
            drawn += section
            size += sum(map(len, section))
        return "\n\n".join(drawn) + "\n"


def real_items(data: Path, count: int) -> list[dict[str, Any]]:
    """Returns items of `distant`, six in ten English. Each set has a folder of its own in the corpus."""
    english, chinese = [], []
    for path in sorted(data.glob("distant/*/cases.jsonl")):
        for line in path.read_bytes().splitlines():
            item, name = json.loads(line)["item"], path.parent.name
            item["id"] = f"{name}-{item['id']}"
            for span in item.get("evidence", ()):
                span["doc_id"] = f"{name}/{span['doc_id']}"
            (chinese if _HAN.search(item["question"]) else english).append(item)
    rng, share = random.Random(0), round(count * 0.6)
    return rng.sample(english, share) + rng.sample(chinese, count - share)


def make_real_repository(root: Path, data: Path, size: float = 1, items: int | None = None) -> None:
    """Writes the documents that the items cite, and many drawn ones that do not repeat any evidence."""
    init_repository(root)
    chosen = real_items(data, max(1, round(ITEMS * size)) if items is None else items)
    lines = (json.dumps(item, ensure_ascii=False) + "\n" for item in chosen)
    (root / "testsets/main/dev.jsonl").write_bytes("".join(lines).encode())
    for doc_id in {span["doc_id"] for item in chosen for span in item.get("evidence", ())}:
        name, _, file = doc_id.partition("/")
        _write(root, doc_id, (data / "distant" / name / "old" / file).read_text("utf-8"))
    quotes = (span["quote"] for item in real_items(data, ITEMS) for span in item.get("evidence", ()))
    evidence = {line for quote in quotes for line in quote.splitlines()}
    pool = dict.fromkeys(block.strip() for block in blocks(data))
    others = [block for block in pool if block.removeprefix("- ") not in evidence]
    rng, english, chinese = random.Random(0), Drawer(others, chinese=False), Drawer(others, chinese=True)
    for number in range(round(DOCUMENTS * size)):
        drawer = chinese if number % 10 == 0 else english
        _write(root, f"{number // 100:03}/{number:05}.md", drawer.document(rng, number))


def _write(root: Path, doc_id: str, text: str) -> None:
    (root / "corpus" / doc_id).parent.mkdir(parents=True, exist_ok=True)
    (root / "corpus" / doc_id).write_bytes(text.encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=float, default=1, help="the share of the full size")
    parser.add_argument("--items", type=int, help="up to 1,000; by default in step with the size")
    options = parser.parse_args()
    make_real_repository(options.folder, options.data, options.size, options.items)
