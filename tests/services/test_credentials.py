import pytest

from goldspan.core.model.errors import InputError
from goldspan.features.review.argilla.api import ArgillaApi
from goldspan.features.review.backend import BackendError
from goldspan.services.credentials import key_in


@pytest.mark.parametrize("key", ["hush\nhush", "hush密钥"])
def test_a_key_that_cannot_be_a_header_is_refused_and_not_repeated(monkeypatch, key):
    monkeypatch.setenv("ARGILLA_API_KEY", key)
    with pytest.raises(InputError, match="ARGILLA_API_KEY") as refused:
        key_in("ARGILLA_API_KEY", "key")
    assert "hush" not in str(refused.value)
    with pytest.raises(BackendError):  # The pipeline goes on after an error of this kind.
        ArgillaApi("http://127.0.0.1")
