"""Public span sets under every chunking, checked by an oracle that shares no code with goldspan.

python benchmarks/remap.py DATA/spans [SET]...

The oracle reads the sets' own files and what the pipeline wrote. It imports nothing of goldspan, which it
runs only as a program.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import cache
from itertools import product
from pathlib import Path

import pyarrow.parquet as pq
import yaml

SETS = {
    "Chroma": ("chroma", "chroma"),
    "XQuAD en": ("squad", "xquad/xquad.en.json"),
    "XQuAD zh": ("squad", "xquad/xquad.zh.json"),
    "SQuAD 2.0": ("squad", "squad2/dev-v2.0.json"),
    "CMRC": ("squad", "cmrc2018/cmrc2018_trial.json"),
    "LegalBench-RAG": ("legalbench", "legalbench-rag"),
}
SETTINGS = [
    {"strategy": strategy, "size": size, "overlap": size // 5 * overlapping}
    for strategy, size, overlapping in product(
        ("recursive", "fixed", "clause", "document", "external"), (200, 600, 1200), (False, True)
    )
]


def labels(form, path):
    """By id or question, the entries: each a list of (passage, start, end) that serve alike."""
    if form == "chroma":
        with (path / "questions_df.csv").open(encoding="utf-8", newline="") as file:
            return {
                row["question"].strip(): [
                    [
                        (
                            text_of(path / f"corpora/{row['corpus_id']}.md"),
                            span["start_index"],
                            span["end_index"],
                        )
                    ]
                    for span in json.loads(row["references"])
                ]
                for row in csv.DictReader(file)
            }
    if form == "legalbench":
        tests = [
            test for file in path.glob("benchmarks/*.json") for test in json.loads(text_of(file))["tests"]
        ]
        return {
            test["query"].strip(): [
                [(text_of(path / "corpus" / span["file_path"].replace(":", "_")), *span["span"])]
                for span in test["snippets"]
            ]
            for test in tests
        }
    paragraphs = (
        paragraph for article in json.loads(text_of(path))["data"] for paragraph in article["paragraphs"]
    )
    return {
        asked["id"]: [[squad_span(paragraph["context"], answer) for answer in asked["answers"]]]
        * bool(asked["answers"])
        for paragraph in paragraphs
        for asked in paragraph["qas"]
        if asked["question"]  # CMRC has two rows without one.
    }


def squad_span(context, answer):
    start, text = answer["answer_start"], answer["text"]
    if not context.startswith(text, start):  # Counted in UTF-16: two for each character past U+FFFF.
        widths = ((at, at + sum(ord(char) > 0xFFFF for char in context[:at])) for at in range(start))
        start = next(at for at, units in widths if units == start)
    start -= context[:start].count("\ufeff")
    return context.replace("\ufeff", ""), start, start + len(text)


@cache
def text_of(path):
    return path.read_text("utf-8")


def faults(root, expected):
    """What is wrong with the resolved testset, counted by kind."""
    chunks = defaultdict(list)
    for chunk in pq.read_table(root / "manifests/chunks.parquet").to_pylist():
        chunks[chunk["doc_id"]].append((chunk["start_char"], chunk["end_char"], chunk["chunk_id"]))
    rows = [json.loads(line) for line in (root / "manifests/resolved/main.jsonl").read_bytes().splitlines()]
    found = Counter(missing=abs(len(expected) - len(rows)))
    for row in rows:
        entries = expected[row["id"] if row["id"] in expected else row["question"]]
        found.update(item_faults(root, row, entries, chunks))
    return +found


def item_faults(root, row, entries, chunks):
    if (row["state"], row["status"]) != ("ok", "ready"):
        return ["under review or a draft"]
    entries = list(dict.fromkeys(map(tuple, entries)))
    given = [[entry, *entry["alternatives"]] for entry in row["evidence"]]
    if len(given) != len(entries):
        return ["entries differ"]
    options = []
    for spans, labelled in zip(given, entries, strict=True):
        doc_id = spans[0]["doc_id"]
        text = text_of(root / "corpus" / doc_id)
        base = text.find(labelled[0][0])
        places = {(base + start, base + end) for _, start, end in labelled}
        if base < 0 or places != {(span["start_char"], span["end_char"]) for span in spans}:
            return ["wrong place"]
        options.append([])
        for span in spans:
            start, end = span["start_char"], span["end_char"]
            near = [chunk for chunk in chunks[doc_id] if chunk[0] < end and start < chunk[1]]
            if sorted(span["chunk_ids"]) != sorted(chunk[2] for chunk in near):
                return ["wrong chunk_ids"]
            options[-1].append({(doc_id, at) for at in range(start, end) if not text[at].isspace()})
    return cover_faults(row, [set().union(*choice) for choice in product(*options)], chunks)


def cover_faults(row, choices, chunks):
    """`choices` are the sets of characters of which any one is the whole evidence."""
    gold = set(row["ground_truth_chunk_ids"])
    documents = {entry["doc_id"] for entry in row["evidence"]}
    taken = [(doc_id, *chunk) for doc_id in documents for chunk in chunks[doc_id] if chunk[2] in gold]
    if not any(
        all(any(doc_id == own and start <= at < end for own, start, end, _ in taken) for doc_id, at in needed)
        for needed in choices
    ):
        return ["not covered"]
    least = min(fewest(needed, chunks) for needed in choices)
    return [] if len(gold) == row["required_chunks_count"] == least else ["not smallest"]


def fewest(needed, chunks):
    """A breadth-first search over how much is covered, where goldspan is greedy."""
    total = 0
    for doc_id in {doc_id for doc_id, _ in needed}:
        points = sorted(at for own, at in needed if own == doc_id)
        near = [chunk for chunk in chunks[doc_id] if chunk[0] <= points[-1] and points[0] < chunk[1]]
        first_open = {points[0]}
        while None not in first_open:
            ends = {end for at in first_open for start, end, _ in near if start <= at < end}
            first_open = {next((at for at in points if at >= end), None) for end in ends}
            total += 1
            if not first_open:
                return float("inf")
    return total


def run(root, *arguments):
    subprocess.run([sys.executable, *map(str, arguments)], cwd=root, check=True, stdout=subprocess.DEVNULL)


def write_own_chunks(root, size, overlap):
    """For `external`: what LangChain's splitter makes of the corpus."""
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=overlap, add_start_index=True)
    paths = [path for path in (root / "corpus").rglob("*.*") if path.is_file() and path.name[0] != "."]
    documents = splitter.create_documents(
        list(map(text_of, paths)), [{"source": str(path)} for path in paths]
    )
    (root / "chunks/own.jsonl").write_text("\n".join(one.model_dump_json() for one in documents), "utf-8")


def check(root, form, path, settings):
    """Imports the set into the empty repository at `root`, and yields each setting's faults."""
    run(root, "-m", "goldspan", "import", form, path, "--split", "dev")
    expected, params = labels(form, path), yaml.safe_load((root / "params.yaml").read_bytes())
    for chunking in settings:
        (root / "params.yaml").write_text(yaml.safe_dump(params | {"chunking": chunking}))
        if chunking["strategy"] == "external":
            write_own_chunks(root, chunking["size"], chunking["overlap"])
        run(root, "stages/manifest.py")
        run(root, "stages/remap.py")
        yield faults(root, expected)


def main(data, names):
    print("| set | items | spans | settings | faults |\n|---|---|---|---|---|")
    for name in names or SETS:
        form, path = SETS[name]
        with tempfile.TemporaryDirectory() as folder:
            run(folder, "-m", "goldspan", "init", ".")
            found = zip(SETTINGS, check(Path(folder), form, data / path, SETTINGS), strict=True)
            wrong = [f"{dict(kinds)} at {setting}" for setting, kinds in found if kinds]
        expected = labels(form, data / path)
        spans = sum(len(set(entry)) for entries in expected.values() for entry in entries)
        print(
            f"| {name} | {len(expected):,} | {spans:,} | {len(SETTINGS)} | {'; '.join(wrong) or 0} |",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
