import pytest

import goldspan
from tests.features.evaluate.conftest import desk  # noqa: F401


@pytest.fixture
def opened(desk):  # noqa: F811
    return goldspan.open(desk.root)
