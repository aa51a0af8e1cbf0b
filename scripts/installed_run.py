"""Installs goldspan outside the checkout, from a wheel and from a git URL, and runs the first examples."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
import zipfile
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent


def run(folder: Path, *command: object, path: str = os.environ["PATH"], code: int = 0) -> str:
    arguments = [str(part) for part in command]
    done = subprocess.run(
        arguments, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    if done.returncode != code:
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
        expect("62 ok, 0 to review" in said, f"`{command}` to pass every item, but it said:\n{said}")
    for arguments in (["check"], ["find", "hotel"], ["review", "list"], ["lock", "v1"], ["report"]):
        run(repository, goldspan, *arguments, path=only_git)
    print(f"goldspan works when installed from {source}")


def python_examples(python: Path | str, folder: Path) -> str:
    """Runs the examples of docs/python.md in a folder that has the example repository as `eval`.

    A block that starts with a file's name is saved as that file. The others run in order as one script, and
    must print what the comment after each `print` shows. Returns what pytest said of the saved tests.
    """
    script = ""
    for block in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8")):
        if named := re.match(r"# (\w+\.py)\n", block):
            (folder / named[1]).write_text(block, "utf-8")
        else:
            script += block
    (folder / "examples.py").write_text(script, "utf-8")
    printed = run(folder, python, "examples.py").splitlines()
    shown = re.findall(r"(?m)^ *print\(.*\)  # (.*)", script)
    expect(all(line in printed for line in shown), f"the examples to print {shown}, and not {printed}")
    said = run(folder, python, "-m", "pytest", "-v", code=1)
    outcomes = ("] PASSED", "] FAILED", "missing evidence: ")
    expect(all(one in said for one in outcomes), f"items to pass and to fail, but pytest said:\n{said}")
    return said


def handbook(scripts: Path, folder: Path) -> None:
    from handbook_journey import journey

    folder.mkdir()
    settings = folder / "gitconfig"
    settings.write_text("[user]\nname = tester\nemail = tester@example.org\n[init]\ndefaultBranch = main\n")
    with mock.patch.dict(os.environ, GIT_CONFIG_GLOBAL=str(settings)):
        journey(folder, scripts, real_pip=True)
    print("a handbook is connected, updated, settled and merged by the workflows' steps, from the wheel")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        wheel = build(folder / "dist")
        venv.create(folder / "venv", with_pip=True)
        scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        install = (scripts / "python", "-m", "pip", "install", "--quiet")
        run(folder, *install, wheel)
        first_steps(scripts, folder / "from-wheel", wheel.as_uri())
        run(folder, *install, "pytest")
        (folder / "python").mkdir()
        run(folder / "python", scripts / "goldspan", "init", "eval", "--example")
        python_examples(scripts / "python", folder / "python")
        print("the examples of docs/python.md work when installed from the wheel")
        handbook(scripts, folder / "handbook")
        run(folder, *install, "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
        first_steps(scripts, folder / "from-git", f"git+{ROOT.as_uri()}@")


if __name__ == "__main__":
    main()
