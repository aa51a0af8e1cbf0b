"""The replaced names and values that an item still has after a person's decision."""

from collections.abc import Iterator

from goldspan.core.model.claims import missing_quantities
from goldspan.core.model.item import Item
from goldspan.core.model.verdict import ChangedPart
from goldspan.core.new_text.prose import topic_words
from goldspan.core.text.keywords import keywords
from goldspan.core.text.normalize import HAN_CHARACTER
from goldspan.features.review.rules.carry_over import Replacement, paired_values
from goldspan.features.review.rules.task import Task
from goldspan.features.review.rules.word_edits import WordEdit, word_edits

# A longer edit is a rewording, with which a right answer may well share words.
_MOST_KEYWORDS = 6


def outdated_notes(task: Task, new: Item, cited: str) -> Iterator[str]:
    """Names what the documents replaced and the item kept. `cited` is the text of its evidence now."""
    parts, was_cited = list(_parts(task)), "\n".join(span.quote for span in task.item.spans())
    # A question's own numbers are the asker's, and not the document's. So only its words are checked.
    yield from _word_notes("the question", new.question, parts, cited)
    claims = [
        ("the answer", new.ground_truth_answer or ""),
        *(("a key point", str(one)) for one in new.key_points),
    ]
    for subject, text in claims:
        if gone := set(missing_quantities(cited, text)) - set(missing_quantities(was_cited, text)):
            yield from (
                f"{subject} still says {one}, and its evidence no longer does" for one in sorted(gone)
            )
        else:
            kept = (one for part in parts for one in _kept_values(text, part, cited))
            yield from (f"{subject} still says {one.old}, which became {one.new}" for one in kept)
        yield from _word_notes(subject, text, parts, cited)


def _word_notes(subject: str, text: str, parts: list[ChangedPart], cited: str) -> Iterator[str]:
    for old, now in (one for part in parts for one in _kept_words(text, part, cited)):
        yield f'"{old}" became "{now}" in the document, and {subject} still has the old words'


def _parts(task: Task) -> Iterator[ChangedPart]:
    for anchor in task.changes:
        yield from anchor.parts
        if anchor.place and anchor.change and not anchor.parts:
            yield ChangedPart("words", *anchor.change.unmarked)
    yield from (ChangedPart("words", *one.change.unmarked) for one in task.judged.new_text if one.change)


def _kept_values(text: str, part: ChangedPart, cited: str) -> Iterator[Replacement]:
    """The values that changed beside the quote, or in one of two places where the quote gives them."""
    for old, new in paired_values(part.old, part.new):
        if not (new and _gives(text, old.text)) or _gives(text, new.text):
            continue
        # Where only the context changed, the item may take the same number from its own quote.
        if _gives(cited, new.text) if part.name == "words" else not _gives(cited, old.text):
            yield Replacement(old.text, new.text)


def _gives(text: str, value: str) -> bool:
    return bool(missing_quantities("", value)) and not missing_quantities(text, value)


def _kept_words(text: str, part: ChangedPart, cited: str) -> Iterator[Replacement]:
    own = keywords(text) - topic_words(f"{cited}\n{part.new}")
    for old, new in map(_whole_words, word_edits(part)):
        is_short = all(0 < len(keywords(words)) <= _MOST_KEYWORDS for words in (old, new))
        if is_short and own & keywords(old) and not keywords(new) <= keywords(text):
            yield Replacement(old, new)


def _whole_words(edit: WordEdit) -> tuple[str, str]:
    """The edit's words. One Han character is only a part of a word, so it comes with its neighbours."""
    return edit.around(-min(edit.at, 1), 1) if any(map(HAN_CHARACTER.fullmatch, edit.words)) else edit.words
