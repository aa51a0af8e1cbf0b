import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from goldspan.features.check.rules.codes import CODES
from goldspan.features.check.rules.contradictions import copies
from tests.features.check.helpers import DEV, HOLDOUT, RECEIPTS, check, codes, edit, found, remove

CLAIMS = "corpus/expenses/claims.md"
SECRET = [
    {"doc_id": "restricted/audit.md", "quote": "Every claim above 2,500 EUR is audited before it is paid."}
]
SAME_SECTION = [
    *RECEIPTS["evidence"],
    {"doc_id": "expenses/claims.md", "quote": "A legible photo is enough."},
]


def test_the_example_is_clean_and_stays_untouched(example):
    assert check(example, code=0)["findings"] == []
    assert example.git("status", "--porcelain") == ""


def test_a_blank_repository_passes_before_its_first_commit(repo):
    assert check(repo, "--base", "HEAD", code=0)["findings"] == []


def test_check_on_the_example_imports_nothing_heavy(example):
    command = [sys.executable, "-X", "importtime", "-m", "goldspan", "check"]
    imports = subprocess.run(command, cwd=example.root, capture_output=True, text=True, check=True).stderr
    assert not re.findall(r"\| +(pyarrow|scipy|pandas|dvc|git|jsonschema)$", imports, re.MULTILINE)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"evidence": []}, "answer-without-evidence"),
        ({"expected_behavior": "abstain"}, "abstain-with-evidence"),
        ({"evidence": SECRET}, "evidence-access"),
        ({"expected_behavior": "refuse"}, "evidence-access"),
        ({"query_type": "multi_hop", "evidence": SAME_SECTION}, "multi-hop-one-chunk"),
        ({"key_points": [{"amount": 50, "unit": "EUR"}]}, "key-point-unsupported"),
        ({"key_points": ["by 1 March 2026"]}, "key-point-unsupported"),
        (
            {"question": "If a receipt is lost, sign a replacement declaration where?"},
            "question-copies-evidence",
        ),
        ({"question": "我的手机号是13812345678请回电"}, "personal-data"),
        ({"question": "身份证11010519491231002X能报销吗"}, "personal-data"),
        ({"ground_truth_answer": "写信给li.lei@example.com即可"}, "personal-data"),
        ({"history": [{"role": "user", "content": "卡号4111111111111111丢了"}]}, "personal-data"),
        ({"question": "Refund to DE89 3704 0044 0532 0130 00?"}, "personal-data"),
    ],
)
def test_a_faulty_item_is_found_at_its_line(example, fields, code):
    example.put(RECEIPTS | fields)
    (finding,) = check(example, code=1)["findings"]
    assert (finding["code"], finding["file"], finding["item_id"]) == (code, DEV, "lost-slip")
    assert json.loads(example.read(DEV).split("\n")[finding["line"] - 1])["id"] == "lost-slip"
    assert finding["remedy"]


@pytest.mark.parametrize(
    "fields",
    [
        {
            "evidence": SECRET,
            "asker": {"scopes": ["finance"]},
            "key_points": ["two thousand five hundred euros"],
        },
        {"evidence": [], "status": "draft"},
        {"evidence": [], "status": "retired"},
    ],
)
def test_a_sound_item_draws_nothing(example, fields):
    example.put(RECEIPTS | fields)
    assert check(example, code=0)["findings"] == []


def test_a_computed_amount_and_a_missing_answer_are_warnings(example):
    example.put(
        RECEIPTS | {"query_type": "reasoning", "key_points": ["100 EUR"], "ground_truth_answer": None}
    )
    assert codes(check(example, code=0), "warning") == {"key-point-unsupported", "no-answer"}


def test_personal_data_is_never_repeated_and_can_be_allowed(example):
    example.put(RECEIPTS | {"ground_truth_answer": "Write to Help@Example.com."})
    for form in ("text", "json", "markdown", "github"):
        assert "xample.com" not in example.goldspan("check", "--base", "main", "--format", form, code=1).out
    example.configure(check={"allowed_personal_data": ["help@example.com"]})
    check(example, code=0)


@pytest.mark.parametrize(
    ("question", "quote", "expected"),
    [
        ("每年以200万元为限的保险金吗？", "本公司给付保险金，每年以200万元为限。", False),
        (
            "本公司对合理且必要的医疗费用给付保险金吗？",
            "本公司对合理且必要的医疗费用给付保险金，每年以200万元为限。",
            True,
        ),
        ("Is it true, as I heard, that lodging is capped at 140 EUR?", "Lodging is capped at 140 EUR.", True),
        ("What is lodging in Germany capped at?", "Lodging in Germany is capped at 140 EUR.", False),
    ],
)
def test_copying(question, quote, expected):
    assert copies(question, quote) is expected


def test_a_public_question_that_copies_is_only_a_warning(example):
    quote = example.items()["hotel-cap"]["evidence"][0]["quote"]
    edit(example, "hotel-cap", question=quote, data_source="public")
    assert codes(check(example, code=0), "warning") == {"question-copies-evidence"}


def test_all_faults_of_form_are_reported_at_once(example):
    first = example.read(DEV).split("\n")[0]
    lines = [
        "<<<<<<< HEAD",
        "{broken",
        '{"id": "zz", "qestion": "?"}',
        first,
        json.dumps(RECEIPTS | {"id": "zzz"}),
    ]
    example.write(DEV, example.read(DEV) + "\n".join(lines) + "\n")
    assert codes(check(example, code=1)) == {"merge-marker", "json", "schema", "duplicate-id", "unpinned"}


def test_a_merge_marker_in_the_reviews(example):
    example.write("testsets/main/reviews.jsonl", "=======\n")
    assert codes(check(example, code=1)) == {"merge-marker"}


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text + "\n",
        lambda text: text.rstrip("\n"),
        lambda text: text.replace('": "', '":"'),
        lambda text: "".join(reversed(text.splitlines(keepends=True))),
    ],
)
def test_what_fmt_would_rewrite_is_unformatted(example, resave):
    example.write(DEV, resave(example.read(DEV)))
    result = check(example, "--base", "main", code=1)
    assert codes(result) == {"unformatted"}
    assert len(result["findings"]) <= 10
    example.goldspan("fmt")
    check(example, code=0)


def test_evidence_that_is_gone_edited_or_mistyped(example):
    example.replace(CLAIMS, "within 30 days", "within 90 days")
    example.replace("corpus/expenses/faq.md", "thirty days", "ninety days")
    example.replace(DEV, "Miles and hotel points earned", "Miles and points earned")
    (example.root / "corpus/restricted/reserves.md").unlink()
    example.put(
        RECEIPTS | {"id": "zzz", "evidence": [{"doc_id": "travel.md", "quote": "No such words."}]}, pin=False
    )
    expected = {
        ("evidence-review", "claim-deadline"),
        ("quote-edited", "air-miles"),
        ("evidence-missing", "commission"),
        ("evidence-missing", "zzz"),
    }
    assert expected <= set(found(check(example, code=1)))


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"derived_from": "taxi-night"}, "leak-lineage"),
        ({"question": "ARE CARBON OFFSETS BOUGHT FOR OUR EMISSIONS"}, "leak-question"),
        ({"question": "Please tell me, do carbon offsets get bought for emissions?"}, "leak-question"),
        ({"question": "Are carbon ofsets bought for our emissions?"}, "leak-question"),
        ({"question": "请问做激光治近视能理赔吗"}, "leak-question"),
    ],
)
def test_leaks(example, fields, code):
    example.put(RECEIPTS | fields)
    assert found(check(example, code=1)) == [(code, "lost-slip")]


def test_a_group_or_an_absent_parent_may_not_span_both_sides(example):
    edit(example, "taxi-night", "holdout", group="advance")
    edit(example, "appeal", "holdout", derived_from="gone")
    edit(example, "dental", derived_from="gone")
    assert found(check(example, code=1)) == [("leak-group", "taxi-night"), ("leak-lineage", "dental")]


@pytest.mark.parametrize("remedy", [{"distinct_from": ["carbon-offsets"]}, {"status": "retired"}])
def test_a_leak_ends_when_the_pair_is_distinct_or_one_is_retired(example, remedy):
    example.put(RECEIPTS | {"question": "Are carbon offsets bought for all our emissions?"} | remedy)
    check(example, code=0)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chat.jsonl", '{"x": 1}\n{"messages": [{"content": "Be brief.\\nUser: 做激光治近视是否理赔"}]}\n'),
        ("tune.json", '[\n{"instruction": "做激光治近视是否理赔?"}]'),
        ("tune.csv", "\ufeffprompt;reply\r\n做激光治近视是否理赔？;不赔\r\n"),
        ("tune.txt", "你好\n做激光治近视是否理赔？\n"),
    ],
)
def test_overlap_with_a_training_file(example, name, content):
    example.write(name, "")
    example.configure(check={"leakage": {"training_files": [name]}})
    example.commit()
    example.write(name, content)
    (finding,) = check(example, "--base", "main", code=1)["findings"]
    assert (finding["code"], finding["item_id"]) == ("leak-training", "laser-eye")
    assert f"{name}:2" in finding["message"]
    example.commit()
    check(example, "--base", "main", code=0)


def test_shared_documents_and_a_cut_off(example):
    example.replace(
        "params.yaml",
        "  coverage:",
        "  leakage: {separate_documents: true, cutoff: '2026-06-01'}\n  coverage:",
    )
    edit(example, "appeal", "holdout", created_at="2026-05-31T23:00:00")
    result = check(example, code=1)
    assert codes(result) == {"leak-document", "leak-date"}
    assert [key for code, key in found(result) if code == "leak-date"] == ["appeal"]


def test_inbox_share_and_coverage_are_warnings_whose_severity_can_change(example):
    example.put(RECEIPTS, split="inbox")
    example.write("corpus/new.md", "Nobody asks about this.\n")
    targets = {"adversarial": [0.5, 0.6], "data_source": {"log": 0.25}, "difficulty": {"easy": {"max": 0.1}}}
    example.configure(split={"holdout": 0.4}, check={"coverage": targets})
    result = check(example, code=0)
    expected = [
        "coverage",
        "coverage",
        "coverage-adversarial",
        "coverage-documents",
        "holdout-share",
        "ready-in-inbox",
    ]
    assert sorted(one["code"] for one in result["findings"]) == expected
    assert any(
        one["remedy"].startswith("Add 21 more") for one in result["findings"]
    )  # 21 of 82 is a quarter.
    example.replace("params.yaml", "severity: {}", "severity: {ready-in-inbox: error, coverage: off}")
    result = check(example, code=1)
    assert codes(result) == {"ready-in-inbox"}
    assert "coverage" not in codes(result, "warning")


def test_a_renamed_document_still_counts_as_asked_about(example):
    (example.root / "corpus/travel.md").rename(example.root / "corpus/trips.md")
    assert check(example, code=0)["findings"] == []


def test_a_mistyped_code_is_refused_with_the_nearest(example):
    example.configure(check={"severity": {"leak-questions": "off"}})
    assert "Did you mean `leak-question`" in example.goldspan("check", code=2).err


def test_the_teams_schema_for_metadata(example):
    example.write("schemas/item.json", json.dumps({"properties": {"desk": {"$ref": "desks.json"}}}))
    example.write("schemas/desks.json", json.dumps({"enum": ["travel"]}))
    example.configure(check={"metadata_schema": "./schemas/item.json"})
    edit(example, "dental", metadata={"desk": "travel"})
    edit(example, "diving", metadata={"desk": "canteen"})
    (finding,) = check(example, code=1)["findings"]
    assert (finding["code"], finding["item_id"]) == ("metadata-schema", "diving")
    assert "metadata.desk" in finding["message"]


@pytest.fixture
def offline(monkeypatch):
    """Records any attempt to reach the network, before a packet leaves."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("no network in this test")

    monkeypatch.setattr("socket.getaddrinfo", refuse)
    monkeypatch.setattr("socket.socket.connect", refuse)
    yield
    assert attempts == []


@pytest.mark.parametrize("target", ["https://schemas.invalid/x.json", "../outside.json", "OUTSIDE", "#"])
def test_a_schema_reaches_nothing_outside_the_repository(example, offline, target):
    outside = example.root.parent / "outside.json"
    outside.write_text("{}")
    example.write("schema.json", json.dumps({"$ref": target.replace("OUTSIDE", outside.as_uri())}))
    example.configure(check={"metadata_schema": "schema.json"})
    assert "[bad-schema]" in example.goldspan("check", code=2).err


@pytest.mark.parametrize(
    "setting", [{"metadata_schema": "../x.json"}, {"leakage": {"training_files": ["../x.json"]}}]
)
def test_the_policy_names_no_file_outside_the_repository(example, setting):
    (example.root.parent / "x.json").write_text("{}")
    example.configure(check=setting)
    assert "[outside-repository]" in example.goldspan("check", code=2).err


def test_no_tokenizer_is_fetched(example, offline):
    example.put(RECEIPTS | {"query_type": "multi_hop", "evidence": SAME_SECTION})
    example.configure(chunking={"tokenizer": "someone/model"})
    assert codes(check(example, "--base", "main", code=0), "warning") == {"check-skipped"}


def test_evidence_that_the_teams_own_chunks_leave_out(repo):
    repo.write("corpus/expenses/claims.md", f"Keep receipts.\n\n{RECEIPTS['evidence'][0]['quote']}\n")
    repo.write_rows(
        "chunks/own.jsonl", [{"chunk_id": "c", "doc_id": "expenses/claims.md", "text": "Keep receipts."}]
    )
    repo.configure(chunking={"strategy": "external"})
    repo.put(RECEIPTS)
    assert ("evidence-uncovered", "lost-slip") in found(check(repo, code=0), "warning")


def test_annotations_keep_users_text_inside_one_command(example):
    remove(example, "appeal", "holdout")
    example.put(RECEIPTS | {"id": "a%0A\n::stop-commands::x", "evidence": []}, split="holdout")
    lines = example.goldspan("check", "--format", "github", code=1).out.splitlines()
    assert len(lines) == 2
    assert lines[0].startswith(
        f"::error file={HOLDOUT},line=1,title=answer-without-evidence::{HOLDOUT}:1: a%250A%0A::stop"
    )
    assert not re.search("(?m)^ *::", example.goldspan("check", "--base", "main", code=1).out)


def test_the_manual_lists_every_code_with_its_severity():
    page = (Path(__file__).parents[3] / "docs/reference/checks.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"(?m)^\| `([a-z-]+)` \| (error|warning) \|", page))
    assert listed == {name: code.severity for name, code in CODES.items()}


def test_an_answer_with_an_amount_that_its_evidence_lacks_gets_a_warning(example):
    example.put(RECEIPTS | {"ground_truth_answer": "Sign a declaration within 77 days."})
    (finding,) = check(example, code=0)["findings"]
    assert (finding["code"], finding["severity"]) == ("answer-unsupported", "warning")
    assert "77 days" in finding["message"]
