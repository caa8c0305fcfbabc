"""Choosing among int32 scores. Ties go to the earlier ones."""

from typing import NamedTuple

import triton
import triton.language as tl
from torch import Tensor

from .constants import ABSENT, LIMIT, NONE


class Choice(NamedTuple):
    """Named scores in each room, and the best of them.

    scores, names: int32 [rooms, width]. Some scores may be ABSENT.
    chosen_scores, chosen_names: int32 [rooms, wanted], in the same order.
    """

    scores: Tensor
    names: Tensor
    chosen_scores: Tensor
    chosen_names: Tensor


@triton.jit
def clamp(score: tl.tensor) -> tl.tensor:
    return tl.minimum(tl.maximum(score, -LIMIT), LIMIT).to(tl.int32)


@triton.jit
def any_lane(lanes: tl.tensor) -> tl.tensor:
    return tl.max(lanes.to(tl.int32)) > 0


@triton.jit
def position_of(values: tl.tensor, first: tl.tensor, size: tl.tensor, wanted: tl.tensor) -> tl.tensor:
    """Where each lane's `wanted` is among `size` ascending values from `first` on, or NONE."""
    searching = any_lane(size > 1)
    while searching:
        half = size >> 1
        passed = tl.load(values + first + half, mask=size > 1, other=0) <= wanted
        first += tl.where(passed, half, 0)
        size -= half
        searching = any_lane(size > 1)
    return tl.where((size > 0) & (tl.load(values + first, mask=size > 0, other=0) == wanted), first, NONE)


@triton.jit
def _survey(scores: tl.tensor, size: tl.tensor, floor: tl.tensor, BLOCK: tl.constexpr) -> tl.tuple:
    """The number, the least and the greatest of the scores that reach `floor`."""
    count = tl.zeros([BLOCK], tl.int32)
    least, most = count + 2 * LIMIT, count + ABSENT
    start = 0
    while start < size:
        lanes = start + tl.arange(0, BLOCK)
        values = tl.load(scores + lanes, mask=lanes < size, other=ABSENT)
        count += (values >= floor).to(tl.int32)
        least = tl.where(values >= floor, tl.minimum(least, values), least)
        most = tl.maximum(most, values)
        start += BLOCK
    return tl.sum(count), tl.min(least), tl.max(most)


@triton.jit
def cutoff(scores: tl.tensor, size: tl.tensor, wanted: tl.tensor, BLOCK: tl.constexpr) -> tl.tuple:
    """The best `wanted` are those above a threshold, and the first few that equal it.

    Returns the threshold, that number, how many scores there are, and the greatest.
    """
    present, low, most = _survey(scores, size, ABSENT + 1, BLOCK)
    high = tl.where(present > wanted, most, ABSENT)
    above = tl.where(present > wanted, 0, wanted).to(tl.int32)
    while (low < high) & (above < wanted):
        middle = high - ((high - low) >> 1)
        count = _survey(scores, size, middle, BLOCK)[0]
        low = tl.where(count > wanted, middle, low)
        high = tl.where(count > wanted, high, middle - 1)
        above = tl.where(count > wanted, above, count)
    return high, (wanted - above).to(tl.int32), present, most


@triton.jit
def admit(values: tl.tensor, threshold: tl.tensor, ties: tl.tensor, count: tl.tensor) -> tl.tuple:
    """Apply a cutoff to the next tile. Returns who passes, their places, and the new `ties` and `count`."""
    # One scan counts both kinds: those above the threshold in the low half, and ties in the high one.
    kinds = (values > threshold).to(tl.int32) + ((values == threshold).to(tl.int32) << 16)
    so_far, total = tl.cumsum(kinds, 0), tl.sum(kinds)
    passes = (values > threshold) | ((values == threshold) & (so_far >> 16 <= ties))
    places = count + (so_far & 0xFFFF) + tl.minimum(so_far >> 16, ties) - 1
    tied = tl.minimum(total >> 16, ties)
    return passes, places, ties - tied, count + (total & 0xFFFF) + tied


@triton.jit
def choose(
    choice: Choice, room: tl.tensor, width: tl.tensor, wanted: tl.tensor, size: tl.tensor, BLOCK: tl.constexpr
) -> tl.tuple:
    """Choose among the first `size` scores, which other lanes may just have written.

    Returns how many are chosen, whether any are left out, a score that all the chosen reach, and the best.
    """
    tl.debug_barrier()
    first = room * width
    threshold, ties, present, most = cutoff(choice.scores + first, size, wanted, BLOCK)
    start, count = 0, 0
    while start < size:
        lanes = start + tl.arange(0, BLOCK)
        values = tl.load(choice.scores + first + lanes, mask=lanes < size, other=ABSENT)
        names = tl.load(choice.names + first + lanes, mask=lanes < size)
        passes, places, ties, count = admit(values, threshold, ties, count)
        tl.store(choice.chosen_scores + room * wanted + places, values, mask=passes)
        tl.store(choice.chosen_names + room * wanted + places, names, mask=passes)
        start += BLOCK
    tl.debug_barrier()
    return count, present > count, threshold, tl.where(count > 0, most, 0)
