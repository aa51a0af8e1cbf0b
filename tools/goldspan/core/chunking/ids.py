"""Chunk ids: reproducible, and unique across the corpus."""

import re
import uuid
from collections import Counter
from collections.abc import Sequence
from itertools import repeat

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest, xxh3_128_digest

from goldspan.core.text.numerals import number_value
from goldspan.core.text.outline import CHINESE_NUMERAL

# Version 8 (a hash of our own choosing) and the standard variant, as (byte, bits kept, bits set).
UUID_BITS = ((6, 0x0F, 0x80), (8, 0x3F, 0x80))


def id_stems(doc_ids: Sequence[str]) -> dict[str, str]:
    """Maps each doc_id to the start of its readable chunk ids: itself, less its extension if still unique."""
    stems = {doc_id: doc_id.rpartition(".")[0] for doc_id in doc_ids}
    uses = Counter([*stems.values(), *doc_ids])
    return {doc_id: stem if uses[stem] == 1 else doc_id for doc_id, stem in stems.items()}


def content_ids(doc_id: str, pieces: Sequence[str]) -> list[str]:
    """Makes an id for each chunk from its text and its document's name."""
    seed = xxh3_64_intdigest(doc_id.encode())
    digests = map(xxh3_64_hexdigest, map(str.encode, pieces), repeat(seed))
    # The letter keeps spreadsheets from reading an id such as 12e45 as a number.
    return _numbered(list(map("c".__add__, digests)))


def position_ids(stem: str, count: int) -> list[str]:
    """Makes ids that count a document's chunks, such as `travel_chunk_0003`."""
    return [f"{stem}_chunk_{number:04}" for number in range(count)]


def clause_ids(stem: str, clauses: Sequence[str]) -> list[str]:
    """Makes ids from the chunks' clause numbers or headings, such as `terms_clause_3_2`."""
    return _numbered([f"{stem}_clause_{_clause_slug(clause)}" for clause in clauses])


def chunk_uuid(chunk_id: str) -> str:
    """Derives a UUID from a chunk's id, for stores that accept no other kind of key."""
    digest = bytearray(xxh3_128_digest(chunk_id.encode()))
    for byte, kept, added in UUID_BITS:
        digest[byte] = digest[byte] & kept | added
    return str(uuid.UUID(bytes=bytes(digest)))


def _clause_slug(clause: str) -> str:
    if article := re.fullmatch(rf"第({CHINESE_NUMERAL})条(?:之([一二三四五六七八九十]))?", clause):
        return "_".join(str(number_value(part)) for part in article.groups() if part)
    if re.fullmatch(r"[\d.]+", clause):
        return clause.replace(".", "_")
    return "-".join(re.findall(r"[^\W_]+", clause.rpartition(" > ")[2].lower()))[:40] or "preamble"


def _numbered(ids: list[str]) -> list[str]:
    """Tells repeats apart: the second gets `_part_2`."""
    if len(set(ids)) == len(ids):
        return ids
    seen: Counter[str] = Counter()
    for position, name in enumerate(ids):
        seen[name] += 1
        if seen[name] > 1:
            ids[position] = f"{name}_part_{seen[name]}"
    return ids
