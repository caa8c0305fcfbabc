"""The msd-bidirectional-fe reordering model, with word-based orientations."""

import numpy as np

from ...jit import inline, kernel
from ...model.phrases import DISCONTINUOUS, MONOTONE, ORIENTATIONS, SWAP
from .instances import Instances, fetch_phrase
from .pairs import Groups
from .sides import Side, link_range

COLUMNS = 2 * ORIENTATIONS
_BY_VOTE = np.array([SWAP, DISCONTINUOUS, MONOTONE])


@kernel
def count_orientations(side: Side, instances: Instances, pairs: Groups, is_source: bool) -> np.ndarray:
    """int32 [pairs, 6]: backward, then forward. Links at both corners cancel out."""
    counts = np.zeros((len(pairs.counts), COLUMNS), np.int32)
    for index in range(len(instances.spans)):
        fetch_phrase(side, instances, index)
        span, pair = instances.spans[index], pairs.numbers[index]
        monotone_back, swap_on = _corners(side, span.start - 1, span)
        swap_back, monotone_on = _corners(side, span.start + instances.length, span)
        if not is_source:
            swap_back, swap_on = swap_on, swap_back
        counts[pair, _BY_VOTE[1 + monotone_back - swap_back]] += 1
        counts[pair, ORIENTATIONS + _BY_VOTE[1 + monotone_on - swap_on]] += 1
    return counts


@inline
def _corners(side: Side, neighbour: int, span: np.record) -> tuple[int, int]:
    """Whether a phrase's neighbour is linked to the token before its partner, and to the one after."""
    first, last = link_range(side, neighbour, neighbour + 1)
    before, after = 0, 0
    for link in range(first, last):
        before += side.links[link] == span.other_start - 1
        after += side.links[link] == span.other_end
    return before, after


@kernel
def reordering_scores(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """float32 natural logs. `prior` is added to each row of `counts`; its two halves have equal sums."""
    scores = np.empty(counts.shape, np.float32)
    for row in range(len(counts)):
        total = 0.0
        for column in range(ORIENTATIONS):
            total += counts[row, column] + prior[column]
        for column in range(COLUMNS):
            scores[row, column] = np.log(np.float32((counts[row, column] + prior[column]) / total))
    return scores
