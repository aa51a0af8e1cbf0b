"""How good the candidates for a lost quote are, and how many alternatives a run proposes.

    python benchmarks/offers.py DATA/spans/xquad/xquad.en.json [--items 300] [--show]

The file has SQuAD's layout. For candidates, each question is a draft with its answer and no usable quote. For
alternatives, it cites the sentence with the answer, and the system retrieves the whole of its article.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path
from typing import Any

from goldspan.core.model.chunk import Place
from goldspan.core.text.sentences import sentence_spans
from goldspan.features.author.fmt import fmt
from goldspan.features.review import propose_alternatives
from goldspan.features.review.listing import load_queue
from goldspan.services.repository.project import Project


def write_corpus(root: Path, articles: list[Any]) -> list[tuple[dict[str, Any], Place]]:
    """Writes each article as a document, and returns its questions with the sentences that answer them."""
    (root / "corpus").mkdir()
    found = []
    for number, article in enumerate(articles):
        doc_id, text = f"{number}.md", f"# {article['title']}"
        for paragraph in article["paragraphs"]:
            base, text = len(text) + 2, f"{text}\n\n{paragraph['context']}"
            for asked in paragraph["qas"]:
                answer = asked["answers"][0]
                span = next(s for s in sentence_spans(text, base) if s[1] > base + answer["answer_start"])
                item = {
                    "id": asked["id"],
                    "question": asked["question"],
                    "ground_truth_answer": answer["text"],
                }
                found.append((item, Place(doc_id, *span)))
        (root / "corpus" / doc_id).write_text(text, "utf-8")
    return found


def with_items(root: Path, file: str, items: list[dict[str, Any]]) -> Project:
    """Opens the repository with these items in one file."""
    (root / "testsets/main").mkdir(parents=True, exist_ok=True)
    (root / "testsets/main/inbox.jsonl").write_text("")
    (root / "testsets/main" / file).write_text("".join(json.dumps(item) + "\n" for item in items))
    return Project.open(root)


def main() -> None:
    """Prints the figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--items", type=int, default=300)
    parser.add_argument("--show", action="store_true", help="List the alternatives too.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "params.yaml").write_text("format_version: 2\n")
        cases = write_corpus(root, json.loads(options.file.read_bytes())["data"])
        cases = random.Random(0).sample(cases, options.items)
        gold, items = {item["id"]: place for item, place in cases}, {item["id"]: item for item, _ in cases}
        drafts = [item | {"status": "draft", "unanchored": ["qqqq"]} for item in items.values()]
        hits = [
            [
                gold[one.case.item_id].overlap(Place(s.doc_id, s.start_char, s.end_char)) > 0
                for s in one.substitutes
            ]
            for one in load_queue(with_items(root, "inbox.jsonl", drafts)).waiting
        ]
        first, among = (sum(any(own[:depth]) for own in hits) / len(hits) for depth in (1, 3))
        print(
            f"The right sentence is the first candidate for {first:.0%}, and among the three for {among:.0%}."
        )
        texts = {place.doc_id: (root / "corpus" / place.doc_id).read_text("utf-8") for place in gold.values()}
        ready = [
            item | {"evidence": [{**place._asdict(), "quote": texts[place.doc_id][slice(*place[1:])]}]}
            for item, place in cases
        ]
        fmt(with_items(root, "dev.jsonl", ready))
        articles = {key: [Place(place.doc_id, 0, len(texts[place.doc_id]))] for key, place in gold.items()}
        proposed = propose_alternatives(
            Project.open(root), "main", "article", articles, dry_run=True
        ).passages
        print(f"{sum(map(len, proposed.values()))} alternatives are proposed, for {len(proposed)} items.")
        for key, spans in proposed.items() if options.show else ():
            print(
                items[key]["question"],
                items[key]["ground_truth_answer"],
                *(s.quote for s in spans),
                sep="\n  ",
            )
        (root / "testsets/main/dev.jsonl").write_text("")
        gone = sorted(texts)[::2]
        for doc_id in gone:
            (root / "corpus" / doc_id).unlink()
        orphans = [item for item in drafts if gold[item["id"]].doc_id in gone]
        offered = [one.substitutes for one in load_queue(with_items(root, "inbox.jsonl", orphans)).waiting]
        print(
            f"With their article deleted, {sum(map(bool, offered)) / len(offered):.0%} still get a candidate."
        )


if __name__ == "__main__":
    main()
