"""The share of items that go to review when a Markdown corpus is converted to HTML or Word.

    python benchmarks/conversion.py FOLDER [DOCUMENTS]

The items are sentences of the Markdown files under FOLDER. pandoc converts the files.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from placing import cases_of, make_repository, sample_documents

import goldspan

# Without this filter, pandoc would download each picture to put it into the Word file.
NO_PICTURES = "function Image(picture) return picture.caption end"


def convert(documents, corpus, kind):
    for old in corpus.iterdir():
        old.unlink()
    (no_pictures := corpus.parent / "no_pictures.lua").write_text(NO_PICTURES)
    pandoc = ["pandoc", "--quiet", "--standalone", "--from=gfm", "--lua-filter", no_pictures]
    for doc_id, text in documents.items():
        target = (corpus / doc_id).with_suffix(f".{kind}")
        subprocess.run([*pandoc, "--output", target], input=text.encode(), check=True)


def main(folder, count="100"):
    chosen = random.Random(0)
    documents = sample_documents(Path(folder), int(count), chosen)
    with tempfile.TemporaryDirectory() as root:
        make_repository(Path(root), documents, list(cases_of(documents, chosen)))
        for kind in ("html", "docx"):
            convert(documents, Path(root, "corpus"), kind)
            states = [item.state for item in goldspan.open(root).items()]
            waiting = states.count("review")
            print(f"{kind}: {waiting} of {len(states)} items to review, {waiting / len(states):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
