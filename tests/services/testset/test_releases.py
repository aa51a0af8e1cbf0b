"""A chunking setting that a later goldspan adds must not break the locks that teams have stored."""

import pytest

from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.services.repository.project import Project
from goldspan.services.testset.releases import chunking_digest, chunking_settings

# What the first release wrote for the default settings, as in tests/compatibility/format-1.
STORED_SETTINGS = {"strategy": "recursive", "size": 600, "overlap": 0, "ids": "content"}
STORED_DIGEST = "5dfc89f12c58a71b8ee7da865edc5e9e6c86944d669f61fa0b60f4ca82709df0"


class LaterSettings(ChunkingSettings):
    split_tables: bool = True


@pytest.fixture
def later(repo, monkeypatch):
    """A repository, read by a goldspan that has one more chunking setting."""
    read = Project.settings
    monkeypatch.setattr(
        Project,
        "settings",
        lambda self, kind: read(self, LaterSettings if kind is ChunkingSettings else kind),
    )
    return repo


@pytest.mark.parametrize("written", [{}, {"split_tables": True}])
def test_a_new_setting_at_its_default_leaves_a_stored_digest_as_it_is(later, written):
    later.configure(chunking=written)
    assert later.project.settings(ChunkingSettings).split_tables
    assert chunking_settings(later.project) == STORED_SETTINGS
    assert chunking_digest(later.project) == STORED_DIGEST


def test_a_new_setting_counts_once_it_is_changed(later):
    later.configure(chunking={"split_tables": False})
    assert chunking_settings(later.project) == STORED_SETTINGS | {"split_tables": False}
    assert chunking_digest(later.project) != STORED_DIGEST
