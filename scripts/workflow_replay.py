"""Runs the steps of the CI files that `goldspan init` writes, in a fresh clone, as their host would.

A folder stands for the host's copy of the repository. Its command-line client, or `curl`, is a script that
notes its arguments. `pip` is one too, unless `real_pip` is set.
"""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

_NOTING = """#!/bin/sh
echo "$(basename "$0") $*" >> "$RUNNER_TEMP/calls"
case "$*" in "pr list"*|*state=opened*) printf %s "$OPEN_REQUESTS";; esac
"""


def git(folder: Path, *arguments: object) -> str:
    done = subprocess.run(["git", *map(str, arguments)], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@dataclass
class Job:
    """One run of a job. Its clone is `work`, and its scratch folder is `temp`."""

    work: Path
    temp: Path
    environment: dict[str, str]
    passed: bool = True
    log: str = ""

    def shell(self, script: str, folder: str = ".", more: dict[str, str] | None = None) -> None:
        done = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=self.work / folder,
            env=self.environment | (more or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.passed, self.log = self.passed and not done.returncode, self.log + done.stdout

    def read(self, name: str) -> str:
        return (self.temp / name).read_text("utf-8") if (self.temp / name).exists() else ""


@dataclass
class Runner:
    """Runs jobs for the repository at `origin`, whose main branch is `main`."""

    origin: Path
    scratch: Path
    programs: Path
    """The folder that has `goldspan`."""
    real_pip: bool = False
    environment: dict[str, str] = field(default_factory=dict)
    secrets: dict[str, str] = field(default_factory=dict)
    server: str = "http://localhost"

    def pull_request(self, branch: str, *, queued: bool = False, fork: bool = False) -> Job:
        """Runs GitHub's check on the branch, merged into main."""
        job = self.clone()
        base = git(job.work, "rev-parse", "HEAD")
        job.shell(f"GIT_LFS_SKIP_SMUDGE=1 git merge --quiet --no-ff --no-edit origin/{branch}")
        event = {
            "github.base_ref": "main",
            "github.event.pull_request": "yes",
            "github.event.pull_request.head.repo.full_name": "other/testset" if fork else "team/testset",
        }
        workflow = (job.work / ".github/workflows/goldspan.yml").read_text("utf-8")
        if queued:
            return self.github(job, workflow, "merge_group", {"github.event.merge_group.base_sha": base})
        return self.github(job, workflow, "pull_request", event)

    def schedule(self) -> Job:
        """Runs GitHub's scheduled update."""
        job = self.clone("--depth=1")
        return self.github(
            job, (job.work / ".github/workflows/goldspan-update.yml").read_text("utf-8"), "schedule"
        )

    def github(self, job: Job, text: str, event: str, context: dict[str, str] | None = None) -> Job:
        """Runs the `run` steps of a workflow's one job."""
        workflow, facts = yaml.safe_load(text), {"github.repository": "team/testset", **(context or {})}
        assert event in workflow[True], f"the workflow does not start on {event}"  # YAML reads `on` as true.
        facts |= {f"secrets.{name}": value for name, value in self.secrets.items()}
        [spec] = workflow["jobs"].values()
        folder = workflow.get("defaults", {}).get("run", {}).get("working-directory", ".")
        job.environment |= {
            "GITHUB_STEP_SUMMARY": str(job.temp / "summary"),
            "GITHUB_SERVER_URL": self.server,
            "GITHUB_REF_NAME": "main",
            "GITHUB_RUN_ID": "7",
        }
        for step in spec["steps"]:
            if "run" in step and (job.passed or "!cancelled()" in step.get("if", "")):
                given = spec.get("env", {}) | step.get("env", {})
                job.shell(step["run"], folder, {name: _filled(value, facts) for name, value in given.items()})
        return job

    def gitlab(self, name: str, branch: str | None = None) -> Job:
        """Runs one of GitLab's jobs, for a merge request from the branch or else on main."""
        job, project = self.clone(f"--branch={branch or 'main'}"), str(self.origin).removesuffix(".git")
        jobs = yaml.safe_load((job.work / ".gitlab/goldspan.yml").read_text("utf-8"))
        spec = jobs[jobs[name]["extends"]] | jobs[name]
        given = {
            "CI_PROJECT_DIR": str(job.temp),
            "CI_SERVER_URL": self.server,
            "CI_PROJECT_URL": project,
            "CI_MERGE_REQUEST_PROJECT_URL": project,
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main" if branch else "",
            "CI_COMMIT_BRANCH": "main",
            "CI_PIPELINE_ID": "7",
            "GITLAB_USER_NAME": "schedule",
            "GITLAB_USER_EMAIL": "schedule@example.org",
            "OPEN_REQUESTS": "[]",
        }
        job.shell("\n".join([*spec["before_script"], *spec["script"]]), more=given | spec["variables"])
        return job

    def clone(self, *options: str) -> Job:
        """Checks the repository out with no submodule and no Git LFS file, and with settings of its own."""
        temp = Path(tempfile.mkdtemp(dir=self.scratch))
        (temp / "bin").mkdir()
        for name in ("gh", "curl", *([] if self.real_pip else ["pip"])):
            (temp / "bin" / name).write_text(_NOTING)
            (temp / "bin" / name).chmod(0o755)
        shutil.copy(os.environ["GIT_CONFIG_GLOBAL"], temp / "gitconfig")
        own = {
            "PATH": os.pathsep.join([str(temp / "bin"), str(self.programs), os.environ["PATH"]]),
            "GIT_CONFIG_GLOBAL": str(temp / "gitconfig"),
            "RUNNER_TEMP": str(temp),
            "TMPDIR": str(temp),
        }
        job = Job(temp / "work", temp, {**os.environ, **own, **self.environment})
        job.work.mkdir()
        address = self.origin.as_uri()
        job.shell(
            f"GIT_LFS_SKIP_SMUDGE=1 git clone -q {' '.join(options)} {address} . && git checkout -q --detach"
        )
        return job


def _filled(value: str, facts: dict[str, str]) -> str:
    """Works out GitHub's expressions, of the few kinds that the workflows have."""

    def work_out(found: re.Match[str]) -> str:
        python = re.sub(r"\b(github|secrets)\.[\w.]+", lambda name: repr(facts.get(name[0], "")), found[1])
        result = eval(python.replace("||", "or").replace("&&", "and"), {"format": str.format})
        return str(result).lower() if isinstance(result, bool) else str(result)

    return re.sub(r"\$\{\{ (.*?) \}\}", work_out, value)
