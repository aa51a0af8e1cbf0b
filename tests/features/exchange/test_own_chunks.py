"""`chunking.strategy: external`, on what real splitters write."""

import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan.core.chunking.external import OwnChunk, place_chunks
from goldspan.core.chunking.rebuild import rebuild
from goldspan.core.model.errors import InputError
from goldspan.core.text.names import is_portable_name
from goldspan.services.repository.document_names import DocumentNames, portable_doc_id
from tests.repository import item

NOTICE = "Keep every receipt for three years, and show it when the finance team asks for it."
POLICY = "# Travel policy\n\n" + "\n\n".join(
    f"Trips to zone {zone} are capped at {100 + zone} EUR a night. Meals in zone {zone} are paid at cost, "
    f"up to {20 + zone} EUR a day, and taxis only after {zone % 5 + 18} o'clock.\n\n{NOTICE}"
    for zone in range(30)
)
QUOTE = "Trips to zone 17 are capped at 117 EUR a night."


@pytest.fixture
def team(repo):
    repo.write("corpus/policy.md", POLICY)
    repo.put(item("cap", QUOTE))
    repo.configure(chunking={"strategy": "external"})
    return repo


def check_placed(repo, texts):
    """Every chunk is its text, in order, and together they leave out nothing."""
    [row] = repo.resolve().values()
    chunks = pq.read_table(repo.root / "manifests/chunks.parquet").to_pylist()
    assert [POLICY[chunk["start_char"] : chunk["end_char"]] for chunk in chunks] == texts
    held = {at for chunk in chunks for at in range(chunk["start_char"], chunk["end_char"])}
    assert all(at in held or char.isspace() for at, char in enumerate(POLICY))
    assert (row["evidence"][0]["verdict"], repo.rows("manifests/unplaced/chunks.jsonl")) == ("unchanged", [])
    return row["ground_truth_chunk_ids"]


def langchain(size, overlap):
    splitters = pytest.importorskip("langchain_text_splitters")
    splitter = splitters.RecursiveCharacterTextSplitter(
        chunk_size=size,
        chunk_overlap=overlap,
        length_function=lambda text: len(text.split()),
        add_start_index=True,
    )
    documents = splitter.create_documents([POLICY], [{"source": "/srv/docs/policy.md"}])
    return [document.model_dump() for document in documents]


@pytest.mark.parametrize(("size", "overlap"), [(20, 8), (34, 20), (70, 20)])
def test_langchains_chunks_are_placed_despite_their_wrong_offsets(team, size, overlap):
    rows = langchain(size, overlap)
    assert size == 34 or any(row["metadata"]["start_index"] == -1 for row in rows)
    team.write_rows("chunks/langchain.jsonl", rows)
    assert check_placed(team, [row["page_content"] for row in rows])


def test_llamaindexs_nodes_keep_their_ids(team):
    core = pytest.importorskip("llama_index.core")
    splitter = core.node_parser.TokenTextSplitter(chunk_size=60, chunk_overlap=10, tokenizer=str.split)
    nodes = splitter.get_nodes_from_documents(
        [core.Document(text=POLICY, metadata={"file_name": "policy.md"})]
    )
    team.write("chunks/nodes.jsonl", "\n".join(node.to_json() for node in nodes))
    gold = check_placed(team, [node.text for node in nodes])
    assert "capped at 117" in " ".join(node.text for node in nodes if node.node_id in gold)


@pytest.mark.parametrize("title", ["", "Handbook\n\n", "Source: policy.md. Zones.\n", "[Travel] ", "Travel "])
def test_a_shuffled_parquet_dump_with_titles_and_other_white_space(team, title):
    texts = POLICY.split("\n\n")
    rows = [
        {"id": f"p-{n}", "document": "policy", "text": title + text.replace(" ", "  ")}
        for n, text in enumerate(texts)
    ]
    random.Random(0).shuffle(rows)
    pq.write_table(pa.Table.from_pylist(rows), team.root / "chunks/dump.parquet")
    assert check_placed(team, texts) == ["p-35"]


def test_what_cannot_be_placed_is_listed_and_a_changed_dump_is_read_again(team):
    rows = [
        {"id": "stale", "document": "policy.md", "text": f"Trips are capped at 999 EUR.\n\n{NOTICE}"},
        {"id": "stray", "document": "gone.md", "text": QUOTE},
    ]
    team.write_rows("chunks/a.jsonl", rows)
    assert team.resolve()["cap"]["evidence"][0]["verdict"] == "uncovered"
    listed = [(row["chunk_id"], row["doc_id"]) for row in team.rows("manifests/unplaced/chunks.jsonl")]
    assert listed == [("stale", "policy.md"), ("stray", "gone.md")]
    team.replace("chunks/a.jsonl", "gone.md", "policy.md")
    assert team.resolve()["cap"]["ground_truth_chunk_ids"] == ["stray"]


def test_an_id_for_two_chunks_and_an_empty_folder_are_errors(team):
    with pytest.raises(InputError, match="contains no chunks"):
        team.resolve()
    team.write_rows(
        "chunks/a.jsonl", [{"id": 1, "doc_id": "policy.md", "text": text} for text in (QUOTE, NOTICE)]
    )
    with pytest.raises(
        InputError, match=r"chunks/a.jsonl:2.*also that of another chunk, at chunks/a.jsonl:1"
    ):
        team.resolve()


@given(st.lists(st.text("ab 等\n", min_size=1, max_size=8).filter(str.strip), min_size=1), st.integers(-1, 9))
def test_chunks_that_tile_a_repetitive_text_get_their_own_places_whatever_the_hint(pieces, hint):
    text = "".join(pieces)
    places = place_chunks(text, [OwnChunk("", piece, None if hint < 0 else hint) for piece in pieces])
    assert [text[start:end] for start, end, _ in places] == pieces
    held = {at for place in places for at in range(place.start, place.end)}
    assert all(at in held or char.isspace() for at, char in enumerate(text))


@given(
    st.lists(st.tuples(st.text("ab. 等\n", max_size=30).filter(str.strip), st.none() | st.integers(0, 60)))
)
def test_a_rebuilt_document_holds_all_its_chunks(pieces):
    chunks = [OwnChunk("", *piece) for piece in pieces]
    assert None not in place_chunks(rebuild(chunks), chunks)


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("C:\\data\\hr\\Leave.md", "hr/leave.md"),
        ("s3://bucket/hr/leave.md", "hr/leave.md"),
        ("leave.md", None),
        ("travel", "sales/travel.md"),
        ("travel.pdf", "sales/travel.md"),
        ("terms.pdf", "terms.pdf.txt"),
        ("other/travel.md", None),
    ],
)
def test_a_document_is_found_by_another_tools_name_only_where_one_fits(name, found):
    doc_ids = ["hr/leave.md", "sales/leave.md", "sales/travel.md", "terms.pdf", "terms.pdf.txt"]
    assert DocumentNames(doc_ids).find(name) == found


@given(
    st.lists(st.sampled_from(["..", "/", "\\", ".", "con", ":", " ", "~$", "长" * 50, "a.md"])).map("".join)
)
def test_any_name_becomes_a_portable_path_that_is_found_again(name):
    doc_id = portable_doc_id(name)
    assert all(is_portable_name(part) and part[0] not in ".~" for part in doc_id.split("/"))
    assert DocumentNames([doc_id]).find(name) == doc_id


@pytest.mark.parametrize("numbered", [True, False])
def test_a_rebuild_that_cannot_know_the_order_says_so(repo, numbered):
    rows = [
        {
            "id": str(n) * 32,
            "document": "a.pdf",
            "text": f"Sentence {n}.",
            "position": n if numbered else None,
        }
        for n in (2, 1)
    ]
    repo.write("dump.json", json.dumps(rows))
    assert ("the file's order" in repo.goldspan("import", "chunks", "dump.json").out) != numbered


@pytest.mark.parametrize(("format_version", "placed", "in_part"), [(1, 0, 0), (2, 2, 1)])
def test_chunks_that_lost_their_markup_are_placed_and_the_rest_reported(
    repo, format_version, placed, in_part
):
    repo.replace("params.yaml", "format_version: 2", f"format_version: {format_version}")
    repo.write(
        "corpus/a.md", "Book in [the portal](p.md) first.\n\nKeep all your receipts. The cap is 140 EUR.\n"
    )
    texts = ["book in the portal first.", "Keep all your receipts. The cap is 120 EUR.", "Nothing like it."]
    repo.write_rows(
        "chunks/all.jsonl",
        [{"id": f"c{n}", "document": "a.md", "text": text} for n, text in enumerate(texts)],
    )
    repo.configure(chunking={"strategy": "external"})
    status = repo.goldspan("status").out
    assert f"{placed} chunks" in status
    assert f"{3 - placed} of your chunks could not be placed, and {in_part} only in part" in status
