"""A program written against the first release keeps working. Never remove a line from its list."""

from pathlib import Path

from tests.compatibility.offered import offered


def test_all_that_the_first_release_offered_is_still_there(tmp_path):
    promised = Path(__file__).with_name("offered-0.1.0.txt").read_text("utf-8").splitlines()
    assert sorted(set(promised) - offered(tmp_path)) == []
