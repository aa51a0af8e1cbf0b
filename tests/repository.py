"""A real testset repository, driven as a user drives it."""

import contextlib
import io
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import yaml

import goldspan
from goldspan.cli import main
from goldspan.services.repository.project import Project


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def item(id, quote=None, doc_id="policy.md", **fields):
    evidence = {"evidence": [{"doc_id": doc_id, "quote": quote}]} if quote else {}
    return {
        "id": id,
        "question": f"What about {id}?",
        "ground_truth_answer": "As stated.",
        **evidence,
        **fields,
    }


class Repository:
    def __init__(self, root):
        self.root = Path(root)

    def goldspan(self, *arguments, code=0, typed=""):
        """Runs the command line in this process. `code=None` accepts any exit code but a bug's."""
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            mock.patch.object(sys, "stdin", io.StringIO(typed)),
        ):
            try:
                main([str(argument) for argument in arguments])
                exit_code = 0
            except SystemExit as stop:
                exit_code = stop.code or 0
        outcome = Outcome(exit_code, out.getvalue(), err.getvalue())
        assert exit_code == code or (code is None and exit_code != 3), (
            f"{exit_code}\n{outcome.out}{outcome.err}"
        )
        return outcome

    def spawn(self, *arguments, code=0, module="goldspan", **options):
        """Runs it as a process of its own, for what DVC or a child process prints."""
        command = [sys.executable, "-m", module, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8", **options)
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    def git(self, *arguments):
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.root, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, message="Change"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    @property
    def project(self):
        return Project.open(self.root)

    def write(self, path, content):
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content.encode() if isinstance(content, str) else content)
        return target

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def rows(self, path):
        return [json.loads(line) for line in self.read(path).split("\n") if line]

    def write_rows(self, path, rows):
        return self.write(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))

    def items(self, split="dev", testset="main"):
        return {row["id"]: row for row in self.rows(f"testsets/{testset}/{split}.jsonl")}

    def put(self, *items, split="dev", pin=True):
        """Adds or replaces items, and runs `fmt`."""
        merged = self.items(split) | {row["id"]: row for row in items}
        self.write_rows(f"testsets/main/{split}.jsonl", merged.values())
        if pin:
            self.goldspan("fmt")

    def configure(self, **sections):
        """Merges keys into sections of params.yaml."""
        params = yaml.safe_load(self.read("params.yaml"))
        params |= {name: (params.get(name) or {}) | values for name, values in sections.items()}
        self.write("params.yaml", yaml.safe_dump(params, allow_unicode=True, sort_keys=False))

    def resolve(self, testset="main"):
        """Runs the manifest and remap stages without DVC, and returns the resolved rows by id."""
        goldspan.build_manifest(self.root)
        goldspan.remap(self.root)
        return {row["id"]: row for row in self.rows(f"manifests/resolved/{testset}.jsonl")}

    def snapshot(self, folder="testsets"):
        return {path: path.read_bytes() for path in (self.root / folder).rglob("*") if path.is_file()}
