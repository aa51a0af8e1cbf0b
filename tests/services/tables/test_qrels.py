import pytest

from goldspan.core.model.errors import InputError
from goldspan.features.exchange.formats import beir
from goldspan.features.exchange.formats.incoming import ImportRequest
from goldspan.services.tables.trec import parse_qrels


def scored(text, folder):
    return parse_qrels(text.encode(), "qrels.tsv")["q1"]


def imported(text, folder):
    (folder / "queries.jsonl").write_text('{"_id": "q1", "text": "Why?"}\n')
    (folder / "qrels.tsv").write_text(text)
    (question,) = beir.read(ImportRequest(folder)).questions
    return question.fields["provenance"]["grades"]


@pytest.mark.parametrize("read", [scored, imported])
@pytest.mark.parametrize(
    ("text", "passage"),
    [
        ("# by one person\nq1 0 d 2\n\n# again\nq1 0 d 2\n", "d"),
        ("q1 0\td\t2\n", "d"),
        ("q1\td\t2\n", "d"),
        ("qid docid rel\nq1 d +2.0\n", "d"),
        ("query-id\tcorpus-id\tscore\nq1\td 1\t2\n", "d 1"),
    ],
)
def test_scoring_and_importing_read_the_same_forms(read, text, passage, tmp_path):
    assert read(text, tmp_path) == {passage: 2}


@pytest.mark.parametrize("read", [scored, imported])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("q1 0 d 1\nq1 0 d 2\n", "two different grades"),
        ("q1 0 d 1\nq1 0 7\n", "expected 4 columns, found 3"),
        ("q1 0 d high\n", "the grade `high`"),
    ],
)
def test_scoring_and_importing_refuse_the_same_faults(read, text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(text, tmp_path)
