"""Vector stores' dumps, in the shapes that their clients give."""

import json

import pytest

from goldspan.services.manifest.chunk_dumps import read_dump, read_format_1_dump
from tests.features.exchange.samples import write

CHUNKS = {"k-b": "The cap is 140 EUR per night.", "k-a": "Taxis are paid after 22:00."}
META = {"source": "/data/policy.md"}


def each(row):
    return [row(key, text) for key, text in CHUNKS.items()]


def node(text):
    return {"_node_content": json.dumps({"text": text, "metadata": META}), "doc_id": "None", **META}


HITS = each(lambda key, text: {"_index": "kb", "_id": key, "_source": {"text": text, "metadata": META}})
POINTS = each(lambda key, text: {"id": key, "payload": {"page_content": text, "metadata": META}})
WEAVIATE = each(lambda key, text: {"text": text, **META, "_additional": {"id": key}})
MILVUS = each(lambda key, text: {"pk": key, "text": text, **META})
DUMPS = {
    "elasticsearch.jsonl": HITS,
    "elasticsearch.json": {"took": 2, "hits": {"total": {"value": 2}, "hits": HITS}},
    "dumpd.jsonl": each(
        lambda key, text: {
            "lc": 1,
            "type": "constructor",
            "id": ["langchain", "schema", "document", "Document"],
            "kwargs": {"id": key, "page_content": text, "metadata": META, "type": "Document"},
        }
    ),
    "milvus.jsonl": MILVUS,
    "weaviate.jsonl": WEAVIATE,
    "weaviate.json": {"data": {"Get": {"Chunk": WEAVIATE}}},
    "unstructured.json": each(
        lambda key, text: {"element_id": key, "text": text, "metadata": {"filename": "policy.md"}}
    ),
    "chroma.json": {
        "ids": [*CHUNKS],
        "embeddings": None,
        "documents": [*CHUNKS.values()],
        "metadatas": [META] * 2,
    },
    "qdrant.json": {"result": {"points": POINTS, "next_page_offset": None}, "status": "ok"},
    "llamaindex.jsonl": each(lambda key, text: {"id": key, "payload": node(text)}),
    "pgvector.csv": each(
        lambda key, text: {
            "id": key,
            "embedding": "[0.1,0.2]",
            "document": text,
            "CMETADATA": json.dumps(META),
        }
    ),
}


def dumped(folder, name):
    if name.endswith(".json"):
        (folder / name).write_text(json.dumps(DUMPS[name]))
    else:
        write(folder / name, DUMPS[name])
    return folder / name


@pytest.mark.parametrize("name", DUMPS)
def test_a_stores_dump_keeps_its_ids(repo, tmp_path, name):
    repo.write("corpus/policy.md", "\n\n".join(CHUNKS.values()))
    result = repo.goldspan("import", "chunks", dumped(tmp_path, name), "--format", "json").json
    rows = repo.rows(result["file"])
    assert {row["chunk_id"]: row["text"] for row in rows} == CHUNKS
    assert ({row["doc_id"] for row in rows}, result["unplaced"]) == ({"policy.md"}, [])


def test_format_1_keeps_the_ids_that_it_made_and_reads_what_it_refused(tmp_path):
    milvus, chroma = dumped(tmp_path, "milvus.jsonl"), dumped(tmp_path, "chroma.json")
    assert [chunk.chunk_id for chunk in read_format_1_dump(milvus)] == ["", ""]
    assert list(read_format_1_dump(chroma)) == list(read_dump(chroma))


def test_chunks_with_no_id_are_named(repo):
    repo.write_rows("dump.jsonl", each(lambda key, text: {"key": key, "text": text, **META}))
    assert "No id was found for 2 chunks" in repo.goldspan("import", "chunks", "dump.jsonl").out
