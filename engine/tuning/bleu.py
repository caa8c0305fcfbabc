"""BLEU with sacreBLEU's defaults. Statistics: the closest reference's length, n-gram counts, then matches."""

import math

import numpy as np

from ..jit import inline, kernel
from .matches import clipped_matches, ngram_counts
from .tokens import Batch

ORDER = 4


def statistics(batch: Batch) -> np.ndarray:
    lengths = batch.entries.lengths
    choices = np.sort(batch.reference_lengths())  # A tie goes to the shorter.
    closest = np.take_along_axis(choices, np.abs(choices - lengths[:, None]).argmin(1, keepdims=True), 1)
    return np.hstack([closest, ngram_counts(lengths, ORDER), clipped_matches(batch, ORDER)])


@inline
def _bleu(reference_length: float, counts: np.ndarray, matches: np.ndarray) -> float:
    if matches[0] == 0 or counts[ORDER - 1] == 0:
        return 0.0
    product = pseudo_match = 1.0
    for index in range(ORDER):
        if matches[index] == 0:
            pseudo_match /= 2
        product *= max(matches[index], pseudo_match) / counts[index]
    brevity_penalty = math.exp(1 - reference_length / counts[0]) if counts[0] < reference_length else 1.0
    return 100 * brevity_penalty * product ** (1 / ORDER)


@kernel
def scores(totals: np.ndarray) -> np.ndarray:
    result = np.empty(len(totals))
    for index in range(len(totals)):
        result[index] = _bleu(totals[index, 0], totals[index, 1 : 1 + ORDER], totals[index, 1 + ORDER :])
    return result
