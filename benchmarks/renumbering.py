"""How many sentences go to review when every numbered heading gets the next number.

python benchmarks/renumbering.py FOLDER_OF_MARKDOWN...
"""

import random
import re
import sys
from pathlib import Path

from drift import Folder, standing_sentences

from goldspan.core.anchoring.memory import MemoryCorpus
from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.anchoring.verdicts import anchor_spans
from goldspan.core.documents.numerals import numeral
from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model.evidence import Span
from goldspan.core.text.numerals import number_value

SENTENCES = 400
HEADING_NUMBER = re.compile(
    r"(?m)^(#+ \**(?:Section |第)?)(\d+|[A-Y](?=\.)|[零一二三四五六七八九十百千]+(?=条))"
)


def next_number(found: re.Match[str]) -> str:
    number = found[2]
    if number.isascii():
        return found[1] + (str(int(number) + 1) if number.isdecimal() else chr(ord(number) + 1))
    return found[1] + numeral(int(number_value(number)) + 1, "一")


def main(folders: list[Path]) -> None:
    for folder in folders:
        old = Folder(folder)
        texts = {name: HEADING_NUMBER.sub(next_number, text) for name, text in old.texts()}
        new = MemoryCorpus({name: read_document(DocumentFile(name, texts[name].encode())) for name in texts})
        spans = [one for one in standing_sentences(old, old) if texts[one.doc_id] != old.text(one.doc_id)]
        sample = random.Random(1).sample([one for one in spans if one.quote[0] != "#"], SENTENCES)
        anchors = anchor_spans([one for one in pin_spans(sample, old) if isinstance(one, Span)], new)
        print(f"{folder}: {sum(not one.holds for one in anchors)} of {len(anchors)} sent to review")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
