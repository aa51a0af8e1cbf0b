"""What holds for every format."""

import json

import pytest

from goldspan.features.exchange.formats import READERS, WRITERS
from tests.features.exchange import samples
from tests.repository import item

NEED_A_CORPUS = ("table", "flat", "ragas", "deepeval")
FILES = {"deepeval": "out.json", "beir": "out", "qrels": "out.txt", "trec": "out.txt"}
PUBLIC = [
    ("beir", "beir-acord", 114, 6),
    ("deepeval", "deepeval/official_fixtures/goldens.csv", 15, 0),
    ("deepeval", "deepeval/official_fixtures/goldens.json", 15, 0),
    ("deepeval", "deepeval/synthesizer_save_as/goldens.json", 6, 6),
    ("hotpotqa", "hotpotqa/hotpot_dev_distractor_v1_100.json", 103, 103),
    ("msmarco", "msmarco", 7974, 0),
    ("multihop-rag", "multihop-rag/llm-embedder_retrieval_test.json", 8, 0),
    ("multihop-rag", "multihop-rag/third_party_500/ground_truth.json", 500, 71),
    ("ragas", "ragas/v0.1/testset.csv", 19, 0),
    ("ragas", "ragas/v0.2/pdf_qa_testset.csv", 12, 0),
]


def everything(repo):
    return repo.snapshot() | repo.snapshot("corpus")


@pytest.mark.parametrize("form", READERS)
def test_an_import_anchors_its_rows_records_their_source_and_adds_nothing_twice(repo, tmp_path, form):
    if form in NEED_A_CORPUS:
        repo.write("corpus/policy.md", samples.POLICY)
    command = ("import", form, *samples.arguments(form, tmp_path / "in"), "--format", "json")
    first = repo.goldspan(*command).json
    assert (first["rows"], len(first["added"]), first["drafts"]) == (2, 2, [])
    rows = repo.resolve().values()
    assert {row["question"]: row["evidence"][0]["text"] for row in rows} == samples.QUESTIONS
    assert {(row["split"], row["state"], row["provenance"]["format"]) for row in rows} == {
        ("inbox", "ok", form)
    }
    repo.goldspan("fmt", "--check")
    repo.replace("testsets/main/inbox.jsonl", "in Berlin", "in Bonn")
    before = everything(repo)
    assert repo.goldspan(*command).json["known"] == first["added"]
    assert everything(repo) == before


@pytest.mark.parametrize("form", READERS)
@pytest.mark.parametrize("junk", [b"\xff\xfe\x00", b'{"data": [1], "tests": [2], "x"', b'[{"question": {}}]'])
def test_a_broken_file_is_named_and_nothing_is_written(repo, tmp_path, form, junk):
    path, *options = samples.arguments(form, tmp_path / "in")
    path.write_bytes(junk + b"\nmore")
    before = everything(repo)
    assert path.name in repo.goldspan("import", form, path, *options, code=2).err
    assert everything(repo) == before


@pytest.mark.parametrize("form", WRITERS)
def test_an_export_holds_only_gold_and_the_holdout_only_when_asked(repo, form):
    repo.write("corpus/policy.md", samples.POLICY)
    repo.write("corpus/fees.md", "The fee is 30 EUR for each card.\n")
    repo.put(item("sound", "capped at 140 EUR"), item("stale", "The fee is 30 EUR", "fees.md"))
    repo.put(item("unfinished", "Taxis are paid", status="draft"), split="inbox")
    repo.put(item("secret", "等待期为九十日"), split="holdout")
    repo.replace("corpus/fees.md", "30", "90")

    def exported(*options):
        target = repo.root / "exports" / FILES.get(form, "out.jsonl")
        result = repo.goldspan("export", form, target, "--format", "json", *options).json
        text = b"".join(repo.snapshot("exports").values()).decode()
        assert result["written"] + sum(map(len, result["left_out"].values())) == 4
        return [name for name in ("sound", "stale", "unfinished", "secret") if name in text]

    assert exported() == ["sound"]
    assert exported("--holdout") == ["sound", "secret"]


@pytest.mark.parametrize(("form", "path", "rows", "ready"), PUBLIC)
def test_every_public_sample_imports_with_each_row_accounted_for(repo, shared_data, form, path, rows, ready):
    for essay in (shared_data / "formats").glob("deepeval/**/*_essay.txt"):
        repo.write(f"corpus/{essay.name}", essay.read_bytes())
    result = repo.goldspan("import", form, shared_data / "formats" / path, "--format", "json").json
    assert result["rows"] == len(result["added"]) + len(result["left_out"]) == rows
    assert len(repo.items("inbox")) == len(result["added"]) == ready + len(result["drafts"])


@pytest.mark.parametrize("form", ["flat", "ragas", "deepeval"])
def test_an_export_comes_back_with_its_ids_and_evidence(repo, form):
    repo.write("corpus/policy.md", samples.POLICY)
    repo.put(item("cap", "Lodging in Germany is capped at 140 EUR"))
    path = FILES.get(form, "out.jsonl")
    repo.goldspan("export", form, path)
    assert repo.goldspan("import", form, path, "--format", "json").json["known"] == ["cap"]
    repo.goldspan("import", form, path, "--testset", "copy")
    copy, original = repo.resolve("copy")["cap"], repo.resolve()["cap"]
    for field in ("question", "ground_truth_answer", "ground_truth_chunk_ids", "labelled_by"):
        assert copy[field] == original[field]


def test_a_refusals_forbidden_passage_is_never_exported_as_context(repo):
    repo.write("corpus/policy.md", samples.POLICY)
    repo.configure(access={"scopes": {"policy.md": ["hr"]}})
    repo.put(item("barred", "capped at 140 EUR", expected_behavior="refuse"))
    repo.goldspan("export", "deepeval", "out.json")
    [golden] = json.loads(repo.read("out.json"))
    assert (golden["context"], golden["additional_metadata"]["expected_behavior"]) == ([], "refuse")


def test_an_export_never_overwrites_the_testset(repo):
    assert "may not be written here" in repo.goldspan("export", "flat", "testsets/main/dev.jsonl", code=2).err


@pytest.mark.parametrize("form", ["flat", "ragas", "deepeval", "langsmith"])
def test_an_export_takes_either_json_ending_or_none(repo, form):
    repo.write("corpus/policy.md", samples.POLICY)
    repo.put(item("cap", next(iter(samples.QUESTIONS.values())), "policy.md"))
    for name in ("out.json", "out.jsonl", "out"):
        repo.goldspan("export", form, name)
    whole, lines, bare = ((repo.root / name).read_bytes() for name in ("out.json", "out.jsonl", "out"))
    assert json.loads(whole) == [json.loads(lines)] and bare in (whole, lines)


@pytest.mark.parametrize("form", ["chroma", "multihop-rag"])
def test_a_set_that_models_labelled_says_so(repo, tmp_path, form):
    assert "a model labelled" in repo.goldspan("import", form, *samples.arguments(form, tmp_path / "in")).out
