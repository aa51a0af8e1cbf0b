"""A labelling server on this machine: its programs, its processes and its logins."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, ClassVar

import httpx
import platformdirs
from filelock import FileLock

from goldspan.features.review.backend import BackendError, Login
from goldspan.features.review.server_api import ServerApi
from goldspan.services.repository.files import write_atomically

ACCOUNTS = ("owner", "annotator1", "annotator2", "arbiter", "expert")
_START_SECONDS = 900
_STOP_SECONDS = 60
Tell = Callable[[str], None]
"""Hears of each long step as it begins."""


def free_ports(count: int) -> list[int]:
    """Ports on loopback that nothing listens on."""
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


def _command_line(pid: int) -> bytes:
    """A process's arguments. A small Linux image has no `ps`, and macOS has no /proc."""
    if sys.platform == "linux":
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    return subprocess.run(["ps", "-ww", "-o", "args=", "-p", str(pid)], capture_output=True).stdout


class LocalServer(ABC):
    """A platform's server on loopback. It outlives the command that starts it, and keeps its labels."""

    api: ClassVar[type[ServerApi]]
    default_port: ClassVar[int]
    packages: ClassVar[tuple[str, ...]]
    """What is installed. A change installs the programs anew."""
    processes: ClassVar[tuple[str, ...]]
    """In the order in which they are stopped."""

    def __init__(self, programs: Path, data: Path, port: int) -> None:
        self.programs, self.data, self.port = programs, data, port
        self.url = f"http://127.0.0.1:{port}"
        self._private = data / self.api.platform

    @classmethod
    def default_home(cls) -> Path:
        """The folder for `programs/` and `data/`, outside any repository."""
        return platformdirs.user_data_path("goldspan", appauthor=False) / cls.api.platform

    @property
    def logins(self) -> dict[str, Login]:
        """The user name and password of each of the `ACCOUNTS`."""
        return {name: Login(self._user(name), kept["password"]) for name, kept in self._secrets().items()}

    @property
    def key(self) -> str:
        """The owner's API key."""
        return self._secrets()["owner"]["api_key"]

    def install(self, tell: Tell = lambda step: None) -> None:
        """Installs the programs, unless they are there."""
        if os.name != "posix":
            raise self._error("needs Linux or macOS", "On Windows, use WSL or a server of your team's.")
        self.programs.parent.mkdir(parents=True, exist_ok=True)
        stamp, wanted = self.programs / "installed", " ".join(self.packages)
        with FileLock(self.programs.parent / "install.lock"):
            if stamp.exists() and stamp.read_text("utf-8") == wanted:
                return
            # The log is written first, so without it the folder is somebody's own.
            log = self.programs.parent / "install.log"
            if self.programs.exists() and not log.exists():
                raise self._error(f"would replace {self.programs}", "Choose another folder with --home.")
            tell(f"Installing {self.api.title} in {self.programs}. This takes some minutes, once.")
            log.write_bytes(b"")
            shutil.rmtree(self.programs, ignore_errors=True)
            self._install(log)
            stamp.write_text(wanted, "utf-8")

    def start(self, workspace: str = "goldspan", tell: Tell = lambda step: None) -> None:
        """Starts the server with the `ACCOUNTS` in this workspace. One that runs already is restarted."""
        self.stop()
        try:
            socket.create_server(("127.0.0.1", self.port)).close()
        except OSError:
            raise self._error(f"cannot have port {self.port}", "Choose another with --port.") from None
        self.install(tell)
        tell(f"Starting {self.api.title}.")
        self._private.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._start(workspace)
        except BaseException:
            self.stop()
            raise

    def stop(self) -> bool:
        """Stops the server, and says whether it ran."""
        running = {name: pid for name in self.processes if (pid := self._pid(name))}
        for name, pid in running.items():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
                deadline = time.monotonic() + _STOP_SECONDS
                while self._pid(name) and time.monotonic() < deadline:
                    time.sleep(0.1)
                if self._pid(name):
                    os.kill(pid, signal.SIGKILL)
            (self.data / f"{name}.pid").unlink()
        return bool(running)

    @abstractmethod
    def _install(self, log: Path) -> None:
        """Installs the `packages` in the folder of the programs."""

    @abstractmethod
    def _start(self, workspace: str) -> None:
        """Launches the `processes`, waits for them, and makes the accounts that are missing."""

    def _user(self, account: str) -> str:
        return account

    def _secrets(self) -> dict[str, dict[str, str]]:
        path = self._private / "logins.json"
        if not path.exists():
            made = {name: {"password": Login.new(name).password} for name in ACCOUNTS}
            made["owner"]["api_key"] = secrets.token_hex(20)
            write_atomically(path, json.dumps(made, indent=2))
        kept: dict[str, dict[str, str]] = json.loads(path.read_text("utf-8"))
        return kept

    def _pid(self, name: str) -> int | None:
        """After a reboot the number may be another program's, so the command line must be ours too."""
        with suppress(OSError, ValueError):
            pid = int((self.data / f"{name}.pid").read_text("utf-8"))
            return pid if os.fsencode(self.programs) in _command_line(pid) else None
        return None

    def _run(self, command: Sequence[Any], log: Path, **options: Any) -> None:
        with log.open("ab") as output:
            done = subprocess.run(command, stdout=output, stderr=output, umask=0o022, check=False, **options)
        if done.returncode:
            raise self._error(f"could not be set up: {Path(command[0]).name} failed", f"See {log}.")

    def _launch(self, name: str, command: Sequence[Any], **options: Any) -> None:
        with (self.data / f"{name}.log").open("wb") as log:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command, cwd=self.data, start_new_session=True, **streams, **options)
        (self.data / f"{name}.pid").write_text(str(process.pid), "utf-8")

    def _await(self, name: str, url: str) -> None:
        deadline = time.monotonic() + _START_SECONDS
        with httpx.Client(trust_env=False, timeout=60) as client:
            while time.monotonic() < deadline:
                time.sleep(0.5)
                with suppress(httpx.TransportError):
                    if client.get(url).is_success:
                        return
                if not self._pid(name):
                    break
        raise self._error("did not start", f"See {self.data / name}.log.")

    def _error(self, cause: str, remedy: str) -> BackendError:
        return BackendError.of("local-server", f"the local {self.api.title} {cause}", remedy)
