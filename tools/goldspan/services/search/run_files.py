"""Run files: JSONL, or TREC's six columns."""

import re
from pathlib import Path

from goldspan.core.model.errors import Finding, InputError, first_findings, raise_if_any
from goldspan.core.model.jsonl import parse_records
from goldspan.core.model.run import Reply, Run
from goldspan.services.tables.trec import parse_trec_run

_STARTS_AS_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*([\[{])")
_A_RESULT = re.compile(rb'\s*"(?:result|summary)_format"')
# A system that cuts its answer inside an emoji leaves half a surrogate pair. The group is what stays.
_ESCAPE = re.compile(rb"\\(?:(\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f][0-9a-f]{2})", re.IGNORECASE)
_OBJECT_BELOW = re.compile(rb'\n\s*\{\s*"')
_HEAD_BYTES = 1000
_FORM = 'Each line of a run is like {"id": "hotel-cap", "retrieved": ["CHUNK_ID"], "answer": "140 EUR"}.'


def parse_run(data: bytes, file: Path) -> Run:
    """Reads a run from the bytes of a JSONL or TREC file."""
    start = _STARTS_AS_JSON.match(data)
    if start and start[1] == b"[":
        raise InputError.of("run", "is a JSON list, and a run has one object on each line", _FORM, file=file)
    if start and _A_RESULT.match(data, start.end()):
        remedy = "Give it to `goldspan report` or `goldspan compare`."
        raise InputError.of("run", "is a saved result, not a run", remedy, file=file)
    # With a comment or a fence above its first object, it is still no TREC run.
    is_json = start or _OBJECT_BELOW.search(data, 0, _HEAD_BYTES)
    run = _from_jsonl(data, file) if is_json else _from_trec(data, file)
    if not run.replies:
        raise InputError.of("run", "is empty", _FORM, file=file)
    return run


def _from_trec(data: bytes, file: Path) -> Run:
    rankings, tag = parse_trec_run(data, file)
    # Copied, since there is nothing to validate in a million names.
    blank = Reply.model_construct(id="", retrieved=[])
    replies = {
        query: blank.model_copy(update={"id": query, "retrieved": rankings[query]}) for query in rankings
    }
    return Run(str(file), tag, replies, {})


def _from_jsonl(data: bytes, file: Path) -> Run:
    records, findings = parse_records(
        Reply, _ESCAPE.sub(lambda found: found[0] if found[1] else rb"\ufffd", data), file
    )
    lines: dict[str, int] = {}
    for line, reply in records:
        if (first := lines.setdefault(reply.id, line)) != line:
            cause, remedy = f"the item also appears on line {first}", "Keep one line for each item."
            findings.append(Finding("duplicate-id", cause, remedy, str(file), line, reply.id))
    raise_if_any(first_findings(findings))
    system = next((reply.system for _, reply in records if reply.system), file.stem)
    return Run(str(file), system, {reply.id: reply for _, reply in records}, lines)
