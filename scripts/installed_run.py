"""Installs goldspan outside the checkout, from a wheel and from a git URL, and takes the first steps."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(folder: Path, *command: object, path: str = os.environ["PATH"]) -> str:
    arguments = [str(part) for part in command]
    done = subprocess.run(
        arguments, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{' '.join(arguments)} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def expect(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"Expected {what}.")


def build(folder: Path) -> Path:
    run(ROOT, sys.executable, "-m", "build", "--outdir", folder)
    [wheel], [sdist] = folder.glob("*.whl"), folder.glob("*.tar.gz")
    with zipfile.ZipFile(wheel) as packed, tarfile.open(sdist) as source:
        names = [*packed.namelist(), *source.getnames()]
    ours = [name for name in names if "testsets/" in name and "/templates/" not in name]
    expect(not ours, f"no testset of this repository in the packages, but found {ours}")
    return wheel


def first_steps(scripts: Path, repository: Path, source: str) -> None:
    only_git = str(Path(shutil.which("git") or "").parent)
    goldspan = scripts / "goldspan"
    run(repository.parent, goldspan, "init", repository, "--example", path=only_git)
    expect(source in (repository / "pyproject.toml").read_text(), f"the new repository to pin {source}")
    for command in ("repro", "status"):
        said = run(repository, goldspan, command, path=only_git)
        expect("60 ok, 0 to review" in said, f"`{command}` to pass every item, but it said:\n{said}")
    for arguments in (["check"], ["find", "hotel"], ["review", "list"], ["lock", "v1"], ["report"]):
        run(repository, goldspan, *arguments, path=only_git)
    print(f"goldspan works when installed from {source}")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        wheel = build(folder / "dist")
        venv.create(folder / "venv", with_pip=True)
        scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        install = (scripts / "python", "-m", "pip", "install", "--quiet")
        run(folder, *install, wheel)
        first_steps(scripts, folder / "from-wheel", wheel.as_uri())
        run(folder, *install, "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
        first_steps(scripts, folder / "from-git", f"git+{ROOT.as_uri()}@")


if __name__ == "__main__":
    main()
