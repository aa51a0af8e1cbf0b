"""Argilla on this machine, without Docker: OpenSearch and Redis from conda-forge, and Argilla from PyPI."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path
from typing import Any

from goldspan.features.review.argilla.api import ArgillaApi
from goldspan.features.review.local_server import LocalServer, free_ports

_CONDA_PACKAGES = ("opensearch=2.19.1", "openjdk=21", "redis-server", "python=3.11", "pip")
_PYPI_PACKAGES = ("argilla-server==2.8.0", "click<8.2")
# OpenSearch refuses to run as root, so root hands it to `nobody`, who may not reach root's own folders.
_NOBODY = 65534
_HOME_FOR_ROOT = Path("/var/lib/goldspan/argilla")


class ArgillaServer(LocalServer):
    """The local Argilla."""

    api = ArgillaApi
    default_port = 6900
    packages = _CONDA_PACKAGES + _PYPI_PACKAGES
    processes = ("argilla", "redis", "opensearch")

    @classmethod
    def default_home(cls) -> Path:
        """The usual folder, unless OpenSearch could not reach it."""
        usual = super().default_home()
        return usual if _reachable(usual) else _HOME_FOR_ROOT

    def _install(self, log: Path) -> None:
        if not _reachable(self.programs):
            cause = f"runs OpenSearch as `nobody`, who cannot reach {self.programs}"
            raise self._error(cause, "Choose an open folder with --home.")
        if not (conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)):
            remedy = "Install one of them, or use Label Studio, which needs only pip."
            raise self._error("needs micromamba, mamba or conda on PATH", remedy)
        channel = ["--override-channels", "-c", "conda-forge"]
        self._run([conda, "create", "-qy", "-p", self.programs, *channel, *_CONDA_PACKAGES], log)
        self._run([self.programs / "bin/python", "-Im", "pip", "install", "--quiet", *_PYPI_PACKAGES], log)
        (self.programs / "libexec/opensearch/plugins").mkdir(exist_ok=True)

    def _start(self, workspace: str) -> None:
        search_port, transport_port, redis_port = free_ports(3)
        self._start_opensearch(search_port, transport_port)
        redis = [self.programs / "bin/redis-server", "--bind", "127.0.0.1", "--port", str(redis_port)]
        self._launch("redis", [*redis, "--save", ""])
        # Settings meant for another Argilla, such as its database, must not reach this one.
        env = {name: value for name, value in os.environ.items() if not name.startswith("ARGILLA_")} | {
            "ARGILLA_HOME_PATH": str(self._private),
            "ARGILLA_SEARCH_ENGINE": "opensearch",
            "ARGILLA_ELASTICSEARCH": f"http://127.0.0.1:{search_port}",
            "ARGILLA_REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
            "ARGILLA_ENABLE_TELEMETRY": "0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "1",
        }
        python, prepared = [self.programs / "bin/python", "-Im"], self._private / "prepared"
        if not prepared.exists():
            database, log = [*python, "argilla_server", "database"], self._private / "setup.log"
            account = ["--username", "owner", "--first-name", "owner", "--role", "owner"]
            account += ["--password", self.logins["owner"].password, "--api-key", self.key]
            self._run([*database, "migrate"], log, env=env)
            self._run([*database, "users", "create", *account], log, env=env)
            prepared.touch()
        self._await("opensearch", f"http://127.0.0.1:{search_port}/_cluster/health?wait_for_status=yellow")
        # Served from a copy, so that the modules beside it cannot hide any of Argilla's.
        shutil.copy(Path(__file__).with_name("served_app.py"), self._private)
        address = ["--host", "127.0.0.1", "--port", str(self.port), "--app-dir", self._private]
        self._launch("argilla", [*python, "uvicorn", "served_app:app", *address], env=env)
        self._await("argilla", f"{self.url}/api/v1/version")
        self._add_accounts(workspace)

    def _start_opensearch(self, port: int, transport_port: int) -> None:
        home, own = self.programs / "libexec/opensearch", self.data / "opensearch"
        config = Path(shutil.copytree(home / "config", own / "config", dirs_exist_ok=True))
        (own / "tmp").mkdir(exist_ok=True)
        # The stock options log garbage collection beside the program, which may be read-only.
        options = (config / "jvm.options").read_text("utf-8").splitlines(keepends=True)
        (config / "jvm.options").write_text(
            "".join(line for line in options if "gc.log" not in line), "utf-8"
        )
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": transport_port,
            "path.data": str(own / "data"),
            "path.logs": str(own / "logs"),
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        (config / "opensearch.yml").write_text(
            "".join(f"{k}: {json.dumps(v)}\n" for k, v in settings.items()), "utf-8"
        )
        user: dict[str, Any] = {}
        if os.geteuid() == 0:
            user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            self.data.chmod(0o755)
            for path in (own, *own.rglob("*")):
                os.chown(path, _NOBODY, _NOBODY, follow_symlinks=False)
        env = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(self.programs / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(config),
            "OPENSEARCH_TMPDIR": str(own / "tmp"),
            "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
        }
        self._launch("opensearch", [home / "bin/opensearch"], env=env, **user)

    def _add_accounts(self, workspace: str) -> None:
        """Goes through the REST API, so that a local server needs no extra."""
        with closing(ArgillaApi(self.url, self.key)) as api:

            def ensure(listing: str, field: str, value: str, path: str, body: dict[str, str]) -> str:
                found = next((row for row in api.items(listing) if row[field] == value), None)
                return str((found or api.call("POST", path, body))["id"])

            workspace_id = ensure("/me/workspaces", "name", workspace, "/workspaces", {"name": workspace})
            members = f"/workspaces/{workspace_id}/users"
            for name, password in (login for account, login in self.logins.items() if account != "owner"):
                account = {"username": name, "first_name": name, "role": "annotator", "password": password}
                user_id = ensure("/users", "username", name, "/users", account)
                ensure(members, "id", user_id, members, {"user_id": user_id})


def _reachable(path: Path) -> bool:
    """Whether the user that OpenSearch runs as can enter the folder."""
    if os.name != "posix" or os.geteuid() != 0:
        return True
    return all(one.stat().st_mode & 0o001 for one in (path, *path.parents) if one.exists())
