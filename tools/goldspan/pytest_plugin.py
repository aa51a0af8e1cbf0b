"""The pytest plug-in: a test that takes `goldspan_item` runs once for each item.

pytest loads this in every run wherever goldspan is installed, so it imports nothing more until it is used.
"""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from goldspan.api.item_tests import ItemTest


def pytest_addoption(parser: pytest.Parser) -> None:
    """Adds the options that select items."""
    group = parser.getgroup("goldspan")
    group.addoption("--goldspan-split", metavar="SPLIT", help="Test inbox, dev (the default) or holdout.")
    group.addoption(
        "--goldspan-tag", action="append", metavar="TAG", help="Only items with this tag. May be repeated."
    )
    group.addoption(
        "--goldspan-risk", action="append", metavar="RISK", help="Only low, medium or high. May be repeated."
    )


def pytest_configure(config: pytest.Config) -> None:
    """Declares the marker."""
    config.addinivalue_line(
        "markers", "goldspan(path, testset, split, tag, risk): the items that `goldspan_item` runs through"
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Repeats a test that takes `goldspan_item` for each selected item."""
    if "goldspan_item" not in metafunc.fixturenames:
        return
    from goldspan.api.item_tests import item_parameters
    from goldspan.core.model.errors import InputError

    try:
        parameters = item_parameters(metafunc)
    except InputError as error:
        raise pytest.Collector.CollectError(str(error)) from None
    metafunc.parametrize("goldspan_item", parameters, indirect=True)


@pytest.fixture
def goldspan_item(request: pytest.FixtureRequest) -> "ItemTest":
    """Gives one item of the testset. `goldspan_item.check(ask)` tests a system on it."""
    test: ItemTest = request.param
    return test
