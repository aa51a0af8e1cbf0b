import pytest

from tests.features.review.team import furnish


@pytest.fixture
def team(repo):
    return furnish(repo)
