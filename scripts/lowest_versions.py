"""Prints each dependency at its declared lower bound, as constraints for pip."""

import re
import tomllib
from pathlib import Path

# The extras that the tests install.
EXTRAS = ("dask", "llm", "tokens")


def main():
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [needed for extra in EXTRAS for needed in project["optional-dependencies"][extra]]
    for needed in [*project["dependencies"], *extras]:
        name, version = re.match(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)", needed).groups()
        print(f"{name}=={version}")


if __name__ == "__main__":
    main()
