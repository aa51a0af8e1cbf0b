import random
import shutil

import pytest

from goldspan.core.model.errors import InputError
from goldspan.services.manifest import shards
from goldspan.services.manifest.build import current_manifest
from goldspan.services.search import index
from tests.random_prose import document, phrase


@pytest.fixture
def small_segments(monkeypatch):
    monkeypatch.setattr(shards, "_TEXT_DOCUMENTS", 2)
    monkeypatch.setattr(index, "_USUAL_CHARACTERS", 3000)


def prose(rng):
    return f"Hotel {document(rng)}".replace("\0", "")


def answers(repo, queries):
    project = repo.project
    opened = index.search_index(project, current_manifest(project))
    found = [opened.search(query, 8) for query in queries]
    with opened.remembering(project):
        assert [opened.search(query, 8) for query in queries] == found
    return found


def segments(repo):
    return {path.name for path in repo.project.cache("search").iterdir()}


@pytest.mark.parametrize("seed", range(3))
def test_an_updated_index_gives_the_results_of_a_cold_build(repo, small_segments, monkeypatch, seed):
    rng, corpus = random.Random(seed), repo.root / "corpus"
    queries = [f"hotel {phrase(rng)}" for _ in range(20)]
    for number in range(12):
        repo.write(f"corpus/{number}.md", prose(rng))
    changes = [
        lambda path: path.unlink(),
        lambda path: path.rename(corpus / f"{rng.random()}.md"),
        lambda path: shutil.copy(path, corpus / f"{rng.random()}.md"),
        lambda path: repo.write(f"corpus/{path.name}", prose(rng)),
        lambda path: repo.write(f"corpus/{rng.random()}.md", rng.choice(("", prose(rng)))),
        lambda path: repo.configure(chunking={"size": rng.randint(200, 500)}),
    ]
    answers(repo, queries)
    for change in rng.sample(changes, len(changes)):
        change(rng.choice(sorted(corpus.glob("*.md"))))
        updated = answers(repo, queries)
        cache = repo.project.cache("search")
        kept = cache.rename(cache.with_name("kept"))
        with monkeypatch.context() as cold:
            cold.setattr(index, "_USUAL_CHARACTERS", 10**12)
            assert answers(repo, queries) == updated
        shutil.rmtree(cache)
        kept.rename(cache)
        assert all(updated)


def test_segments_with_the_same_text_stay_apart(repo, small_segments):
    for number in range(12):
        repo.write(f"corpus/{number}.md", "Rice is white. " * 400 + "\n\nTea is free.")
    assert [chunk.doc_id for chunk in answers(repo, ["tea"])[0]] == sorted(f"{n}.md" for n in range(12))[:8]


def test_an_edit_builds_one_segment_and_leaves_no_old_one(repo, small_segments):
    for number in range(20):
        repo.write(f"corpus/{number}.md", f"Room {number} has a view. " * 60)
    answers(repo, [])
    before = segments(repo)
    repo.write("corpus/7.md", "Room 7 has a bath. " * 60)
    assert {chunk.doc_id for chunk in answers(repo, ["bath"])[0]} == {"7.md"}
    assert len(segments(repo) - before) == 1 < len(before) == len(segments(repo))


@pytest.mark.parametrize("kept", [0, 0.5, 0.95])
def test_a_segment_that_is_cut_short_is_built_again(library, kept):
    before = answers(library, ["days"])
    [path] = library.project.cache("search").iterdir()
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert answers(library, ["days"]) == before != [[]]


def test_text_that_changed_after_the_manifest_is_not_indexed(repo):
    repo.write("corpus/tea.md", "Tea is free.")
    manifest = current_manifest(repo.project)
    repo.write("corpus/tea.md", "Tea is dear.")
    with pytest.raises(InputError, match="has changed since the manifest was built"):
        index.search_index(repo.project, manifest)
    assert not segments(repo)


@pytest.mark.parametrize(("version", "expected"), [(1, ["asks.md", "tea.md"]), (2, ["tea.md"])])
def test_the_words_that_only_ask_count_in_format_1_alone(repo, version, expected):
    repo.write("params.yaml", f"format_version: {version}\n")
    repo.write("corpus/asks.md", "How can I do it? How can I?")
    repo.write("corpus/tea.md", "Tea costs nothing.")
    asked, only_asking = answers(repo, ["How can I get tea?", "How can I?"])
    assert [chunk.doc_id for chunk in asked] == expected
    assert [chunk.doc_id for chunk in only_asking] == ["asks.md"]
