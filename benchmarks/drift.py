"""Verdicts on real and planted revisions: accuracy, the cost of caution, and CPU time beside reanchor.

python benchmarks/drift.py DATA/drift/*
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import reanchor

from goldspan.core.anchoring.memory import MemoryCorpus
from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.anchoring.verdicts import anchor_spans
from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Span
from goldspan.core.model.verdict import Anchor
from goldspan.core.text.sentences import sentence_spans

# reanchor only locates text; passing at a confidence is our use of it.
CONFIDENCES = (0.90, 0.95)
SHORTEST_SENTENCE_BYTES = 50


class Folder(MemoryCorpus):
    def __init__(self, root: Path) -> None:
        paths = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
        super().__init__(
            {name: read_document(DocumentFile(name, paths[name].read_bytes())) for name in paths}
        )


def with_goldspan(spans: list[Span], old: Folder, new: Folder) -> list[Anchor]:
    return anchor_spans([span for span in pin_spans(spans, old) if isinstance(span, Span)], new)


def with_reanchor(spans: list[Span], old: Folder, new: Folder) -> Iterator[tuple[float, Place | None]]:
    """It is handed the file of the same name where a path is gone, and prepares each document once."""
    by_name, prepared = {Path(doc_id).name: doc_id for doc_id in new.doc_ids}, {}
    for span in spans:
        selector = reanchor.describe_quote(old.text(span.doc_id), span.start_char, span.end_char)
        doc_id = span.doc_id if span.doc_id in new else by_name.get(Path(span.doc_id).name)
        if doc_id and doc_id not in prepared:
            prepared[doc_id] = reanchor.prepare_document(new.text(doc_id))
        found = doc_id and reanchor.resolve_quote(prepared[doc_id], selector)
        yield (found.confidence, Place(doc_id, found.start, found.end)) if found else (0, None)


def count(tally: Counter[str], case: dict, passed: bool, place: Place | None) -> None:
    truth = case["where"] and Place(**{name: case["where"][name] for name in Place._fields})
    shared = 0
    if truth and place and truth.doc_id == place.doc_id:
        shared = max(0, min(truth.end_char, place.end_char) - max(truth.start_char, place.start_char))
    own, true = (span.end_char - span.start_char if span else 0 for span in (place, truth))
    harmless = case["expect"] == "keep"
    right = harmless and shared >= 0.9 * (own + true - shared)
    tally["silent"] += passed and not right
    tally["harmless"] += harmless
    tally["kept"] += passed and right
    if truth and not harmless:
        tally["locatable"] += 1
        tally["located"] += shared > 0 and 2 * shared >= max(own, min(len(case["quote"]), true))


def standing_sentences(old: Folder, new: Folder) -> Iterator[Span]:
    """Sentences of prose that stand once in their old document and once, word for word, in its new state."""
    everything = "\0".join(text for _, text in new.texts())
    for doc_id, text in old.texts():
        for start, end in sentence_spans(text):
            quote = text[start:end]
            prose = len(quote.encode()) >= SHORTEST_SENTENCE_BYTES and quote[-1] in ".!?。！？"
            if (
                prose
                and text.count(quote) == (new.text(doc_id) if doc_id in new else everything).count(quote) == 1
            ):
                yield Span(doc_id=doc_id, quote=quote, start_char=start)


def main(folders: list[Path]) -> None:
    names = ["goldspan", *(f"reanchor, passing at {confidence:.2f}" for confidence in CONFIDENCES)]
    tallies: dict[str, Counter[str]] = {name: Counter() for name in names}
    seconds: Counter[str] = Counter()
    columns = "sentences that still stand | sent to review | for a heading | only for what it leans on"
    print(f"| revision | {columns} |\n|---|---|---|---|---|")
    for folder in folders:
        old, new = Folder(folder / "old"), Folder(folder / "new")
        cases = [json.loads(line) for line in (folder / "cases.jsonl").read_bytes().splitlines()]
        spans = [Span(**{key: case[key] for key in (*Place._fields, "quote")}) for case in cases]
        started = time.process_time()
        ours = with_goldspan(spans, old, new)
        between = time.process_time()
        theirs = list(with_reanchor(spans, old, new))
        seconds.update(goldspan=between - started, reanchor=time.process_time() - between)
        for case, anchor, (confidence, place) in zip(cases, ours, theirs, strict=True):
            count(tallies["goldspan"], case, anchor.holds, anchor.place)
            for name, least in zip(names[1:], CONFIDENCES, strict=True):
                count(tallies[name], case, confidence >= least, place)
        if not folder.name.startswith("planted"):
            anchors = with_goldspan(list(standing_sentences(old, new)), old, new)
            stale = [anchor for anchor in anchors if not anchor.holds]
            headings = sum("a heading" in anchor.reason for anchor in stale)
            leaning = sum({part.name for part in anchor.parts} == {"leans_on"} for anchor in stale)
            shares = (n / len(anchors) for n in (len(stale), headings, leaning))
            print(f"| {folder.name} | {len(anchors):,} | " + " | ".join(f"{s:.0%}" for s in shares) + " |")
    print("\n| tool | silent errors | harmless kept | proposals right | CPU seconds |\n|---|---|---|---|---|")
    for name, t in tallies.items():
        scores = f"{t['silent']} | {t['kept']} of {t['harmless']} | {t['located']} of {t['locatable']}"
        print(f"| {name} | {scores} | {seconds[name.partition(',')[0]]:.1f} |")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
