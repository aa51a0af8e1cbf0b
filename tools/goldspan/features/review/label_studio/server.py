"""Label Studio on this machine: a virtual environment of its own, and SQLite."""

import os
import sys
from pathlib import Path

from goldspan.features.review.label_studio.accounts import sign_up
from goldspan.features.review.label_studio.api import LabelStudioApi
from goldspan.features.review.local_server import LocalServer

_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    # No setting stops it from fetching tips from GitHub. With a proxy that has no host, no request leaves.
    "HTTPS_PROXY": "http://",
}


class LabelStudioServer(LocalServer):
    """The local Label Studio."""

    api = LabelStudioApi
    default_port = 8080
    packages = ("label-studio==1.23.2",)
    processes = ("label-studio",)

    def _user(self, account: str) -> str:
        return f"{account}@goldspan.localhost"

    def _install(self, log: Path) -> None:
        self._run([sys.executable, "-Im", "venv", self.programs], log)
        pip = [self.programs / "bin/python", "-Im", "pip", "install", "--quiet", "--no-compile"]
        self._run([*pip, *self.packages], log)

    def _start(self, workspace: str) -> None:
        owner = self.logins["owner"]
        # It takes settings from common names such as HOST and DEBUG, so it inherits no environment.
        env = _OFFLINE | {
            "PATH": os.defpath,
            "HOME": str(self._private),
            "PYTHONUTF8": "1",
            "LABEL_STUDIO_BASE_DATA_DIR": str(self._private),
            "LABEL_STUDIO_USERNAME": owner.user,
            "LABEL_STUDIO_PASSWORD": owner.password,
            "LABEL_STUDIO_USER_TOKEN": self.key,
            "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
            # An open task is kept from others, by default for a whole day.
            "LABEL_STUDIO_TASK_LOCK_TTL": "1800",
            "LABEL_STUDIO_DISABLE_SIGNUP_WITHOUT_LINK": "true",
        }
        address = ["--internal-host", "127.0.0.1", "--port", str(self.port)]
        command = [self.programs / "bin/label-studio", "start", "--no-browser", *address]
        self._launch("label-studio", command, env=env)
        self._await("label-studio", f"{self.url}/health/")
        list(sign_up(list(self.logins.values()), self.url, self.key))
