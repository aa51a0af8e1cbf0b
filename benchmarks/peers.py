"""What teams write today: a splitter, SHA-256 ids, and pandas to Parquet.

python benchmarks/peers.py langchain|semantic-text-splitter CORPUS SIZE OUTPUT
"""

import hashlib
import sys
from pathlib import Path

import pandas


def main(name: str, corpus: str, size: str, output: str) -> None:
    if name == "langchain":
        from langchain_text_splitters import RecursiveCharacterTextSplitter

        split = RecursiveCharacterTextSplitter(chunk_size=int(size), chunk_overlap=0).split_text
    else:
        from semantic_text_splitter import TextSplitter

        split = TextSplitter(int(size)).chunks
    rows = []
    for path in sorted(Path(corpus).rglob("*.md")):
        doc_id, text, end = path.relative_to(corpus).as_posix(), path.read_text(encoding="utf-8"), 0
        for chunk in split(text):
            start = text.find(chunk, end)
            end = start + len(chunk)
            chunk_id = hashlib.sha256(f"{doc_id}:{chunk}".encode()).hexdigest()
            rows.append(
                {"chunk_id": chunk_id, "doc_id": doc_id, "start": start, "end": end, "preview": chunk[:80]}
            )
    pandas.DataFrame(rows).to_parquet(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
