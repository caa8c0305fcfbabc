"""WER, CER, PER and what TER shares with them. Statistics: errors and reference length."""

from collections.abc import Callable

import numpy as np

from ..jit import inline, kernel
from .matches import clipped_matches
from .tokens import Batch, span


def statistics(batch: Batch, count_errors: Callable[[Batch], np.ndarray]) -> np.ndarray:
    """The fewest errors against any one reference, and the mean length of the references.

    Both are multiplied by the number of references, which keeps them whole.
    """
    errors = np.min([count_errors(single) for single in batch.each_reference()], axis=0)
    return np.column_stack([errors * batch.reference_count, batch.reference_lengths().sum(1)])


def scores(totals: np.ndarray) -> np.ndarray:
    errors, length = totals.T
    return 100 * np.where(length > 0, errors / np.maximum(length, 1), errors > 0)


def exact_matches(batch: Batch) -> np.ndarray:
    """The statistics of accuracy: whether the entry equals a reference, and 1."""
    equal = np.any([_equal(single) for single in batch.each_reference()], axis=0)
    return np.column_stack([equal, np.ones_like(equal)])


def _equal(batch: Batch) -> np.ndarray:
    equal = batch.entries.lengths == batch.reference_lengths()[:, 0]
    rows, owners = np.flatnonzero(equal), np.repeat(np.arange(batch.references.rows), np.diff(batch.offsets))
    entries, references = batch.entries.take(rows), batch.references.take(owners[rows])
    equal[np.repeat(rows, entries.lengths)[entries.values != references.values]] = False
    return equal


def unordered_errors(batch: Batch) -> np.ndarray:
    """The edits that each entry needs if word order is free."""
    longer = np.maximum(batch.entries.lengths, batch.reference_lengths()[:, 0])
    return longer - clipped_matches(batch, 1)[:, 0]


@inline
def edit_distance(words: np.ndarray, reference: np.ndarray, places: np.ndarray, carries: np.ndarray) -> int:
    """Levenshtein distance, 64 reference words at a time (Myers 1999).

    A column of the usual table is kept as the bits at which it rises and falls. `places` is a zero for each
    word of the vocabulary, and is left so; `carries` has room for `words`. Both are int64.
    """
    for index in range(len(words)):
        carries[index] = 1
    for start in range(0, len(reference), 64):
        stripe = reference[start : start + 64]
        for index in range(len(stripe)):
            places[stripe[index]] |= 1 << index
        rises, falls, last = -1, 0, len(stripe) - 1
        for index in range(len(words)):
            rise_in, fall_in = carries[index] > 0, carries[index] < 0
            equal = places[words[index]] | fall_in
            level = _wrapping_sum(equal & rises, rises) ^ rises | equal | falls
            rises_across, falls_across = falls | ~(level | rises), rises & level
            carries[index] = (rises_across >> last & 1) - (falls_across >> last & 1)
            rises_across, falls_across = rises_across << 1 | rise_in, falls_across << 1 | fall_in
            rises, falls = falls_across | ~(level | rises_across), rises_across & level
        for index in range(len(stripe)):
            places[stripe[index]] = 0
    distance = len(reference)
    for index in range(len(words)):
        distance += carries[index]
    return distance


@inline
def _wrapping_sum(left: int, right: int) -> np.int64:
    # The compiler may assume that a signed sum never overflows.
    return np.int64(np.uint64(left) + np.uint64(right))


@kernel
def word_errors(batch: Batch) -> np.ndarray:
    """The insertions, deletions and substitutions that each entry needs."""
    errors = np.empty(batch.offsets[-1], np.int64)
    places = np.zeros(batch.vocabulary_size, np.int64)
    carries = np.empty(len(batch.entries.values), np.int64)
    for sentence in range(len(batch.offsets) - 1):
        reference = batch.references.values[span(batch.references, sentence)]
        for entry in range(batch.offsets[sentence], batch.offsets[sentence + 1]):
            errors[entry] = edit_distance(
                batch.entries.values[span(batch.entries, entry)], reference, places, carries
            )
    return errors
