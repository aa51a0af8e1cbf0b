"""The recall of a perfect retriever that returns text, under each kind of ingestion.

    python benchmarks/placing.py FOLDER [DOCUMENTS]

The items are sentences of the Markdown files under FOLDER, and of 60 contracts that differ in one amount.
The retriever returns the paragraphs around each, changed as an ingestion would change them.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import goldspan

CHUNK_CHARACTERS = 700
ITEMS_PER_DOCUMENT = 4
CLAUSE = (
    "The liability of the Supplier is limited to {} EUR for each claim, as [the schedule](s.md) sets out."
)
CONTRACT = (
    "# Supply contract\n\n## Delivery\n\nGoods are delivered to the Buyer's office within five days.\n\n"
    "## Liability\n\nThe Supplier answers for **all** defects. {} Claims must be made in writing.\n"
)
# A sentence of prose that has no code, HTML or table in it, so that every renderer shows the same words.
SENTENCE = re.compile(
    r"(?:(?<=\n\n)|(?<=[a-z]\. )|(?<=。))[A-Z\u4e00-\u9fff](?:[^.。\n<>|`{}]|\.(?=\w)){30,300}(?:\.(?=\s)|。)"
)


def rendered(text):
    return BeautifulSoup(MarkdownIt("commonmark").enable("table").render(text), "html.parser").get_text()


def without_targets(text):
    return re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", text)


def with_ligatures(text):
    return text.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ")


INGESTIONS = {
    "as written": lambda text, title, other: text,
    "link targets dropped": lambda text, title, other: without_targets(text),
    "markup dropped": lambda text, title, other: rendered(text),
    "lower case": lambda text, title, other: text.lower(),
    "ligatures": lambda text, title, other: with_ligatures(text),
    "a title added": lambda text, title, other: f"Document: {title}\n\n{text}",
    "two chunks joined": lambda text, title, other: f"{other}\n\n{text}",
    "all of these, on one line": lambda text, title, other: " ".join(
        with_ligatures(f"{title}: {rendered(other)} {rendered(text)}".lower()).split()
    ),
}


def chunks_of(text):
    """The ranges of runs of paragraphs. No cut falls inside a fence."""
    start = 0
    for gap in re.finditer(r"\n\n+(?=\S)|\Z", text):
        if gap.end() == len(text) or (
            gap.start() - start > CHUNK_CHARACTERS and text.count("```", 0, gap.start()) % 2 == 0
        ):
            yield start, gap.start()
            start = gap.end()


def cases_of(documents, chosen):
    """For each item: its evidence, the chunk that holds it, and a distant chunk of the same document."""
    for doc_id, text in documents.items():
        chunks, sentences = list(chunks_of(text)), list(SENTENCE.finditer(text))
        for found in chosen.sample(sentences, min(ITEMS_PER_DOCUMENT, len(sentences))):
            own = next(chunk for chunk in chunks if found.end() <= chunk[1])
            other = max(chunks, key=lambda chunk: abs(chunk[0] - own[0]))
            evidence = {"doc_id": doc_id, "quote": found[0], "start_char": found.start()}
            yield evidence, text[slice(*own)], "" if other == own else text[slice(*other)]


def contracts(count=60):
    clauses = {f"contract-{number:02}.md": CLAUSE.format(30 + 91 * number) for number in range(count)}
    documents = {doc_id: CONTRACT.format(clause) for doc_id, clause in clauses.items()}
    other, _, _ = CONTRACT.partition("\n\n## Liability")
    cases = [
        ({"doc_id": doc_id, "quote": clause}, f"{clause} Claims must be made in writing.", other)
        for doc_id, clause in clauses.items()
    ]
    return documents, cases


def make_repository(root, documents, cases):
    subprocess.run([sys.executable, "-m", "goldspan", "init", root], check=True, capture_output=True)
    for doc_id, text in documents.items():
        (root / "corpus" / doc_id).write_text(text, encoding="utf-8")
    items = [
        {"id": f"q{n}", "question": f"Question {n}?", "ground_truth_answer": "-", "evidence": [case[0]]}
        for n, case in enumerate(cases)
    ]
    (root / "testsets/main/dev.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    subprocess.run([sys.executable, "-m", "goldspan", "fmt"], cwd=root, check=True, capture_output=True)


def sample_documents(folder, count, chosen):
    paths = sorted(folder.rglob("*.md"))
    paths = chosen.sample(paths, min(count, len(paths)))
    return {f"{n}-{path.name}": path.read_text(encoding="utf-8-sig") for n, path in enumerate(paths)}


def measure(documents, cases):
    with tempfile.TemporaryDirectory() as root:
        make_repository(Path(root), documents, cases)
        repository = goldspan.open(root)
        for name, ingest in INGESTIONS.items():
            texts = [ingest(text, evidence["doc_id"], other) for evidence, text, other in cases]
            began = time.process_time()
            result = repository.score(
                [{"id": f"q{n}", "retrieved": [{"text": text}]} for n, text in enumerate(texts)]
            )
            print(f"  {name:28}{result.metrics['recall@10'].mean:.4f}  {time.process_time() - began:.1f} s")


def main(folder, count="100"):
    chosen = random.Random(0)
    documents = sample_documents(Path(folder), int(count), chosen)
    for name, (own, cases) in {
        "documents": (documents, list(cases_of(documents, chosen))),
        "templated contracts": contracts(),
    }.items():
        print(f"{len(own)} {name}, {len(cases)} items")
        measure(own, cases)


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
