"""chrF with sacreBLEU's defaults. Statistics: n-gram counts of translation and reference, then matches."""

import numpy as np

from ..jit import inline, kernel
from .matches import clipped_matches, ngram_counts
from .tokens import Batch

ORDER = 6
BETA = 2


def statistics(batch: Batch) -> np.ndarray:
    """Each entry is measured against the reference that gives it the best score."""
    choices = np.stack([_against_one(single) for single in batch.each_reference()])
    best = np.argmax([scores(choice) for choice in choices], axis=0)
    return choices[best, np.arange(len(best))]


def _against_one(batch: Batch) -> np.ndarray:
    wanted = ngram_counts(batch.reference_lengths()[:, 0], ORDER)
    given = ngram_counts(batch.entries.lengths, ORDER) * (wanted > 0)
    return np.hstack([given, wanted, clipped_matches(batch, ORDER)])


@inline
def _chrf(given: np.ndarray, wanted: np.ndarray, matches: np.ndarray) -> float:
    if matches[0] == 0:
        return 0.0
    precision, recall, orders = 0.0, 0.0, 0
    for index in range(ORDER):
        if given[index] > 0 and wanted[index] > 0:
            precision += matches[index] / given[index]
            recall += matches[index] / wanted[index]
            orders += 1
    precision, recall = precision / orders, recall / orders
    return 100 * ((1 + BETA**2) * precision * recall / (BETA**2 * precision + recall))


@kernel
def scores(totals: np.ndarray) -> np.ndarray:
    result = np.empty(len(totals))
    for index in range(len(totals)):
        counts = totals[index]
        result[index] = _chrf(counts[:ORDER], counts[ORDER : 2 * ORDER], counts[2 * ORDER :])
    return result
