import json
import pickle
import shutil

import pytest

from goldspan.core.anchoring import verdicts
from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.model.evidence import Span
from goldspan.core.model.progress import no_progress
from goldspan.services.repository.project import Project
from goldspan.services.testset.held_spans import current_anchors

TEXT = "# Site {0}\n\nUpdated: 2025-01-02\n\n## 1. Hotels\n\nSite {0} pays {0} EUR a night.\n\nAsk first.\n"


def write(root, count):
    (root / "corpus").mkdir()
    (root / "params.yaml").write_text("format_version: 2\n")
    for number in range(count):
        (root / f"corpus/{number}.md").write_text(TEXT.format(number))
    return [Span(doc_id=f"{n}.md", quote=f"Site {n} pays {n} EUR a night.") for n in range(count)]


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def judged(root, spans):
    return current_anchors(Project.open(root), spans, no_progress)


@pytest.fixture
def spans(tmp_path):
    unpinned = write(tmp_path, 6)
    return pin_spans(unpinned, Project.open(tmp_path).corpus)


def test_remembered_verdicts_are_those_of_a_first_run(tmp_path, spans, monkeypatch):
    judged(tmp_path, spans)
    corpus = tmp_path / "corpus"
    edit(corpus / "1.md", "1. Hotels", "2. Hotels")
    edit(corpus / "1.md", "2025-01-02", "1 March 2026")
    edit(corpus / "2.md", "2 EUR a", "2 EUR\na")
    edit(corpus / "3.md", "3 EUR", "30 EUR")
    (corpus / "4.md").rename(corpus / "moved.md")
    expected = verdicts.anchor_spans(spans, Project.open(tmp_path).corpus)
    assert [one.verdict for one in expected] == [
        "unchanged",
        "moved",
        "cosmetic",
        "edited",
        "ambiguous",
        "unchanged",
    ]
    assert expected[1].remark and expected[1].renumbered
    asked, anchor_spans = [], verdicts.anchor_spans
    monkeypatch.setattr(
        verdicts, "anchor_spans", lambda *given: asked.append(given[0]) or anchor_spans(*given)
    )
    assert judged(tmp_path, spans) == judged(tmp_path, spans) == expected
    assert asked == [spans[1:5], spans[3:5]]


def test_a_cache_that_came_from_elsewhere_or_is_broken_is_not_believed(tmp_path, tmp_path_factory, spans):
    expected, cache = judged(tmp_path, spans), tmp_path / "manifests/.cache/anchors/held.json"
    cache.write_text(
        json.dumps({key: ["moved", *row[1:]] for key, row in json.loads(cache.read_text()).items()})
    )
    assert judged(tmp_path, spans) != expected
    assert judged(shutil.copytree(tmp_path, tmp_path_factory.mktemp("other") / "clone"), spans) == expected
    cache.write_text('{"cut')
    assert judged(tmp_path, spans) == expected


@pytest.mark.slow
def test_several_processes_pin_and_judge_as_one_does(tmp_path, monkeypatch):
    unpinned = write(tmp_path, 40)
    shutil.copy(tmp_path / "corpus/7.md", tmp_path / "corpus/copy.md")

    def results():
        # Where processes are not forked, the corpus is pickled.
        corpus = pickle.loads(pickle.dumps(Project.open(tmp_path).corpus))
        pinned = pin_spans(unpinned, corpus)
        lost = [span.model_copy(update={"doc_id": "gone.md"}) for span in pinned]
        return pinned, verdicts.anchor_spans(pinned + lost, corpus)

    alone = results()
    monkeypatch.setattr("goldspan.core.anchoring.visits._PAGES_IN_A_BATCH", 3)
    monkeypatch.setattr("goldspan.core.anchoring.shortlist._BATCH", 3)
    assert alone[0][7].context.copies == ("copy.md",)
    assert results() == alone
