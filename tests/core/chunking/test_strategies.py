import uuid
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldspan.core.chunking.cover import smallest_cover, span_coverage
from goldspan.core.chunking.ids import chunk_uuid, id_stems
from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.chunking.strategies import cut_document
from goldspan.core.model.chunk import Chunk, Place

PIECES = ["word", "Longerword", " ", "  ", "\n", "\n\n", ". ", "。", "，", "等待期", "🚀", "\u2028", "\u3000"]
PIECES += ["\n# Head\n", "\n3.2 Title", "\n第八条 ", "\n```\n", "\n---\n", "\n- ", "!", "”"]
texts = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def cut(text, stem="doc", **settings):
    return cut_document(f"{stem}.md", stem, text, ChunkingSettings(**settings))


@settings(max_examples=600)
@given(texts, st.sampled_from(["recursive", "fixed", "clause", "document"]), st.integers(1, 50), st.data())
def test_chunks_are_exact_unique_bounded_and_leave_out_only_white_space(text, strategy, size, data):
    overlap = data.draw(st.integers(0, size - 1))
    ids = data.draw(st.sampled_from(["content", "position", *(["clause"] if strategy == "clause" else [])]))
    cuts = cut(text, strategy=strategy, size=size, overlap=overlap, ids=ids)
    spans = list(zip(cuts.starts, cuts.ends, strict=True))
    covered = {offset for start, end in spans for offset in range(start, end)}
    assert all(char.isspace() or offset in covered for offset, char in enumerate(text))
    assert cuts.texts == [text[start:end] for start, end in spans]
    assert all(piece.strip() and (strategy == "document" or len(piece) <= size) for piece in cuts.texts)
    assert all(end - start <= overlap for end, start in zip(cuts.ends, cuts.starts[1:], strict=False))
    assert cuts.starts == sorted(set(cuts.starts))
    assert len(set(cuts.ids)) == len(cuts.clauses) == len(spans)


@pytest.mark.parametrize(
    ("text", "size", "expected"),
    [
        ("# A\n\n## B\n\nOne.\n\n## C\n\nTwo.", 100, ["# A\n\n## B\n\nOne.", "## C\n\nTwo."]),
        ("One is here.\n\nTwo. Three is long.", 20, ["One is here.", "Two. Three is long."]),
        ("See Dr. Li at 3.5 km. It is\nfar away.", 30, ["See Dr. Li at 3.5 km.", "It is\nfar away."]),
        (
            "等待期为三十天。续保没有等待期。他说：“好。”完了",
            14,
            ["等待期为三十天。", "续保没有等待期。", "他说：“好。”完了"],
        ),
        ("```\n# a comment\n```\ntext", 100, ["```\n# a comment\n```\ntext"]),
        ("alpha beta gamma", 12, ["alpha beta", "gamma"]),
    ],
)
def test_recursive_cuts_at_the_strongest_boundary(text, size, expected):
    assert cut(text, size=size).texts == expected


def test_overlap_starts_at_a_sentence():
    cuts = cut("First one here. Second one. Third one here.", size=30, overlap=14)
    assert cuts.texts == ["First one here. Second one.", "Second one. Third one here."]


def test_an_edit_elsewhere_leaves_content_ids_alone():
    old, new = (cut(f"# A\n\n{first}\n\n# B\n\nSecond.") for first in ("First.", "Quite another."))
    assert (old.ids[0] != new.ids[0], old.ids[1] == new.ids[1]) == (True, True)


def test_ids_by_clause():
    text = "Parties.\n\n3. Fees\n3.1 Fees are due, up to\n2.5 million.\n3.2 Late fees:\n1. One\n"
    text += "第十八条 依照\n第八条的规定。"
    cuts = cut(text, "contract_9912", strategy="clause", ids="clause")
    assert cuts.clauses == ["", "3", "3.1", "3.2", "第十八条"]
    assert cuts.ids == [f"contract_9912_clause_{name}" for name in ("preamble", "3", "3_1", "3_2", "18")]


def test_documents_that_differ_only_in_extension_keep_it_in_their_ids():
    assert id_stems(["a.md", "a.pdf", "b.md"]) == {"a.md": "a.md", "a.pdf": "a.pdf", "b.md": "b"}


def test_stored_ids_never_change():
    assert cut("Lodging is capped.").ids == ["c8d87437dc96c5888"]
    assert chunk_uuid("doc_chunk_0000") == "5deba2c9-3e98-8c74-8b09-804343d52d17"
    assert uuid.UUID(chunk_uuid("x")).version == 8


ranges = st.tuples(st.integers(0, 23), st.integers(1, 10)).map(lambda pair: (pair[0], min(24, sum(pair))))


@settings(max_examples=300)
@given(
    st.text("ab ", min_size=24, max_size=24),
    st.lists(ranges, max_size=4),
    st.lists(st.lists(ranges, min_size=1, max_size=2), min_size=1, max_size=3),
)
def test_the_cover_holds_the_evidence_and_no_smaller_set_does(text, extra, entries):
    spans = sorted({(0, 6), (6, 12), (12, 18), (18, 24), *extra})
    chunks = [Chunk(f"{start}-{end}", "d", start, end) for start, end in spans]

    def holds(chosen):
        inside = {offset for chunk in chosen for offset in range(chunk.start_char, chunk.end_char)}
        return any(
            all(text[offset] == " " or offset in inside for span in choice for offset in range(*span))
            for choice in product(*entries)
        )

    def option(start, end):
        near = [chunk for chunk in chunks if chunk.start_char < end and start < chunk.end_char]
        return span_coverage(Place("d", start, end), text[start:end], near)

    cover = smallest_cover([[option(*span) for span in entry] for entry in entries])
    assert holds(cover)
    assert not cover or not any(map(holds, combinations(chunks, len(cover) - 1)))
