"""HotpotQA: every paragraph is a document, distractors too, and every supporting sentence is needed."""

from goldspan.features.exchange.formats.cells import Shape, shaped
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, Quote, clean, only_file
from goldspan.services.tables.reader import Columns

_COLUMNS = Columns(
    {"id": [], "question": [], "answer": [], "context": [], "supporting_facts": [], "type": [], "level": []},
    required=["question", "context"],
)
# Hugging Face's copy keeps titles and sentences in parallel lists.
_PARALLEL = {"context": "sentences", "supporting_facts": "sent_id"}


class _Cells(Shape):
    context: tuple[tuple[str, list[str]], ...] = ()
    supporting_facts: tuple[tuple[str, int], ...] = ()


def read(request: ImportRequest) -> Batch:
    """Reads the original file, or Hugging Face's copy."""
    batch = Batch()
    for row in request.rows(only_file(request.path, "*.json*"), _COLUMNS):
        for name, second in _PARALLEL.items():
            lists = row.fields.get(name)
            if isinstance(lists, dict) and all(isinstance(lists.get(key), list) for key in ("title", second)):
                row.fields[name] = list(zip(lists["title"], lists[second], strict=False))
        cells = shaped(_Cells, row)
        sentences: dict[tuple[str, int], Quote] = {}
        for title, paragraph in cells.context:
            text = f"# {clean(title)}\n\n"
            name = batch.add_document(f"{title.replace('/', '_')}.md", text + "".join(paragraph) + "\n")
            for number, sentence in enumerate(map(clean, paragraph)):
                sentences[title, number] = Quote(
                    sentence.strip(), name, len(text + sentence) - len(sentence.lstrip())
                )
                text += sentence
        facts = dict.fromkeys(cells.supporting_facts)
        batch.add(
            row,
            [[sentences.get(fact) or _absent(*fact)] for fact in facts],
            data_source="public",
            query_type="multi_hop",
            difficulty=row.text("level"),
            tags=[row.text("type")] if row.text("type") else [],
        )
    return batch


def _absent(title: str, number: int) -> Quote:
    return Quote(f"{title}, sentence {number}", fault="the question's context lacks this sentence")
