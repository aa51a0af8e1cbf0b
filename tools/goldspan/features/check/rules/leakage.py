"""What ties the holdout to dev, or to what a system may have been tuned on.

`fresh` holds the ids that a change adds or edits; a leak is reported at those where it can be.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from goldspan.core.model.entry import Entry
from goldspan.core.splitting.groups import cited_documents, lineages, truly_distinct
from goldspan.core.splitting.similar import QuestionIndex, Vocabulary
from goldspan.core.text.messages import first_few
from goldspan.core.text.sentences import sentences
from goldspan.features.check.rules.problem import Problem

_ONE_SIDE = "Put them in one split or retire one; leave new items in the inbox for `goldspan split` to place."
_DISTINCT = (
    "Retire or reword one. If they differ in wording and in meaning, "
    "list the other's id in the dev item's `distinct_from`."
)


def placed(entries: Iterable[Entry]) -> list[Entry]:
    """The entries in dev or the holdout that are not retired."""
    return [entry for entry in entries if entry.split != "inbox" and entry.item.status != "retired"]


def declared_leaks(
    entries: Collection[Entry], fresh: Collection[str], *, documents: bool
) -> Iterator[Problem]:
    """Finds lineages, groups and, on request, cited documents that have items on both sides."""
    family = lineages(entry.item for entry in entries)
    sets: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in placed(entries):
        sets["leak-lineage", family.root(entry.item.id)].append(entry)
        if entry.item.group:
            sets["leak-group", entry.item.group].append(entry)
        for doc_id in cited_documents(entry.item) if documents else ():
            sets["leak-document", doc_id].append(entry)
    bridges: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in (entry for entry in entries if len(entry.item.derived_from) > 1):
        bridges["leak-lineage", family.root(entry.item.id)].append(entry)
    for (code, name), members in sets.items():
        if len(members) > 1:
            yield from _straddling(code, name, members, fresh, bridges[code, name])


def _straddling(
    code: str, name: str, members: list[Entry], fresh: Collection[str], bridges: list[Entry]
) -> Iterator[Problem]:
    """`bridges` are the items that derive from several, and so may be all that joins the sides."""
    sides = {side: [entry for entry in members if entry.split == side] for side in ("dev", "holdout")}
    if not all(sides.values()):
        return
    ids = {side: first_few([f"`{entry.item.id}`" for entry in entries]) for side, entries in sides.items()}
    tie = {"leak-group": f"the group `{name}`", "leak-document": f"the document {name}"}.get(
        code, "a lineage"
    )
    through = first_few([f"`{entry.item.id}` ({entry.split})" for entry in bridges]) if bridges else ""
    remedy = (
        f"See `derived_from` of {through}: it must not name items of both splits." if through else _ONE_SIDE
    )
    for entry in [entry for entry in members if entry.item.id in fresh] or min(sides.values(), key=len):
        other = "dev" if entry.split == "holdout" else "holdout"
        cause = f"shares {tie} with {ids[other]} in {other}" + (f", through {through}" if through else "")
        yield Problem(entry.finding(code, cause, remedy), (entry.split, tie))


def question_leaks(
    entries: Mapping[str, Entry], fresh: Collection[str], *, all_pairs: bool
) -> Iterator[Problem]:
    """Finds near-equal questions on both sides. Without `all_pairs`, one of the two must be fresh."""
    both = placed(entries.values())
    sides = {side: [entry for entry in both if entry.split == side] for side in ("dev", "holdout")}
    asking = {
        "holdout": [entry for entry in sides["dev"] if all_pairs or entry.item.id in fresh],
        "dev": [entry for entry in sides["holdout"] if entry.item.id in fresh],
    }
    if not (all(sides.values()) and any(asking.values())):
        return
    # The inbox counts too, so that words weigh the same before and after `split`.
    vocabulary = Vocabulary(e.item.question for e in entries.values() if e.item.status != "retired")
    pairs: dict[frozenset[str], tuple[Entry, Entry]] = {}
    for side in (side for side in asking if asking[side]):
        index = QuestionIndex(((entry.item.id, entry.item.question) for entry in sides[side]), vocabulary)
        for entry in asking[side]:
            for other in map(entries.__getitem__, index.near_equal(entry.item.question)):
                pair = frozenset((entry.item.id, other.item.id))
                if not truly_distinct(entry.item, other.item) and (
                    pair not in pairs or not all(key in fresh for key in pair)
                ):
                    pairs[pair] = entry, other
    for entry, other in pairs.values():
        cause = f"asks the same, or nearly, as `{other.item.id}` at {other.file}:{other.line}"
        yield Problem(entry.finding("leak-question", cause, _DISTINCT), other.item.id)


def seen_in_training(
    entries: Sequence[Entry], texts: Iterable[tuple[str, int, str]]
) -> dict[str, tuple[str, int]]:
    """From item id to the first file and line, of `texts`, that has its question."""
    index = QuestionIndex((entry.item.id, entry.item.question) for entry in entries)
    found: dict[str, tuple[str, int]] = {}
    for file, line, text in texts if entries else ():
        for piece in _pieces(text):
            for key in index.near_equal(piece):
                found.setdefault(key, (file, line))
    return found


def _pieces(text: str) -> set[str]:
    """A prompt may hold the question as a line or a sentence, perhaps after a label such as `User:`."""
    lines = text.splitlines()
    pieces = {*lines, *(sentence for line in lines for sentence in sentences(line))}
    return {text, *pieces, *(piece.replace("：", ":").partition(":")[2] for piece in pieces)} - {""}


def training_leak(entry: Entry, file: str, line: int) -> Problem:
    """The problem of a question that stands in a training file."""
    remedy = "Take it out of that file, or move the item to dev."
    return Problem(entry.finding("leak-training", f"its question appears at {file}:{line}", remedy), file)


def predates(entry: Entry, cutoff: str | None) -> bool:
    """Whether the item was created before the cut-off day."""
    created = entry.item.created_at
    return bool(cutoff and created and created[:10] < cutoff[:10])


def date_leak(entry: Entry, cutoff: str | None) -> Problem:
    """The problem of a holdout item that is older than the cut-off."""
    cause = f"is dated {entry.item.created_at}, before the cut-off of {cutoff}"
    return Problem(entry.finding("leak-date", cause, "Move it to dev: a model may have been trained on it."))
