"""What is particular to single formats."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan.features.exchange.formats.cells import structured
from goldspan.features.exchange.formats.incoming import verified_start
from tests.features.exchange import samples
from tests.features.exchange.samples import POLICY, write
from tests.repository import item


def run(repo, *arguments, **options):
    return repo.goldspan("import", *arguments, "--format", "json", **options).json


@pytest.mark.parametrize("title", ["Travel", "travel"])
def test_a_second_set_with_the_same_names_and_ids_overwrites_nothing(repo, tmp_path, title):
    run(repo, "squad", samples.squad(tmp_path))
    first = repo.items("inbox")
    second = samples.squad(tmp_path, "Another edition.\n\n" + POLICY, title, "b.json")
    assert run(repo, "squad", second, "--split", "dev")["documents"] == [f"b/{title}.txt"]
    assert repo.items("inbox") == first
    assert {row["evidence"][0]["doc_id"] for row in repo.items("dev").values()} == {f"b/{title}.txt"}
    assert [row["state"] for row in repo.resolve().values()] == ["ok"] * 4
    assert len(run(repo, "squad", second)["known"]) == 2


def test_a_run_that_stopped_after_the_documents_is_finished_by_the_next(repo, tmp_path):
    path = samples.squad(tmp_path, title="../../con")
    [doc_id] = run(repo, "squad", path)["documents"]
    whole = repo.snapshot()
    repo.write("testsets/main/inbox.jsonl", "")
    assert run(repo, "squad", path)["documents"] == []
    assert repo.snapshot() == whole
    assert "/" not in doc_id


@pytest.mark.parametrize("start", [8, 9, 13])
def test_offsets_in_code_points_utf16_or_bytes_choose_the_same_repeat(start):
    assert verified_start("\ufeff😀 ab\r\n,ab ab", "ab", start) == 6


def test_a_squad_answer_is_sought_only_in_its_own_paragraph(repo, tmp_path):
    def asked(name, text):
        return {"id": name, "question": name, "answers": [{"text": text, "answer_start": -1}]}

    qas = [asked("once", "red"), asked("twice", "car"), asked("elsewhere", "bus")]
    paragraphs = [{"context": "A red bus.", "qas": []}, {"context": "A red car, a blue car.", "qas": qas}]
    result = run(
        repo, "squad", write(tmp_path / "a.json", {"data": [{"paragraphs": paragraphs}]}), "--split", "dev"
    )
    assert result["drafts"] == ["twice", "elsewhere"]
    assert repo.items()["once"]["evidence"][0]["start_char"] == 14


def test_drafts_are_anchored_by_importing_again_once_the_corpus_is_there(repo, tmp_path):
    path = samples.ragas(tmp_path)
    drafts = run(repo, "ragas", path)["drafts"]
    repo.write("corpus/policy.md", POLICY.replace(" is capped", "\nis  capped"))
    assert run(repo, "ragas", path)["updated"] == drafts
    assert [(row["status"], row["unanchored"]) for row in repo.resolve().values()] == [("ready", [])] * 2


def test_ms_marco_is_completed_when_its_collection_arrives(repo, tmp_path):
    path = samples.msmarco(tmp_path / "in")
    (tmp_path / "in/collection.tsv").unlink()
    assert run(repo, "msmarco", path)["drafts"] == ["q0", "q1"]
    assert run(repo, "msmarco", samples.msmarco(tmp_path / "in"))["updated"] == ["q0", "q1"]
    assert run(repo, "msmarco", path)["known"] == ["q0", "q1"]


def test_a_third_column_does_not_become_part_of_ms_marcos_question(repo, tmp_path):
    path = write(samples.msmarco(tmp_path), "q0\tWhat may a hotel cost?\tchecked\n")
    assert "more than two columns" in repo.goldspan("import", "msmarco", path, code=2).err


def test_ms_marcos_question_answering_rows_bring_their_passages(repo, tmp_path):
    passages = {"passage_text": ["Cats purr.", "Dogs bark."], "is_selected": [0, 1]}
    rows = [
        {"query_id": 1, "query": "dog sound", "answers": ["Bark"], "passages": passages},
        {"query_id": 2, "query": "fish sound", "answers": ["No Answer Present."], "passages": []},
    ]
    assert len(run(repo, "msmarco", write(tmp_path / "dev.jsonl", rows))["documents"]) == 2
    items = repo.items("inbox")
    assert (items["1"]["evidence"][0]["quote"], items["2"]["expected_behavior"]) == ("Dogs bark.", "abstain")


@pytest.fixture
def rechunked(repo, tmp_path):
    """A flat testset and its manifest, made at a chunk size that has since changed."""
    repo.write("corpus/policy.md", POLICY)
    repo.configure(chunking={"size": 62, "ids": "position"})
    repo.resolve()
    shutil.copy(repo.root / "manifests/chunks.parquet", tmp_path / "old.parquet")
    repo.configure(chunking={"size": 600})
    rows = [
        {"id": "two", "question": "Hotel and taxi?", "answer_type": "conditional", "difficulty": "Hard"}
        | {"ground_truth_chunk_ids": "policy_chunk_0000; policy_chunk_0001"},
        {"id": "gone", "question": "Meals?", "ground_truth_chunk_ids": "['policy_chunk_0009']"},
    ]
    return "flat", write(tmp_path / "flat.csv", rows), "--chunks", tmp_path / "old.parquet"


@pytest.mark.parametrize(("match", "shape"), [("all", [0, 0]), ("any", [1])])
def test_old_chunk_ids_become_coarse_spans_and_todays_ids(repo, rechunked, match, shape):
    assert "--match" in repo.goldspan("import", *rechunked, code=2).err
    assert run(repo, *rechunked, "--match", match)["drafts"] == ["gone"]
    two = repo.items("inbox")["two"]
    assert [len(entry.get("alternatives", [])) for entry in two["evidence"]] == shape
    assert two["evidence"][0]["coarse"]
    assert (two["difficulty"], two["metadata"]) == ("hard", {"query_type": "conditional"})
    repo.goldspan("export", "flat", "out.jsonl")
    assert [row["ground_truth_chunk_ids"] for row in repo.rows("out.jsonl")] == [["policy_chunk_0000"]]


def test_an_old_manifests_offsets_are_not_trusted_in_a_changed_document(repo, rechunked):
    repo.write("corpus/policy.md", "A new first line.\n\n" + POLICY)
    result = run(repo, *rechunked, "--match", "all")
    assert result["drafts"] == ["two", "gone"]
    assert "has changed since" in result["unanchored"][0]["reason"]


def test_a_shuffled_store_dump_rebuilds_its_documents_and_keeps_its_ids(repo, tmp_path):
    starts = range(0, len(POLICY) - 15, 30)
    points = [
        {
            "id": f"p{at:x}z",
            "payload": {
                "page_content": POLICY[at : at + 45],
                "metadata": {"source": "C:\\hr\\t.pdf", "start_index": at},
            },
        }
        for at in reversed(starts)
    ]
    path = write(tmp_path / "dump.jsonl", points)
    assert run(repo, "chunks", path)["documents"] == ["t.pdf.txt"]
    assert repo.read("corpus/t.pdf.txt") == POLICY
    assert run(repo, "chunks", path)["documents"] == []
    repo.configure(chunking={"strategy": "external"})
    repo.put(item("cap", "Lodging", "t.pdf.txt"))
    assert repo.resolve()["cap"]["ground_truth_chunk_ids"] == ["p0z"]


def test_a_dump_overwrites_a_document_or_an_older_dump_only_when_told_to(repo, tmp_path):
    repo.write("corpus/policy.md", POLICY)
    row = {"id": "a", "document": "Another parser's text.", "metadata": {"source": "policy.md"}}
    path = write(tmp_path / "dump.jsonl", [row])
    assert run(repo, "chunks", path)["unplaced"] == ["a"]
    assert repo.read("corpus/policy.md") == POLICY
    write(path, [row | {"id": "b"}])
    assert "--replace" in repo.goldspan("import", "chunks", path, code=2).err
    run(repo, "chunks", path, "--replace")
    assert repo.read("corpus/policy.md") == "Another parser's text.\n"


@pytest.mark.parametrize("name", ["all.jsonl", "all.parquet", "all.csv"])
def test_exported_chunks_serve_as_the_teams_own(example, name):
    before = example.resolve()
    example.goldspan("export", "chunks", f"chunks/{name}")
    example.configure(chunking={"strategy": "external"})
    assert example.resolve() == before


def test_an_export_of_chunks_names_a_document_that_was_not_read_whole(repo):
    repo.write("corpus/page.html", '<p>The cap is 140 EUR.</p><iframe src="rates.html"></iframe>')
    assert "corpus/page.html: warning" in repo.goldspan("export", "chunks", "all.jsonl").err


@given(st.lists(st.text(), min_size=1))
def test_a_list_in_a_cell_is_read_as_json_a_repr_or_a_numpy_array(texts):
    assert structured(repr(texts)) == structured(f"[{' '.join(map(repr, texts))}]") == texts


@given(st.text("[]{}()'\",:\\ 1a-\n\0"))
def test_a_cell_that_is_no_list_stays_as_it_is(text):
    value = structured(text)
    assert value == text or not isinstance(value, str)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_a_flat_export_brings_back_who_asks_and_what_was_said_before(repo, name):
    repo.write("corpus/policy.md", POLICY)
    fields = {
        "history": [{"role": "user", "content": "Berlin"}],
        "asker": {"role": "staff", "scopes": ["hr"]},
    }
    repo.put(item("cap", "Lodging", **fields))
    repo.goldspan("export", "flat", name)
    run(repo, "flat", name, "--testset", "copy")
    copy = repo.items("inbox", "copy")["cap"]
    assert {field: copy.get(field) for field in (*fields, "metadata")} == fields | {"metadata": None}
