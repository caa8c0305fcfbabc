"""Estimates for the words that are still to be translated.

`future[start, length]` is the best estimate for a gap inside the window; the last column holds that of
all the words from `start` on.
"""

import numpy as np
from numba import uint64
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from ...intrinsics import popcount
from ...jit import inline
from ..scoring import UNREACHABLE
from .coverage import distance
from .spans import Spans


@inline
def fill_future(future: np.ndarray, spans: Spans, phrases: np.ndarray) -> None:
    """`spans.by_end` covers one sentence."""
    words, rest = len(spans.by_end) - 1, future.shape[1] - 1
    for start in range(words + 1):
        for length in range(rest + 1):
            future[start, length] = UNREACHABLE if length else 0
    future[words, rest] = 0
    for span in range(spans.by_end[0], spans.by_end[words]):
        start, end = spans.starts[span], spans.ends[span]
        estimate = phrases[spans.phrases[span]]["estimate"] + spans.biases[span]
        for left in range(max(end - rest + 1, 0), start + 1):
            future[left, end - left] = max(future[left, end - left], future[left, start - left] + estimate)
    for span in range(spans.by_end[words] - 1, spans.by_end[0] - 1, -1):
        start, end = spans.starts[span], spans.ends[span]
        estimate = phrases[spans.phrases[span]]["estimate"] + spans.biases[span]
        future[start, rest] = max(future[start, rest], future[end, rest] + estimate)


@inline
def future_change(future: np.ndarray, first_gap: int, window: int, start: int, end: int) -> int:
    """What covering a span does to the future cost: the gap that held it becomes two smaller ones.

    In a lattice, it is near UNREACHABLE if the span lies on another path than what is covered.
    """
    offset = (start - first_gap) & 63
    left = first_gap + 64 - leading_zeros(window & ((1 << offset) - 1))
    beyond = window >> offset
    right, rest = start + trailing_zeros(beyond), future.shape[1] - 1
    before, after = (right - left, right - end) if beyond else (rest, rest)
    row = uint64(left)
    parts = future[row, uint64(start - left)] + future[uint64(end), uint64(after)]
    return parts - future[row, uint64(before)]


@inline
def future_jumps(distances: np.ndarray, first_gap: int, window: int, end: int) -> int:
    """The distortion still to come: to the first gap, and then over the words covered beyond it."""
    beyond = popcount(window)
    if distances.shape[1] and window:
        beyond = min(beyond, distance(distances, first_gap, first_gap + 64 - leading_zeros(window)) - 1)
    return distance(distances, end, first_gap) + beyond
