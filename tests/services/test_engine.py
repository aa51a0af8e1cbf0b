"""Installs from git share a version number, so what is derived must follow the source itself."""

import shutil

import pytest

from goldspan.services import engine
from goldspan.services.manifest.build import current_manifest
from goldspan.services.search.index import search_index


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A small package that the engine takes for its own source."""
    package = tmp_path / "goldspan"
    for name in ("services/engine.py", "core/chunking/packing.py"):
        (package / name).parent.mkdir(parents=True)
        (package / name).write_bytes(b"SIZE = 600\n")
    monkeypatch.setattr(engine, "__file__", str(package / "services/engine.py"))
    engine.engine_version.cache_clear()
    yield package
    engine.engine_version.cache_clear()


def upgrade(source):
    (source / "core/chunking/packing.py").write_bytes(b"SIZE = 601\n")
    engine.engine_version.cache_clear()


def test_changed_source_gives_another_version(source):
    before = engine.engine_version()
    upgrade(source)
    assert engine.engine_version() != before


def test_the_folder_line_endings_and_compiled_files_do_not_count(source, tmp_path):
    elsewhere = shutil.copytree(source, tmp_path / "site-packages")
    (elsewhere / "services/engine.py").write_bytes(b"SIZE = 600\r\n")
    (elsewhere / "services/engine.pyc").write_bytes(b"compiled")
    assert engine.source_digest(elsewhere) == engine.source_digest(source)


@pytest.mark.parametrize("cache", ["text", "shards", "search"])
def test_a_cache_is_built_again_after_an_upgrade_and_not_before(library, source, cache):
    def entries():
        project = library.project
        search_index(project, current_manifest(project))
        return set(project.cache(cache).rglob("*"))

    library.write("corpus/parking.html", "<p>Parking is free.</p>")
    before = entries()
    assert entries() == before
    upgrade(source)
    assert entries() - before


@pytest.mark.slow
def test_repro_writes_the_new_version_for_the_stages(repo, source):
    upgrade(source)
    assert engine.engine_version() not in repo.read("stages/engine-version.txt")
    repo.goldspan("repro", "manifest")
    assert engine.engine_version() in repo.read("stages/engine-version.txt")
    assert "stages/engine-version.txt" in repo.read("dvc.lock")
