"""Zones and walls, by Moses's rules, in the form that the search checks."""

from typing import NamedTuple

import numpy as np

from ..jit import inline, lean_kernel
from ..kernels.interface import NEED_BITS, Order
from ..ragged import Ragged


class _Limits(NamedTuple):
    """All count positions in the batch.

    zones: as in `Order`.
    horizons: for each word, the furthest end of a zone that starts at it or before.
    walls: [words + 1, 2]: for a wall before the word, the stretch that it divides; else zeros.
    """

    zones: np.ndarray
    horizons: np.ndarray
    walls: np.ndarray


def order_of(spans: Ragged, offsets: np.ndarray, zones: np.ndarray, walls: np.ndarray, limit: int) -> Order:
    """Zones may nest but not cross. A wall stands before its word, and binds only its innermost zone.

    `spans` and `zones` have a start and an end in each row; like `walls`, they count positions in the batch.
    """
    words = offsets[-1]
    depths = np.cumsum(np.bincount(zones[:, 0], None, words + 1) - np.bincount(zones[:, 1], None, words + 1))
    held, filled = np.zeros((words, 2 * depths.max()), np.int64), np.zeros(words, np.int64)
    stretches, horizons = np.tile([0, words], (words + 1, 1)), np.zeros(words, np.int64)
    for start, end in zones[np.lexsort((-zones[:, 1], zones[:, 0]))].tolist():
        held[start:end, filled[start] : filled[start] + 2] = stretches[start + 1 : end] = start, end
        filled[start:end] += 2
        horizons[start] = max(horizons[start], end)
    divided = np.zeros_like(stretches)
    divided[walls] = stretches[walls]
    needs = np.empty(len(spans.values), np.int64)
    _find_needs(spans.values, _Limits(held, np.maximum.accumulate(horizons), divided), limit, needs)
    own = np.maximum(held - np.repeat(offsets[:-1], np.diff(offsets))[:, None], 0).astype(np.int32)
    return Order(Ragged(needs, spans.offsets), Ragged(own, offsets))


@inline
def _bits(start: int, left: int, right: int) -> int:
    """The words from `left` to `right` that come before a span's `start`."""
    low, high = max(left - start + NEED_BITS, 0), min(right - start, 0) + NEED_BITS
    return (1 << high) - (1 << low) if low < high else 0


@lean_kernel
def _find_needs(spans: np.ndarray, limits: _Limits, limit: int, needs: np.ndarray) -> None:
    for span in range(len(spans)):
        start, end = spans[span, 0], spans[span, 1]
        # A gap may be left only if the way back to it from the zone's end is within the distortion limit.
        need = _bits(start, 0, limits.horizons[end - 1] - limit)
        for column in range(0, limits.zones.shape[1], 2):
            if end > limits.zones[start, column + 1] > 0:
                need |= _bits(start, limits.zones[start, column], start)
        for wall in range(max(end - limit, 0), end):
            if limits.walls[wall, 1] > start:
                need |= _bits(start, limits.walls[wall, 0], wall)
        needs[span] = need
