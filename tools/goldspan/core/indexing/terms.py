"""The terms of many texts at once, as numbers. They are those that `normalize.terms` finds in each."""

import re
import string
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from goldspan.core.indexing.arrays import Numbers, distinct_strings, ranges, ranked
from goldspan.core.text.normalize import HAN, UNSPACED, fold_typography

# The key of a term without spaces is its one or two code points. Any other term's is a hash, above them all.
_CHARACTER_BITS = 18
_HASHED = 1 << 63
_LEFT_OUT, _NEXT_TOKEN = 0, 1
_UNSPACED_TERM = re.compile(f"[{UNSPACED}]{{1,2}}")
_SPACED_TERM = re.compile(rf"[^\W_{UNSPACED}]+|\n")
_GAPS = bytes(code for code in range(128) if not chr(code).isalnum())
_IS_IN_TOKEN = bytes(code not in _GAPS for code in range(256))
_LOWER_CASE = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_MOST_REMEMBERED = 200_000


def word_key(word: str) -> int:
    """Returns the number under which a word is indexed."""
    if not word.isascii() and _UNSPACED_TERM.fullmatch(word):
        return ord(word) if len(word) == 1 else ord(word[0]) << _CHARACTER_BITS | ord(word[1])
    return xxh3_64_intdigest(word.encode()) | _HASHED


def word_keys(words: Iterable[str]) -> Numbers:
    """Returns the numbers under which words are indexed."""
    return np.fromiter(map(word_key, words), np.uint64)


def han_characters(keys: Numbers) -> Numbers:
    """For each key, the keys of the two Han characters of its term, with 0 for each that it lacks."""
    first, second = np.divmod(np.where(keys < _HASHED, keys, 0), np.uint64(1 << _CHARACTER_BITS))
    both = np.stack([first, second], axis=1)
    return np.where(_is_among(both, HAN), both, 0)


class Occurrences(NamedTuple):
    """Each time that a word stands in one of some texts, in the order of the texts."""

    keys: Numbers
    """The distinct words' keys, sorted."""
    words: Numbers
    """Positions in `keys`."""
    rows: Numbers
    """Beside each of `words`, the number of its text."""


class TermReader(dict[str, int]):
    """Finds the terms of texts. It remembers the key of each term that it has seen."""

    def __init__(self, form: Callable[[str], str | None]) -> None:
        """`form` gives a term as it is indexed, or None to leave it out. Han terms stay as they are."""
        self._form = form

    def __missing__(self, term: str) -> int:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        word = self._form(term)
        key = self[term] = _NEXT_TOKEN if term == "\n" else word_key(word) if word else _LEFT_OUT
        return key

    def read(self, texts: Sequence[str]) -> Occurrences:
        """Cuts the texts at ASCII spaces and signs, and works out the terms once for each distinct token."""
        encoded = [text.encode(errors="replace") for text in texts]
        joined = b" ".join([b"", *encoded, b""])
        inside = np.frombuffer(joined.translate(_IS_IN_TOKEN), bool)
        edges = np.flatnonzero(inside[1:] != inside[:-1])
        starts = edges[::2].copy()
        distinct, tokens = distinct_strings(joined.translate(_LOWER_CASE, _GAPS), edges[1::2] - starts)
        ends = (np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1).cumsum()
        rows = np.arange(len(texts), dtype=np.int32).repeat(np.diff(starts.searchsorted(ends), prepend=0))

        owners, found = self._terms_of(distinct)
        keys, words = ranked(found)
        sizes = np.bincount(owners, minlength=len(distinct))
        counts = sizes.take(tokens)
        at = ranges((sizes.cumsum() - sizes).take(tokens), counts)
        return Occurrences(keys, words.take(at), rows.repeat(counts))

    def _terms_of(self, tokens: list[str]) -> tuple[Numbers, Numbers]:
        """For each term of each token, in order: the token's position and the term's key."""
        plain = np.fromiter(map(str.isascii, tokens), bool, len(tokens))
        others = np.flatnonzero(~plain)
        folded = fold_typography("\n".join(compress(tokens, (~plain).tolist()))).casefold()
        spaced = self._keys(_SPACED_TERM.findall(folded))
        lines, unspaced = _unspaced_terms(folded)
        owners = np.concatenate(
            [np.flatnonzero(plain), others[(spaced == _NEXT_TOKEN).cumsum()], others[lines]]
        )
        keys = np.concatenate([self._keys(compress(tokens, plain.tolist())), spaced, unspaced])
        order = owners.argsort(kind="stable")
        order = order[keys[order] > _NEXT_TOKEN]
        return owners[order], keys[order]

    def _keys(self, terms: Iterable[str]) -> Numbers:
        return np.fromiter(map(self.__getitem__, terms), np.uint64)


def _unspaced_terms(text: str) -> tuple[Numbers, Numbers]:
    """The line and the key of each pair of Han characters, and of each such character that stands alone."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le"), "<u4")
    unspaced = _is_among(codes, UNSPACED)
    at = np.flatnonzero(unspaced[1:-1] & (unspaced[2:] | ~unspaced[:-2])) + 1
    first = codes[at].astype(np.uint64)
    keys = np.where(unspaced[at + 1], first << np.uint64(_CHARACTER_BITS) | codes[at + 1], first)
    return (codes == ord("\n")).cumsum(dtype=np.int32)[at], keys


def _is_among(codes: Numbers, characters: str) -> Numbers:
    """`characters` are ranges, as a regular expression spells them."""
    found = np.zeros(codes.shape, bool)
    for low, high in zip(characters[::3], characters[2::3], strict=True):
        found |= (codes >= ord(low)) & (codes <= ord(high))
    return found
