"""Placing real splitters' chunks beside the splitters' own offsets, and rebuilding documents from them.

python benchmarks/formats.py DATA/spans/chroma/corpora
"""

import sys
import time
from collections import Counter
from pathlib import Path

from langchain_text_splitters import RecursiveCharacterTextSplitter
from llama_index.core import Document
from llama_index.core.node_parser import TokenTextSplitter

from goldspan.core.chunking.external import OwnChunk, place_chunks
from goldspan.core.chunking.rebuild import rebuild


def langchain(text, **options):
    documents = RecursiveCharacterTextSplitter(add_start_index=True, **options).create_documents([text])
    return [(one.page_content, one.metadata["start_index"]) for one in documents]


def llamaindex(text):
    splitter = TokenTextSplitter(chunk_size=100, chunk_overlap=20, tokenizer=str.split)
    return [
        (node.text, node.start_char_idx) for node in splitter.get_nodes_from_documents([Document(text=text)])
    ]


def by_words(text):
    return langchain(text, chunk_size=100, chunk_overlap=20, length_function=lambda piece: len(piece.split()))


SPLITTERS = {
    "LangChain, 600 characters, overlap 120": lambda text: langchain(text, chunk_size=600, chunk_overlap=120),
    "LangChain, 100 words, overlap 20": by_words,
    "LlamaIndex, 100 words, overlap 20": llamaindex,
    "LangChain by words, titled, reflowed, no offsets": lambda text: [
        ("Source: report\n\n" + " ".join(piece.split()), None) for piece, _ in by_words(text)
    ],
}


def left_out(text, places):
    """How many characters, white space aside, lie in no chunk."""
    held = bytearray(len(text))
    for start, end in filter(None, places):
        held[start:end] = b"\1" * len(held[start:end])
    return sum(not is_held and not char.isspace() for char, is_held in zip(text, held, strict=True))


def measure(text, pieces):
    chunks = [OwnChunk("", piece, None if start == -1 else start) for piece, start in pieces]
    began = time.process_time()
    places = [place and place[:2] for place in place_chunks(text, chunks)]
    seconds = time.process_time() - began
    own = [(one.start, one.start + len(one.text)) for one in chunks if one.start is not None]
    return {
        "chunks": len(chunks),
        "with no offset": len(chunks) - len(own),
        "characters missed by their offsets": left_out(text, own),
        "unplaced": places.count(None),
        "characters missed once placed": left_out(text, places),
        "CPU ms": round(1000 * seconds),
        "characters gained in rebuilding": len("".join(rebuild(chunks).split())) - len("".join(text.split())),
    }


def main(folder):
    texts = [path.read_text("utf-8") for path in sorted(folder.glob("*.md"))]
    print(f"{len(texts)} documents, {sum(len(''.join(text.split())) for text in texts):,} characters")
    for name, split in SPLITTERS.items():
        totals = Counter()
        for text in texts:
            totals.update(measure(text, split(text)))
        print(f"{name}: {', '.join(f'{count:,} {label}' for label, count in totals.items())}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
