"""What spares `find` and `add` the reading of the corpus must never change what they give."""

import os
import random

import pytest

from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.matching.search import find_quotes
from goldspan.core.matching.sieve import likely_holders
from goldspan.core.model.evidence import Span
from goldspan.services.repository import document_facts
from goldspan.services.repository.files import WorkingFiles
from goldspan.services.search.claimants import claimants
from tests.random_prose import document


@pytest.fixture
def settled(monkeypatch):
    """Files count as settled at once."""
    monkeypatch.setattr(document_facts, "_SETTLED_NANOSECONDS", -(10**9))


@pytest.fixture
def read(monkeypatch):
    """The documents that have been read."""
    paths, original = set(), WorkingFiles.read

    def spy(self, path):
        paths.update([path] if path.startswith("corpus/") else [])
        return original(self, path)

    monkeypatch.setattr(WorkingFiles, "read", spy)
    return paths


def test_later_calls_read_only_the_documents_that_matter(repo, settled, read):
    rng = random.Random(0)
    texts = [" ".join("".join(rng.choices("abcdefghijklmnop", k=7)) for _ in range(12)) for _ in range(30)]
    for number, text in enumerate(texts):
        repo.write(f"corpus/{number}.md", f"# {text[-15:]}\n\n{text}.\n")
    repo.goldspan("find", texts[0][:30])
    repo.goldspan("add", "-q", "First?", "--quote", texts[0])
    read.clear()
    assert "7.md" in repo.goldspan("find", texts[7][:31]).out
    assert read == {"corpus/7.md"}
    repo.goldspan("add", "-q", "Second?", "--quote", texts[9])
    assert read == {"corpus/7.md", "corpus/9.md"}


def test_an_edit_that_keeps_size_and_time_is_seen(repo, settled):
    repo.write("corpus/tea.md", "Green tea is free.")
    assert "free" in repo.goldspan("find", "green", "teas").out
    before = (path := repo.root / "corpus/tea.md").stat()
    path.write_bytes(b"Black tea is dear.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "Black tea is dear" in repo.goldspan("find", "black", "teas").out


@pytest.mark.parametrize("seed", range(3))
def test_sketches_lose_no_quote_and_no_copy(repo, seed):
    rng = random.Random(seed)
    texts = [f"# Rates\n\n{document(rng, 6)}Pay 5% or $20.".replace("\0", "") for _ in range(6)]
    for number, text in enumerate([*texts, texts[0], texts[1].upper()]):
        repo.write(f"corpus/{number}.md", text)
    project, spans = repo.project, []
    for number in rng.choices(range(6), k=15):
        text = project.corpus.text(f"{number}.md")
        start = rng.randrange(len(text) - 5)
        if (quote := text[start : start + rng.choice((4, 15, 80))]).strip():
            spans.append(Span(doc_id=f"{number}.md", quote=quote, start_char=start))

    def claimed(pieces):
        return claimants(project, pieces)

    for span in spans:
        quotes = [span.quote, f"{span.quote} and other words"]
        narrowed = find_quotes(quotes, project.corpus, likely_holders(quotes, claimed))
        assert narrowed == find_quotes(quotes, project.corpus)
        assert pin_spans([span], project.corpus, claimants=claimed) == pin_spans([span], project.corpus)
