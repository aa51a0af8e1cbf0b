"""`review server`, as far as it goes without a server. The back ends' tests start real ones."""

import os
import socket

import pytest

from tests.features.review.team import review


@pytest.fixture(params=["argilla", "label-studio"])
def flags(request, tmp_path):
    return "--backend", request.param, "--home", str(tmp_path / "home")


def test_a_port_that_is_taken_is_refused_before_anything_is_installed(repo, flags, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = review(repo, "server", "start", *flags, "--port", str(taken.getsockname()[1]), code=2).err
    assert "--port" in said and not (tmp_path / "home").exists()


def test_a_folder_of_the_users_own_is_not_replaced(repo, flags, tmp_path):
    (own := tmp_path / "home/programs/mine.py").parent.mkdir(parents=True)
    own.write_text("")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    assert "would replace" in review(repo, "server", "start", *flags, "--port", port, code=2).err
    assert own.exists()


def test_stop_leaves_a_process_alone_that_only_has_the_old_number(repo, flags, tmp_path):
    (tmp_path / "home/data").mkdir(parents=True)
    (tmp_path / f"home/data/{flags[1]}.pid").write_text(str(os.getpid()))
    assert review(repo, "server", "stop", *flags).out.startswith("No ")


def test_setup_names_the_variables_that_it_needs(repo):
    repo.configure(review={"backend": "label-studio"})
    assert "LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY" in review(repo, "setup", code=2).err
