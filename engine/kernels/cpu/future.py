"""Estimates for the words that are still to be translated.

`future[start, length]` is the best estimate for a gap inside the window; the last column holds that of
all the words from `start` on.
"""

import numpy as np
from numba import uint64
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from ...jit import inline
from ..scoring import UNREACHABLE
from .intrinsics import popcount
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
        start, end, estimate = spans.starts[span], spans.ends[span], phrases[spans.phrases[span]]["estimate"]
        for left in range(max(end - rest + 1, 0), start + 1):
            future[left, end - left] = max(future[left, end - left], future[left, start - left] + estimate)
    for span in range(spans.by_end[words] - 1, spans.by_end[0] - 1, -1):
        start, end, estimate = spans.starts[span], spans.ends[span], phrases[spans.phrases[span]]["estimate"]
        future[start, rest] = max(future[start, rest], future[end, rest] + estimate)


@inline
def future_change(future: np.ndarray, first_gap: int, window: int, start: int, end: int) -> int:
    """What covering a span does to the future cost: the gap that held it becomes two smaller ones."""
    offset = (start - first_gap) & 63
    left = first_gap + 64 - leading_zeros(window & ((1 << offset) - 1))
    beyond = window >> offset
    right, rest = start + trailing_zeros(beyond), future.shape[1] - 1
    before, after = (right - left, right - end) if beyond else (rest, rest)
    row = uint64(left)
    return (
        future[row, uint64(start - left)] + future[uint64(end), uint64(after)] - future[row, uint64(before)]
    )


@inline
def future_jumps(first_gap: int, window: int, end: int) -> int:
    """The distortion still to come: to the first gap, and then over the words covered beyond it."""
    return abs(end - first_gap) + popcount(window)
