"""`format-1-office/` was written by the first release. Never change it.

It has Word, PDF and HTML documents and a lock. Since the lock, the Word file and `trains.md` were edited,
which put items under review. `receipts` was reviewed and waits for its audit, and `records` has one of its
two labels.
"""

from pathlib import Path

from tests.repository import Repository

FOLDER = Path(__file__).with_name("format-1-office")
UNDER_REVIEW = {"bag", "cap", "records", "sleeper"}


def office_repository(root):
    repo = Repository(root)
    for path in FOLDER.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            # Under their real names, these files would act on goldspan's own repository.
            name = path.relative_to(FOLDER).as_posix().removesuffix(".in").replace("dot-", ".")
            repo.write(name, path.read_bytes())
    repo.write("chunks/.gitkeep", "")
    repo.git("init", "--quiet")
    repo.commit()
    return repo


def restore_locked_corpus(repo):
    repo.write("corpus/hotels.docx", (FOLDER / "hotels-as-locked.docx").read_bytes())
    repo.replace("corpus/trains.md", "9 hours", "8 hours")
