import copy
import functools
import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from goldspan.features.pipeline.init import init_repository
from goldspan.services.repository import project
from tests.repository import Repository

pytest.register_assert_rewrite("tests.faults.survival")

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# What runs DVC pipelines, servers, browsers or many processes, or takes long. Single tests carry the mark.
SLOW_PATHS = (
    "api/test_item_tests.py",
    "faults",
    "features/author/test_merging.py",
    "features/exchange/test_other_tools.py",
    "features/exchange/test_public_spans.py",
    "features/pipeline/test_dvc.py",
    "features/prelabel/test_real_models.py",
    "services/manifest/test_dask.py",
)
SLOW_FIXTURES = {"browser", "server", "shared_data", "studio"}


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects.
def pytest_collection_modifyitems(items):
    paths = [Path(__file__).parent / path for path in SLOW_PATHS]
    for test in items:
        if SLOW_FIXTURES.intersection(test.fixturenames) or any(map(test.path.is_relative_to, paths)):
            test.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    # Otherwise each full collection of garbage walks through all the modules and tests.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def remembered_settings():
    """Parses each params.yaml once. Thousands of commands read the same one, and PyYAML is slow."""
    parse = functools.lru_cache(64)(project.parse_yaml_mapping)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(project, "parse_yaml_mapping", lambda data, file: copy.deepcopy(parse(data, file)))
        yield


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """Keeps the developer's git and DVC settings, servers and keys out of the tests."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text(
        "[user]\nname = tester\nemail = tester@example.org\n[init]\ndefaultBranch = main\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(
                ("GIT_AUTHOR", "GIT_COMMITTER", "GIT_DIR", "ARGILLA_", "LABEL_STUDIO_", "OPENAI_", "GITHUB_")
            ):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for name in ("DVC_GLOBAL_CONFIG_DIR", "DVC_SYSTEM_CONFIG_DIR", "DVC_SITE_CACHE_DIR"):
            patch.setenv(name, str(home / name.lower()))
        patch.setenv("DVC_NO_ANALYTICS", "1")
        patch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        yield


@pytest.fixture(scope="session")
def blank_repository(tmp_path_factory, isolated_environment):
    return init_repository(tmp_path_factory.mktemp("blank")).root


@pytest.fixture
def repo(blank_repository, tmp_path):
    """What `goldspan init` makes, with nothing committed."""
    return Repository(shutil.copytree(blank_repository, tmp_path / "repo"))


@pytest.fixture(scope="session")
def example_repository(tmp_path_factory, isolated_environment):
    made = Repository(init_repository(tmp_path_factory.mktemp("example"), example=True).root)
    made.commit("Start from the example")
    return made.root


@pytest.fixture
def example(example_repository, tmp_path):
    """What `goldspan init --example` makes, committed on `main`."""
    return Repository(shutil.copytree(example_repository, tmp_path / "example"))


@pytest.fixture(scope="session")
def shared_data():
    default = Path(__file__).parent.parent.parent / "shared/data"
    folder = Path(os.environ.get("GOLDSPAN_TEST_DATA", default)).resolve()
    if not folder.is_dir():
        pytest.skip("the public test data is absent; set GOLDSPAN_TEST_DATA to its folder")
    return folder


LIBRARY = {
    "travel.md": (
        "# Travel\n\n## Hotels\n\nLodging in Germany is capped at 140 EUR per night. Breakfast is extra.\n\n"
        "## Trains\n\nRail journeys over four hours may be booked in first class.\n"
    ),
    "claims.md": "# Claims\n\nReceipts for lodging must reach the finance team within 30 days of the trip.\n",
    "terms.txt": "本合同的等待期为九十天。等待期内确诊的疾病，本公司不承担保险责任。\n",
    "board/pay.md": "# Directors\n\nDirectors may spend 900 EUR per night on lodging in Zanzibar.\n",
}


@pytest.fixture
def library(repo):
    """Three open documents, and one that only the board may read."""
    for doc_id, text in LIBRARY.items():
        repo.write(f"corpus/{doc_id}", text)
    repo.configure(access={"scopes": {"board/**": ["board"]}})
    return repo
