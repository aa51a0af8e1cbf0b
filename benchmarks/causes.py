"""How many causes one change to the documents gives, and how many of its items one decision settles.

    python benchmarks/causes.py DATA/drift/planted-en/old GitHub Codeberg [--items 300] [--show]

Sentences of the documents become items, each its own question and answer. Then each change is made in turn.
"""

import argparse
import json
import random
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from goldspan.core.new_text.prose import Prose
from goldspan.features.author.fmt import fmt
from goldspan.features.review.listing import load_queue
from goldspan.features.review.rules.together import causes_of, shared_causes
from goldspan.services.repository.project import Project

HEADING = re.compile(r"^(?=##+ )", re.MULTILINE)


def sentences(documents: dict[str, str], count: int) -> list[dict[str, object]]:
    """Draws sentences of plain prose as items."""
    spans = [
        {"doc_id": doc_id, "quote": text[one.start : one.end], "start_char": one.start}
        for doc_id, text in documents.items()
        for stretch in Prose(text).stretches()
        for one in stretch.sentences
        if re.fullmatch(r"[^\n#|<>\[\]`{}]{20,300}[.。]", text[one.start : one.end])
    ]
    drawn = random.Random(0).sample(spans, min(count, len(spans)))
    return [
        {
            "id": f"s{n:04}",
            "question": span["quote"],
            "ground_truth_answer": span["quote"],
            "evidence": [span],
        }
        for n, span in enumerate(drawn)
    ]


def restructured(text: str) -> str:
    """Reverses the sections, and groups them in threes under new headings."""
    opening, *sections = HEADING.split(text)
    parts = (
        f"## Part {'ABCDEFG'[n // 3 % 7]}\n\n" * (n % 3 == 0) + f"#{s}\n"
        for n, s in enumerate(sections[::-1])
    )
    return opening + "".join(parts)


def changes(old: str, new: str, longest: str) -> dict[str, Callable[[str, str], str]]:
    """The changes by name. Each takes a document's name and text."""
    title = re.compile(r"^(?:title: |# ).*?(?=['\"]?$)", re.MULTILINE)
    return {
        "a name replaced": lambda _, text: text.replace(old, new),
        "a year added to every title": lambda _, text: title.sub(r"\g<0> (2027)", text, 1),
        "one file restructured": lambda doc_id, text: restructured(text) if doc_id == longest else text,
    }


def main() -> None:
    """Prints a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("--items", type=int, default=300)
    parser.add_argument("--show", action="store_true", help="List the causes too.")
    options = parser.parse_args()
    paths = sorted(options.documents.rglob("*.md"))
    documents = {path.relative_to(options.documents).as_posix(): path.read_text("utf-8") for path in paths}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        shutil.copytree(options.documents, root / "corpus")
        (root / "testsets/main").mkdir(parents=True)
        (root / "params.yaml").write_text("format_version: 2\n")
        items = sentences(documents, options.items)
        (root / "testsets/main/dev.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
        fmt(Project.open(root))
        longest = max(documents, key=lambda doc_id: len(HEADING.findall(documents[doc_id])))
        print("| change | to review | causes | settled by one decision |\n|---|---|---|---|")
        for name, change in changes(options.old, options.new, longest).items():
            for doc_id, text in documents.items():
                (root / "corpus" / doc_id).write_text(change(doc_id, text), "utf-8")
            waiting = [one for one in load_queue(Project.open(root)).waiting if one.row.state == "review"]
            causes = {cause for one in waiting for cause in causes_of(one)}
            settled = max((len(group.settled(updating=True)) for group in shared_causes(waiting)), default=0)
            print(f"| {name} | {len(waiting)} | {len(causes)} | {settled} |", flush=True)
            for cause in causes if options.show else ():
                own = [one for one in waiting if cause in causes_of(one)]
                print(f"    {cause.label}: {len(own)} ({own[0].row.why})")


if __name__ == "__main__":
    main()
