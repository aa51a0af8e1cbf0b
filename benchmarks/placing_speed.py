"""The time and memory of placing one text for each document of a large corpus, with no document named.

python benchmarks/placing_speed.py [DOCUMENTS]
"""

import json
import resource
import sys
import tempfile
import time
from pathlib import Path

from workload import make_repository

from goldspan.core.matching.search import Wanted, find_passages, find_quotes
from goldspan.services.repository.project import Project

SAMPLE = 50
PASSAGES = 1000


def timed(name, work, times=1):
    began = time.process_time()
    placed = work()
    seconds, peak = times * (time.process_time() - began), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"{name}: {sum(placed)} of {len(placed)} placed, {seconds:.0f} s of CPU, peak {peak // 1024} MB",
        flush=True,
    )


def plain_search(quotes, corpus):
    found = {quote for _, text in corpus.texts() for quote in quotes if quote in text}
    return [quote in found for quote in quotes]


def main(documents="10000"):
    with tempfile.TemporaryDirectory() as folder:
        make_repository(Path(folder), int(documents))
        lines = Path(folder, "testsets/main/inbox.jsonl").read_text(encoding="utf-8").splitlines()
        spans, corpus = [json.loads(line)["evidence"][0] for line in lines], Project.open(folder).corpus
        quotes = [span["quote"] for span in spans]
        timed("quotes", lambda: [bool(match.places) for match in find_quotes(quotes, corpus)])
        texts = [corpus.text(span["doc_id"])[span["start_char"] :][:600] for span in spans[:PASSAGES]]
        wanted = [Wanted(text.lower()) for text in texts]
        timed("passages in lower case", lambda: [one.share == 1 for one in find_passages(wanted, corpus)])
        timed(
            "Python's `in`, scaled from a sample",
            lambda: plain_search(quotes[:SAMPLE], corpus),
            len(quotes) / SAMPLE,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
