"""The smaller public sets under one chunking each; benchmarks/remap.py runs them all under every one."""

import json

import pytest

from benchmarks import remap


@pytest.mark.parametrize(
    ("name", "strategy", "size", "overlap"),
    [
        ("Chroma", "recursive", 200, 40),
        ("XQuAD en", "fixed", 200, 0),
        ("XQuAD zh", "external", 200, 40),
        ("CMRC", "document", 600, 0),
        ("LegalBench-RAG", "clause", 1200, 240),
    ],
)
def test_every_span_resolves_to_the_right_chunks(repo, shared_data, name, strategy, size, overlap):
    form, path = remap.SETS[name]
    chunking = {"strategy": strategy, "size": size, "overlap": overlap}
    assert list(remap.check(repo.root, form, shared_data / "spans" / path, [chunking])) == [{}]


def test_the_oracle_sees_a_wrong_place_a_missing_chunk_and_one_too_many(repo):
    text = "One two three. " * 6
    repo.write("corpus/a.md", text)
    repo.put(
        {"id": "a", "question": "?", "evidence": [{"doc_id": "a.md", "quote": text[15:44], "start_char": 15}]}
    )
    repo.configure(chunking={"size": 15, "ids": "position"})
    [row] = repo.resolve().values()

    def faults(start, gold):
        repo.write("manifests/resolved/main.jsonl", json.dumps(row | {"ground_truth_chunk_ids": gold}))
        return list(remap.faults(repo.root, {"a": [[(text, start, start + 29)]]}))

    gold = row["ground_truth_chunk_ids"]
    assert faults(15, gold) == []
    assert faults(30, gold) == ["wrong place"]
    assert faults(15, gold[1:]) == ["not covered"]
    assert faults(15, [*gold, "a_chunk_0000"]) == ["not smallest"]
