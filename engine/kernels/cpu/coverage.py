"""Which source words are translated, and what it costs to go on with others.

Coverage is the first gap and a window: bit `i` says that word `first_gap + i` is covered.
"""

import numpy as np
from numba import int64
from numba.cpython.unsafe.numbers import trailing_zeros

from ...jit import inline
from ...model.phrases import DISCONTINUOUS, MONOTONE, SWAP

NO_START = -1
"""Stands for the last phrase's start when there is none, or when no swap can follow."""


@inline
def low_bits(count: int) -> int:
    return (1 << min(count, 63)) - 1


@inline
def cover(first_gap: int, window: int, start: int, end: int) -> tuple[int, int]:
    """The coverage after a span. One that starts at the first gap may be longer than the window."""
    skipped = end - start if start == first_gap else 0
    window = window >> min(skipped, 63) if skipped else window | low_bits(end - start) << start - first_gap
    closed = trailing_zeros(~window)
    return first_gap + skipped + closed, window >> closed


@inline
def covers(first_gap: int, window: int, start: int, end: int) -> bool:
    """Whether all these words are covered. They start before the window's end."""
    return end <= first_gap or (
        start > first_gap and trailing_zeros(~(window >> start - first_gap)) >= end - start
    )


@inline
def orientation_of(last_start: int, last_end: int, start: int, end: int) -> int:
    return MONOTONE if start == last_end else SWAP if end == last_start else DISCONTINUOUS


@inline
def distance(distances: np.ndarray, one: int, other: int) -> int:
    """In words; or in a lattice, which has `distances`, in arcs."""
    apart = abs(one - other)
    return int64(distances[min(one, other), apart]) if distances.shape[1] and apart else apart


@inline
def distortion_of(
    distances: np.ndarray, first_gap: int, last_end: int, start: int, end: int, early: bool
) -> int:
    """The jump; or Moses's early cost, which charges the way back as soon as a gap is left."""
    if not early:
        return distance(distances, start, last_end)
    if start == first_gap:
        return 0
    return 2 * distance(distances, end, start if end < last_end else max(first_gap, last_end))
