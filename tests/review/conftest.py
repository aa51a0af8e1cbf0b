import pytest

from tests.review.team import furnish


@pytest.fixture
def team(repo):
    return furnish(repo)
