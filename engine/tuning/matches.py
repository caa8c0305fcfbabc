"""Clipped n-gram matches between translations and their references."""

import numpy as np

from ..jit import inline, lean_kernel
from .tokens import Batch, span

FREE = ROOT = -1

# An open-addressed trie of one sentence's reference n-grams. An n-gram is known by its slot.
NGRAM = np.dtype(
    [
        ("key", "i8"),  # its prefix's slot and its last unit
        ("position", "i4"),  # where it starts in the references' values
        ("allowed", "i4"),  # its highest count in one reference
        ("reader", "i4"),  # the last line in which it was met
        ("count", "i4"),  # how often it was met there
    ]
)


def clipped_matches(batch: Batch, order: int, worth: np.ndarray | None = None) -> np.ndarray:
    """[entries, order]: how many n-grams match, each at most as often as one reference has it.

    A match counts as `worth[position, n - 1]`, by its position in the references' values, or else as 1.
    """
    if worth is None:
        worth = np.ones((len(batch.references.values), order))
    longest = np.diff(batch.references.offsets[:: batch.reference_count]).max()
    matches = np.zeros((batch.entries.rows, order))
    _match(batch, worth, np.empty(8 * order * longest + 1, NGRAM), matches)
    return matches


def ngram_counts(lengths: np.ndarray, order: int) -> np.ndarray:
    """[lines, order]: how many n-grams lines of these lengths have."""
    return np.maximum(lengths[:, None] - np.arange(order), 0)


@inline
def _key(prefix: int, unit: int) -> int:
    return (prefix + 1) << 32 | unit


@inline
def _slot(trie: np.ndarray, key: int) -> int:
    slot = (key + (key >> 19)) * 0x2545F4914F6CDD1D >> 32 & len(trie) - 1
    while (trie[slot]["key"] != key) & (trie[slot]["key"] != FREE):
        slot = slot + 1 & len(trie) - 1
    return slot


@inline
def _meet(ngram: np.void, reader: int) -> int:
    """Count one more occurrence in line `reader`, and return the count."""
    ngram["count"] = ngram["count"] * (ngram["reader"] == reader) + 1
    ngram["reader"] = reader
    return ngram["count"]


@inline
def _clear(space: np.ndarray, ngrams: int) -> int:
    """Free enough slots for this many n-grams, and return how many."""
    size = 1
    while size < 4 * ngrams:
        size *= 2
    for slot in range(size):
        space[slot]["key"] = FREE
    return size


@inline
def _insert(trie: np.ndarray, units: np.ndarray, start: int, end: int, order: int) -> None:
    """Add the n-grams of the reference `units[start:end]`."""
    reader = -1 - start  # Entries read under their own numbers, which are not negative.
    for position in range(start, end):
        slot = ROOT
        for index in range(position, min(position + order, end)):
            key = _key(slot, units[index])
            slot = _slot(trie, key)
            ngram = trie[slot]
            if ngram["key"] == FREE:
                ngram["key"], ngram["position"], ngram["allowed"], ngram["reader"] = key, position, 0, 0
            ngram["allowed"] = max(ngram["allowed"], _meet(ngram, reader))


@inline
def _count(trie: np.ndarray, units: np.ndarray, reader: int, worth: np.ndarray, matches: np.ndarray) -> None:
    for position in range(len(units)):
        slot = ROOT
        for extra in range(min(len(matches), len(units) - position)):
            slot = _slot(trie, _key(slot, units[position + extra]))
            ngram = trie[slot]
            if ngram["key"] == FREE:
                break
            matches[extra] += worth[ngram["position"], extra] * (_meet(ngram, reader) <= ngram["allowed"])


@lean_kernel
def _match(batch: Batch, worth: np.ndarray, space: np.ndarray, matches: np.ndarray) -> None:
    order = matches.shape[1]
    units, starts = batch.references
    for sentence in range(len(batch.offsets) - 1):
        first, last = sentence * batch.reference_count, (sentence + 1) * batch.reference_count
        trie = space[: _clear(space, order * (starts[last] - starts[first]))]
        for reference in range(first, last):
            _insert(trie, units, starts[reference], starts[reference + 1], order)
        for entry in range(batch.offsets[sentence], batch.offsets[sentence + 1]):
            _count(trie, batch.entries.values[span(batch.entries, entry)], entry, worth, matches[entry])
