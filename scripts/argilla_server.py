"""A real Argilla on loopback, without Docker: `argilla_server.py start` and `stop`.

GOLDSPAN_ARGILLA_HOME holds the programs and the labels (`.argilla/` by default), and GOLDSPAN_ARGILLA_PORT
is the port (6900). The first start installs OpenSearch and Redis from conda-forge, and Argilla from PyPI.
"""

import hashlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
from filelock import FileLock

SCRIPTS = Path(__file__).resolve().parent
WORKSPACE = "goldspan"
ANNOTATORS = ("annotator1", "annotator2", "arbiter", "expert")
CONDA_PACKAGES = ("opensearch=2.19.1", "openjdk=21", "redis-server", "python=3.11", "pip")
PYPI_PACKAGES = ("argilla-server==2.8.0", "click<8.2")
# OpenSearch refuses to run as root, so root hands it to `nobody`, who may not reach the clone.
_NOBODY = 65534
_HOME_FOR_ROOT = Path("/var/lib/goldspan-argilla")
_START_SECONDS = 420


class ServerError(Exception):
    pass


def default_folders() -> tuple[Path, Path]:
    """Where the programs go, and where the data."""
    chosen = os.environ.get("GOLDSPAN_ARGILLA_HOME")
    home = Path(chosen).resolve() if chosen else SCRIPTS.parent / ".argilla"
    if chosen or _reachable(home):
        return home / "programs", home / "data"
    return _HOME_FOR_ROOT / "programs", _HOME_FOR_ROOT / hashlib.sha256(bytes(home)).hexdigest()[:12]


def _reachable(path: Path) -> bool:
    return os.geteuid() != 0 or all(
        one.stat().st_mode & 0o001 for one in (path, *path.parents) if one.exists()
    )


def install(programs: Path) -> None:
    if not _reachable(programs):
        raise ServerError(f"`nobody` cannot reach {programs}; set GOLDSPAN_ARGILLA_HOME to an open folder")
    programs.parent.mkdir(parents=True, exist_ok=True)
    stamp, wanted = programs / "installed", " ".join(CONDA_PACKAGES + PYPI_PACKAGES)
    with FileLock(programs.parent / "install.lock"):
        if stamp.exists() and stamp.read_text() == wanted:
            return
        if not (conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)):
            raise ServerError("installing the server needs micromamba, mamba or conda on PATH")
        print(f"Installing Argilla, OpenSearch and Redis in {programs} (once, 1.5 GB)", file=sys.stderr)
        shutil.rmtree(programs, ignore_errors=True)
        log = programs.parent / "install.log"
        log.write_bytes(b"")
        _run(
            [
                conda,
                "create",
                "-qy",
                "-p",
                programs,
                "--override-channels",
                "-c",
                "conda-forge",
                *CONDA_PACKAGES,
            ],
            log,
        )
        _run([programs / "bin/python", "-Im", "pip", "install", "--quiet", *PYPI_PACKAGES], log)
        (programs / "libexec/opensearch/plugins").mkdir(exist_ok=True)
        stamp.write_text(wanted)


def _run(command: list[Any], log: Path, **options: Any) -> None:
    with log.open("ab") as output:
        if subprocess.run(
            command, stdout=output, stderr=output, umask=0o022, check=False, **options
        ).returncode:
            raise ServerError(f"{Path(command[0]).name} failed; see {log}")


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)
        ]


class Server:
    def __init__(self, programs: Path, data: Path, port: int) -> None:
        self.programs, self.data, self.port = programs, data, port
        self.url = f"http://127.0.0.1:{port}"

    def start(self) -> dict[str, dict[str, str]]:
        """Each user's password, and the owner's key. A server that is running already is restarted."""
        self.stop()
        try:
            socket.create_server(("127.0.0.1", self.port)).close()
        except OSError:
            raise ServerError(
                f"port {self.port} is taken; choose another with GOLDSPAN_ARGILLA_PORT"
            ) from None
        install(self.programs)
        (self.data / "argilla").mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            logins = self._logins()
            self._start_programs(logins["owner"])
            self._add_users(logins)
        except BaseException:
            self.stop()
            raise
        return logins

    def stop(self) -> None:
        for name in ("argilla", "redis", "opensearch"):
            if process := self._process(name):
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
                    deadline = time.monotonic() + 60
                    while self._process(name) and time.monotonic() < deadline:
                        time.sleep(0.1)
                    process.kill()
            (self.data / f"{name}.pid").unlink(missing_ok=True)

    def _process(self, name: str) -> psutil.Process | None:
        """After a reboot the number may be another program's, so the command line must be ours too."""
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int((self.data / f"{name}.pid").read_text()))
            return process if str(self.programs) in " ".join(process.cmdline()) else None
        return None

    def _logins(self) -> dict[str, dict[str, str]]:
        path = self.data / "argilla/logins.json"
        if not path.exists():
            made = {name: {"password": secrets.token_hex(8)} for name in ("owner", *ANNOTATORS)}
            made["owner"]["api_key"] = secrets.token_hex(24)
            path.write_text(json.dumps(made, indent=2))
        logins: dict[str, dict[str, str]] = json.loads(path.read_text())
        return logins

    def _start_programs(self, owner: dict[str, str]) -> None:
        search_port, transport_port, redis_port = free_ports(3)
        self._start_opensearch(search_port, transport_port)
        redis = [self.programs / "bin/redis-server", "--bind", "127.0.0.1", "--port", str(redis_port)]
        self._launch("redis", [*redis, "--save", ""])
        # Settings meant for another Argilla, such as its database, must not reach this one.
        env = {name: value for name, value in os.environ.items() if not name.startswith("ARGILLA_")} | {
            "ARGILLA_HOME_PATH": str(self.data / "argilla"),
            "ARGILLA_SEARCH_ENGINE": "opensearch",
            "ARGILLA_ELASTICSEARCH": f"http://127.0.0.1:{search_port}",
            "ARGILLA_REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
            "ARGILLA_ENABLE_TELEMETRY": "0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "1",
        }
        python, prepared = [self.programs / "bin/python", "-Im"], self.data / "argilla/prepared"
        if not prepared.exists():
            database, log = [*python, "argilla_server", "database"], self.data / "setup.log"
            account = ["--username", "owner", "--first-name", "owner", "--role", "owner"]
            account += ["--password", owner["password"], "--api-key", owner["api_key"]]
            _run([*database, "migrate"], log, env=env)
            _run([*database, "users", "create", *account], self.data / "argilla/setup.log", env=env)
            prepared.touch()
        self._await("opensearch", f"http://127.0.0.1:{search_port}/_cluster/health?wait_for_status=yellow")
        # Served from a copy: in this folder, `argilla_server` would be this very script.
        app = Path(shutil.copy(SCRIPTS / "argilla_app.py", self.data / "argilla"))
        address = ["--host", "127.0.0.1", "--port", str(self.port), "--app-dir", app.parent]
        self._launch("argilla", [*python, "uvicorn", "argilla_app:app", *address], env=env)
        self._await("argilla", f"{self.url}/api/v1/version")

    def _start_opensearch(self, port: int, transport_port: int) -> None:
        home, own = self.programs / "libexec/opensearch", self.data / "opensearch"
        config = Path(shutil.copytree(home / "config", own / "config", dirs_exist_ok=True))
        (own / "tmp").mkdir(exist_ok=True)
        # The stock options log garbage collection beside the program, which may be read-only.
        options = (config / "jvm.options").read_text().splitlines(keepends=True)
        (config / "jvm.options").write_text("".join(line for line in options if "gc.log" not in line))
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
            "".join(f"{k}: {json.dumps(v)}\n" for k, v in settings.items())
        )
        user: dict[str, Any] = {}
        if os.geteuid() == 0:
            user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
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

    def _launch(self, name: str, command: list[Any], **options: Any) -> None:
        with (self.data / f"{name}.log").open("wb") as log:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = psutil.Popen(command, cwd=self.data, start_new_session=True, **streams, **options)
        (self.data / f"{name}.pid").write_text(str(process.pid))

    def _await(self, name: str, url: str) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.5)
            with suppress(httpx.TransportError):
                if httpx.get(url, trust_env=False).is_success:
                    return
            if not self._process(name):
                break
        raise ServerError(f"{name} did not start; see {self.data / name}.log")

    def _add_users(self, logins: dict[str, dict[str, str]]) -> None:
        key = {"X-Argilla-Api-Key": logins["owner"]["api_key"]}
        with httpx.Client(base_url=f"{self.url}/api/v1", headers=key, trust_env=False, timeout=60) as api:

            def ensure(listing: str, path: str, field: str, body: dict[str, str], value: str) -> str:
                rows = api.get(listing).raise_for_status().json()["items"]
                found = next((row for row in rows if row[field] == value), None)
                return str((found or api.post(path, json=body).raise_for_status().json())["id"])

            workspace = ensure("/me/workspaces", "/workspaces", "name", {"name": WORKSPACE}, WORKSPACE)
            members = f"/workspaces/{workspace}/users"
            for name in ANNOTATORS:
                account = {"username": name, "first_name": name, "role": "annotator", **logins[name]}
                user = ensure("/users", "/users", "username", account, name)
                ensure(members, members, "id", {"user_id": user}, user)


def main() -> None:
    os.umask(0o022)
    server = Server(*default_folders(), int(os.environ.get("GOLDSPAN_ARGILLA_PORT", "6900")))
    if sys.argv[1:] == ["stop"]:
        server.stop()
        print(f"Argilla is stopped. Its labels stay in {server.data}.")
    elif sys.argv[1:] == ["start"]:
        logins = server.start()
        print(f"Argilla is at {server.url}, with the workspace `{WORKSPACE}`. Log in as:\n")
        print("\n".join(f"  {name:<12}password {login['password']}" for name, login in logins.items()))
        print(f"\nFor goldspan:\n\n  export ARGILLA_API_URL={server.url}")
        print(f"  export ARGILLA_API_KEY={logins['owner']['api_key']}")
        print(f"\nLabels are kept in {server.data}. Stop it with `make argilla-stop`.")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main()
    except ServerError as error:
        sys.exit(f"error: {error}")
