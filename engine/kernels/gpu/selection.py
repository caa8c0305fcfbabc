"""Choosing among int32 scores. Ties go to the earlier ones."""

from typing import NamedTuple

import triton
import triton.language as tl
from torch import Tensor

from .constants import ABSENT, LIMIT, NONE


class Choice(NamedTuple):
    """Scores for each sentence, and which of them are the best.

    scores: int32 [sentences, width], of which the first `sizes` count; some of those may be ABSENT.
    chosen: int32 [sentences, wanted]: `counts` positions in `scores`, ascending.
    best: the highest score.
    """

    scores: Tensor
    sizes: Tensor
    chosen: Tensor
    counts: Tensor
    best: Tensor
    width: int
    wanted: int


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
    tied = (values == threshold).to(tl.int32)
    passes = (values > threshold) | ((tied > 0) & (tl.cumsum(tied, 0) <= ties))
    places = count + tl.cumsum(passes.to(tl.int32), 0) - 1
    return passes, places, ties - tl.sum(tied), count + tl.sum(passes.to(tl.int32))


@triton.jit
def choose(choice: Choice, pruned: tl.tensor, BLOCK: tl.constexpr) -> None:
    """One program makes one sentence's choice, and notes in `pruned` if it leaves anything out."""
    sentence = tl.program_id(0).to(tl.int64)
    scores, size = choice.scores + sentence * choice.width, tl.load(choice.sizes + sentence)
    threshold, ties, present, most = cutoff(scores, size, choice.wanted, BLOCK)
    start, count = 0, 0
    while start < size:
        lanes = start + tl.arange(0, BLOCK)
        values = tl.load(scores + lanes, mask=lanes < size, other=ABSENT)
        passes, places, ties, count = admit(values, threshold, ties, count)
        tl.store(choice.chosen + sentence * choice.wanted + places, lanes, mask=passes)
        start += BLOCK
    tl.store(choice.counts + sentence, count)
    tl.store(choice.best + sentence, tl.where(count > 0, most, 0))
    tl.store(pruned + sentence, 1, mask=present > count)
