import pytest

from tests.conftest import LIBRARY
from tests.repository import Repository


@pytest.fixture
def handbook(tmp_path, monkeypatch):
    """A git repository with documents in policies/. It may be used as a submodule."""
    settings = {"COUNT": "1", "KEY_0": "protocol.file.allow", "VALUE_0": "always"}
    for name, value in settings.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    made = Repository(tmp_path / "handbook")
    for doc_id, text in LIBRARY.items():
        made.write(f"policies/{doc_id}", text)
    made.write("README.md", "Our handbook.\n")
    made.git("init", "--quiet")
    made.commit()
    return made
