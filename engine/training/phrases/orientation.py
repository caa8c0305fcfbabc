"""The msd-bidirectional-fe reordering model, with word-based orientations."""

import math

import numpy as np

from ...jit import inline, kernel
from ...model.phrases import DISCONTINUOUS, MONOTONE, ORIENTATIONS, SWAP
from .instances import Instances
from .pairs import Groups
from .sides import Side, link_range
from .smoothing import Smoothing

COLUMNS = 2 * ORIENTATIONS


@kernel
def count_orientations(target: Side, instances: Instances, pairs: Groups) -> np.ndarray:
    """int32 [pairs, 6]: backward, then forward. The instances are those of source phrases."""
    counts = np.zeros((len(pairs.counts), COLUMNS), np.int32)
    for index in range(len(instances.spans)):
        span, pair = instances.spans[index], pairs.numbers[index]
        before, after = span.start - 1, span.start + instances.length
        counts[pair, _orientation(target, span.other_start - 1, before, after)] += 1
        counts[pair, ORIENTATIONS + _orientation(target, span.other_end, after, before)] += 1
    return counts


@inline
def _orientation(target: Side, neighbour: int, in_order: int, swapped: int) -> int:
    """By which of two source positions the target phrase's neighbour is linked to."""
    first, last = link_range(target, neighbour, neighbour + 1)
    vote = 0
    for link in range(first, last):
        vote += int(target.links[link] == in_order) - int(target.links[link] == swapped)
    return MONOTONE if vote > 0 else SWAP if vote < 0 else DISCONTINUOUS


@kernel
def reordering_scores(
    counts: np.ndarray, instances: Instances, pairs: Groups, kept: np.ndarray, smoothing: Smoothing
) -> np.ndarray:
    """float32 [kept, 6], natural logs."""
    scores = np.empty((len(kept), COLUMNS), np.float32)
    for row in range(len(kept)):
        for column in range(COLUMNS):
            scores[row, column] = math.log(
                (counts[kept[row], column] + 0.5) / (pairs.counts[kept[row]] + 1.5)
            )
    return scores
