import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan import InputError, Item
from goldspan.core.model.jsonl import parse_records
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.services.testset.files import canonical
from tests.repository import item

POLICY = (
    "# Policy\n\nHotels are capped at 140 EUR. Ask first.\n\n## Trains\n\nSecond class only. Ask first.\n"
)
DEV = "testsets/main/dev.jsonl"


@pytest.fixture
def repo(repo):
    repo.write("corpus/policy.md", POLICY)
    return repo


def test_fmt_pins_sorts_and_leaves_out_defaults(repo):
    repo.put(
        item("b", "Second class only.", status="ready", difficulty="Easy", created_at="1 March 2026"),
        item("a"),
    )
    first, second = repo.rows(DEV)
    assert (first["id"], "status" in second) == ("a", False)
    assert (second["difficulty"], second["created_at"]) == ("easy", "2026-03-01")
    [span] = second["evidence"]
    assert POLICY[span["start_char"] : span["end_char"]] == "Second class only."
    assert (span["context"]["headings"], span["context"]["after"]) == (["Policy", "Trains"], " Ask first.")


def test_a_repeated_quote_needs_offsets(repo):
    repo.put(item("a", "Ask first."), pin=False)
    assert "40-50 (line 3), 82-92 (line 7)" in repo.goldspan("fmt", code=2).err
    repo.put(item("a", evidence=[{"doc_id": "policy.md", "quote": "Ask first.", "start_char": 82}]))
    assert repo.items()["a"]["evidence"][0]["end_char"] == 92


def test_fmt_never_pins_again(repo):
    repo.put(item("a", "Hotels are capped at 140 EUR."))
    before = repo.snapshot()
    repo.replace("corpus/policy.md", "Ask first.", "Except in Berlin.")
    repo.goldspan("fmt", "--check")
    repo.goldspan("fmt")
    assert repo.snapshot() == before
    assert repo.resolve()["a"]["state"] == "review"


def test_a_quote_edited_by_hand_is_pinned_again_only_on_request(repo):
    repo.put(item("a", "Hotels are capped at 140 EUR."))
    repo.replace(DEV, "Hotels are capped at 140 EUR.", "capped at 140 EUR")
    assert "goldspan fmt --repin a" in repo.goldspan("fmt", code=2).err
    assert repo.resolve()["a"]["state"] == "review"
    repo.goldspan("fmt", "--repin", "a")
    assert repo.resolve()["a"]["evidence"][0]["start_char"] == POLICY.index("capped")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"id": "x", "question": "q", "dificulty": "easy"}', "Did you mean `difficulty`?"),
        (
            '{"id": "x", "question": "q", "evidence": [{"doc_id": "policy.md", "qoute": "z"}]}',
            "mean `quote`?",
        ),
        ('{"id": "x", "question": "q", "evidence": [{"doc_id": "../x.md", "quote": "z"}]}', "under corpus/"),
        (
            '{"id": "x", "question": "q", "evidence": [{"doc_id": "Policy.md", "quote": "z"}]}',
            "mean `policy.md`?",
        ),
        ('{"id": "x", "question": "q", "evidence": [{"doc_id": "policy.md", "quote": "z"}]}', "is not in"),
        ('{"id": "x", "question": "q", "created_at": "01/02/2026"}', "year first"),
        ('{"id": "x", "question": "q", "key_points": [5]}', "must be a string"),
        ('{"id": "x", "question": "q", "notes": "a", "notes": "b"}', "appears twice"),
        ('{"id": "x", "question": "\\ud800"}', "surrogate"),
        ('{"id": "x", "question": "q", "metadata": {"a": NaN}}', "NaN"),
        ('{"id": "x", "question": "q", "metadata": {"a": 1e999}}', "finite"),
        ('{"id": "a", "question": "q"}', "also appears at"),
        ('{"id": "x", "question": ', "not valid JSON"),
        ("[1]", "the record"),
        ("<<<<<<< HEAD", "merge marker"),
        pytest.param("[" * 100_000, "levels deep", id="deep"),
        pytest.param('{"metadata": ' + "[" * 70 + "]" * 70 + "}", "levels deep", id="past-the-limit"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(repo, line, said):
    repo.write(DEV, json.dumps(item("a", "Second class only.")) + "\n\n" + line + "\n")
    before = repo.snapshot()
    error = repo.goldspan("fmt", code=2).err
    assert f"{DEV}:3" in error
    assert said in error
    assert repo.snapshot() == before


def test_a_misnamed_split_is_not_passed_over(repo):
    repo.write_rows("testsets/main/holdout.json", [item("a")])
    assert "Move its items to holdout.jsonl" in repo.goldspan("fmt", code=2).err


def test_add_find_and_show(repo):
    [passage, *_] = repo.goldspan("find", "capped at 140", "--format", "json").json
    assert (passage["text"], passage["exact"]) == ("Hotels are capped at 140 EUR.", True)
    assert "Second class only." in repo.goldspan("find", 'which "class for trains').out
    arguments = ("add", "-q", "What is the cap?", "-a", "140 EUR", "--quote", passage["text"])
    added = repo.goldspan(*arguments, "--format", "json").json
    assert repo.items("inbox") == {added["id"]: added}
    assert "already" in repo.goldspan(*arguments, code=2).err
    shown = repo.goldspan("show", added["id"]).out
    assert ">>Hotels are capped at 140 EUR.<< Ask first." in shown
    assert repo.resolve()[added["id"]]["ground_truth_chunk_ids"][0] in shown


def test_find_in_chinese(example):
    assert "等待期" in example.goldspan("find", "等待期有多少天", "--limit", "1").out


def test_users_text_cannot_drive_the_terminal(repo):
    repo.put(item("a", question="Red\x1b[31m?"))
    assert "Red\\u001b[31m?" in repo.goldspan("show", "a").out


def test_the_published_schema_accepts_the_example_and_refuses_unknown_fields(example):
    schema = json.loads((Path(__file__).parents[3] / "docs/item.schema.json").read_bytes())
    validator = jsonschema.Draft202012Validator(schema)
    assert all(validator.is_valid(row) for row in example.rows(DEV))
    assert not validator.is_valid(item("a", colour="red"))


def test_the_digest_covers_meaning_alone(repo):
    loose = Item(**item("a", "Second class only."))
    repo.put(loose.stored() | {"notes": "Checked."})
    assert Item(**repo.items()["a"]).digest == loose.digest
    assert Item(**item("a", "Second class only.", doc_id="other.md")).digest == loose.digest
    assert loose.but(ground_truth_answer="First class.").digest != loose.digest
    assert Item(**item("a", "Second class")).digest != loose.digest


words = st.text(min_size=1, max_size=12).filter(str.strip)
values = st.recursive(
    st.none() | st.integers() | words, lambda inner: st.dictionaries(words, inner), max_leaves=4
)
rows = st.fixed_dictionaries(
    {"id": words, "question": words},
    optional={
        "tags": st.lists(words),
        "metadata": st.dictionaries(words, values),
        "status": st.just("Draft"),
    },
)


@given(st.lists(rows, max_size=3))
def test_the_canonical_form_is_a_fixed_point(rows):
    once = canonical(Item(**row) for row in rows)
    records, findings = parse_records(Item, once.encode(), "file")
    assert (canonical(record for _, record in records), findings) == (once, [])


@given(st.lists(st.tuples(st.integers(0, 80), st.integers(3, 30)), max_size=4))
def test_fmt_is_idempotent(repo, spans):
    evidence = [{"doc_id": "policy.md", "quote": POLICY[at : at + n], "start_char": at} for at, n in spans]
    repo.put(item("a", evidence=evidence))
    assert repo.goldspan("fmt").out == "Nothing to change.\n"


@given(st.binary(max_size=60) | st.text('{}[]":,\\u0d1ea\n -&*!|<', max_size=40).map(str.encode))
def test_the_readers_give_findings_for_any_bytes(data):
    records, findings = parse_records(Item, data, "file")
    assert records == []
    assert findings or not data.decode().removeprefix("\ufeff").strip()
    try:
        assert isinstance(parse_yaml_mapping(data, "file"), dict)
    except InputError as error:
        assert error.findings[0].file == "file"
