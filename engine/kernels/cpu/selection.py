"""The best k of some int32 scores. Ties go to the earlier ones."""

import numpy as np
from numba import int64, uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from ...intrinsics import LANES, lanes_at_least, popcount
from ...jit import inline
from ..scoring import LIMIT
from .coverage import low_bits

LOWEST = -2 * LIMIT
"""No score is below this."""


@inline
def clamp(score: int) -> int:
    return min(max(score, -LIMIT), LIMIT)


@inline
def passing(scores: np.ndarray, start: int, end: int, floor: int) -> int:
    """A bit for each of the next LANES scores that is before `end` and reaches `floor`."""
    return lanes_at_least(scores, start, floor) & low_bits(end - start)


@inline
def list_lanes(lanes: int, first: int, listed: np.ndarray, count: int) -> int:
    """Append `first` plus the number of each set bit to `listed[:count]`, and return the new count."""
    while lanes:
        listed[uint64(count)] = first + trailing_zeros(lanes)
        lanes, count = lanes & lanes - 1, count + 1
    return count


@inline
def _count(scores: np.ndarray, size: int, floor: int) -> int:
    count = 0
    for start in range(0, size - LANES, LANES):
        count += popcount(lanes_at_least(scores, start, floor))
    return count + popcount(passing(scores, (size - 1) & -LANES, size, floor))


@inline
def cutoff(scores: np.ndarray, size: int, k: int) -> tuple[int, int]:
    """The best `k` of `scores[:size]` are those above a threshold, and the first few that equal it.

    Returns the threshold and that number. Bisection with vector compares beats a heap and a histogram.
    """
    if size <= k:
        return LOWEST - 1, 0
    least, most = scores[0], scores[0]
    for index in range(size):
        least, most = min(least, scores[index]), max(most, scores[index])
    low, high, above = int64(least), int64(most), 0
    while low < high and above < k:
        middle = (low + high + 1) >> 1
        count = _count(scores, size, middle)
        low, high, above = (middle, high, above) if count > k else (low, middle - 1, count)
    return high, k - above


@inline
def best_of(scores: np.ndarray, size: int, k: int, chosen: np.ndarray) -> int:
    """List the positions of the best `k` in `chosen`, ascending, and count them."""
    threshold, ties = cutoff(scores, size, k)
    count = 0
    for start in range(0, size, LANES):
        lanes = passing(scores, start, size, threshold + 1)
        tied = passing(scores, start, size, threshold) ^ lanes if ties else 0
        while tied and ties:
            lanes, tied, ties = lanes | tied & -tied, tied & tied - 1, ties - 1
        count = list_lanes(lanes, start, chosen, count)
    return count
