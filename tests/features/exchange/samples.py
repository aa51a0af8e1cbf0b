"""One small set, written in every format that is imported."""

import csv
import json

POLICY = (
    "# Travel\n\nLodging in Germany is capped at 140 EUR per night.\n\n"
    "Taxis are paid after 22:00, or with heavy luggage.\n\n等待期为九十日，意外伤害没有等待期。\n"
)
QUESTIONS = {
    "What may a hotel in Berlin cost?": "Lodging in Germany is capped at 140 EUR per night.",
    "等待期多久？": "等待期为九十日，意外伤害没有等待期。",
}
ROWS = [
    (f"q{n}", question, quote, POLICY.index(quote)) for n, (question, quote) in enumerate(QUESTIONS.items())
]


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(value[0]))
            writer.writeheader()
            writer.writerows(value)
        return path
    if path.suffix == ".jsonl":
        value = "\n".join(map(json.dumps, value))
    path.write_bytes((value if isinstance(value, str) else json.dumps(value)).encode())
    return path


def table(folder):
    return write(folder / "a.csv", [{"问题": q, "标准答案": "A", "原文": quote} for _, q, quote, _ in ROWS])


def flat(folder):
    write(
        folder / "old.jsonl", [{"id": f"c{id}", "doc": "policy", "text": quote} for id, _, quote, _ in ROWS]
    )
    rows = [{"id": id, "question": q, "ground_truth_chunk_ids": [f"c{id}"]} for id, q, _, _ in ROWS]
    return write(folder / "a.jsonl", rows), "--chunks", folder / "old.jsonl"


def squad(folder, context=POLICY, title="Travel", name="a.json"):
    qas = [
        {"id": id, "question": q, "answers": [{"text": quote, "answer_start": context.index(quote)}]}
        for id, q, quote, _ in ROWS
    ]
    return write(
        folder / name, {"data": [{"title": title, "paragraphs": [{"context": context, "qas": qas}]}]}
    )


def chroma(folder):
    write(folder / "corpora/travel.md", "\ufeff" + POLICY.replace("\n", "\r\n"))
    rows = [
        {
            "question": q,
            "references": json.dumps([{"content": quote, "start_index": at}]),
            "corpus_id": "travel",
        }
        for _, q, quote, at in ROWS
    ]
    return write(folder / "questions_df.csv", rows)


def legalbench(folder):
    write(folder / "corpus/hr/Travel_ 2026.txt", POLICY)
    tests = [
        {"query": q, "snippets": [{"file_path": "hr/Travel: 2026.txt", "span": [at, at + len(quote)]}]}
        for _, q, quote, at in ROWS
    ]
    return write(folder / "benchmarks/hr.json", {"tests": tests})


def ragas(folder):
    rows = [{"user_input": q, "reference_contexts": [f"<1-hop>\n\n{quote}"]} for _, q, quote, _ in ROWS]
    return write(folder / "a.csv", rows)


def deepeval(folder):
    rows = [{"input": q, "context": [quote], "source_file": "../x/policy.pdf"} for _, q, quote, _ in ROWS]
    return write(folder / "a.json", rows)


def hotpotqa(folder):
    context = [["A/B: travel", [f" {quote}" for quote in QUESTIONS.values()]]]
    rows = [
        {"_id": id, "question": q, "context": context, "supporting_facts": [["A/B: travel", n]]}
        for n, (id, q, _, _) in enumerate(ROWS)
    ]
    return write(folder / "a.json", rows)


def multihop_rag(folder):
    write(folder / "corpus.json", [{"title": "News", "body": POLICY}])
    rows = [{"query": q, "evidence_list": [{"title": "News", "fact": quote}]} for _, q, quote, _ in ROWS]
    return write(folder / "MultiHopRAG.json", rows)


def beir(folder):
    write(folder / "corpus.jsonl", [{"_id": f"p {id}", "text": quote} for id, _, quote, _ in ROWS])
    write(folder / "queries.jsonl", [{"_id": id, "text": q} for id, q, _, _ in ROWS])
    qrels = "query-id\tcorpus-id\tscore\r\nq0\tp q0\t2\r\nq0\tp q1\t0\r\nq1\tp q1\t1\r\n"
    return write(folder / "qrels/test.tsv", qrels)


def msmarco(folder):
    write(folder / "collection.tsv", "".join(f"p{id}\t{quote}\n" for id, _, quote, _ in ROWS))
    write(folder / "qrels.dev.tsv", "q0 0 pq0 1\nq1 0 pq1 1\n")
    write(folder / "qrels.train.tsv", "q0 0 pq1 1\n")
    return write(folder / "queries.dev.tsv", "".join(f"{id}\t{q}\n" for id, q, _, _ in ROWS))


def arguments(form, folder):
    made = globals()[form.replace("-", "_")](folder)
    return made if isinstance(made, tuple) else (made,)
