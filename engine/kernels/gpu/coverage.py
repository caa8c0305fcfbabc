"""Which source words are translated, and what it costs to go on with others.

Coverage is the first gap and an int64 window: bit `i` says that word `first_gap + i` is covered. Lanes that
are masked out later may hold anything, so every shift is kept in range.
"""

import triton
import triton.language as tl

from .constants import DISCONTINUOUS, MONOTONE, NEED_BITS, NONE, SWAP
from .tensors import Chart


@triton.jit
def low_bits(count: tl.tensor) -> tl.tensor:
    return ~(tl.full(count.shape, -1, tl.int64) << (tl.minimum(count, 63) & 63))


@triton.jit
def popcount(bits: tl.tensor) -> tl.tensor:
    """By arithmetic, because the interpreter lacks the instruction."""
    bits -= bits >> 1 & 0x5555555555555555
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F
    return (bits * 0x0101010101010101 >> 56).to(tl.int32)


@triton.jit
def trailing_zeros(bits: tl.tensor) -> tl.tensor:
    return popcount(~bits & (bits - 1))


@triton.jit
def bit_length(bits: tl.tensor) -> tl.tensor:
    for doubling in tl.static_range(6):
        bits |= bits >> (1 << doubling)
    return popcount(bits)


@triton.jit
def distance(
    chart: Chart, offset: tl.tensor, one: tl.tensor, other: tl.tensor, valid: tl.tensor, REACH: tl.constexpr
) -> tl.tensor:
    """In words; or in a lattice, which has `distances`, in arcs."""
    apart = tl.abs(one - other)
    if chart.spans.distances is not None:
        cells = chart.spans.distances + (offset + tl.minimum(one, other)) * (2 * REACH + 1) + apart
        apart = tl.load(cells, mask=valid & (apart > 0), other=0).to(tl.int32)
    return apart


@triton.jit
def is_free(
    first_gap: tl.tensor, window: tl.tensor, start: tl.tensor, end: tl.tensor, REACH: tl.constexpr
) -> tl.tensor:
    """Whether a span covers nothing twice, and starts at the first gap or ends within reach of it."""
    offset = start - first_gap
    inside = (offset == 0) | ((offset > 0) & (end - first_gap <= REACH))
    return inside & (window >> (offset & 63) & low_bits(end - start) == 0)


@triton.jit
def in_order(
    chart: Chart,
    offset: tl.tensor,
    span: tl.tensor,
    first_gap: tl.tensor,
    window: tl.tensor,
    last_end: tl.tensor,
    valid: tl.tensor,
) -> tl.tensor:
    """Those `valid` edges that break through no wall, and leave no zone unfinished."""
    spans = chart.spans
    if spans.needs is not None:
        start, end = tl.load(spans.starts + span, mask=valid), tl.load(spans.ends + span, mask=valid)
        needs = tl.load(spans.needs + span, mask=valid, other=0)
        valid &= needs >> (first_gap - start + NEED_BITS & 63) & ~window == 0
        column, columns = 0, tl.load(spans.zone_columns)
        while column < columns:
            zone, moved = spans.zones + (offset + last_end - 1) * columns + column, valid & (last_end > 0)
            left, right = tl.load(zone, mask=moved, other=0), tl.load(zone + 1, mask=moved, other=0)
            filled = (left > first_gap) & (
                trailing_zeros(~(window >> (left - first_gap & 63))) >= right - left
            )
            valid &= ((start < right) & (end > left)) | (right <= first_gap) | filled
            column += 2
    return valid


@triton.jit
def cover(first_gap: tl.tensor, window: tl.tensor, start: tl.tensor, end: tl.tensor) -> tl.tuple:
    """The coverage after a span. One that starts at the first gap may be longer than the window."""
    skipped = tl.where(start == first_gap, end - start, 0)
    marked = window | low_bits(end - start) << (start - first_gap & 63)
    window = tl.where(start == first_gap, window >> (tl.minimum(skipped, 63) & 63), marked)
    closed = trailing_zeros(~window)
    return first_gap + skipped + closed, window >> (closed & 63)


@triton.jit
def orientation_of(last_start: tl.tensor, last_end: tl.tensor, start: tl.tensor, end: tl.tensor) -> tl.tensor:
    return tl.where(start == last_end, MONOTONE, tl.where(end == last_start, SWAP, DISCONTINUOUS))


@triton.jit
def swap_start(
    first_gap: tl.tensor, window: tl.tensor, start: tl.tensor, REORDERS: tl.constexpr
) -> tl.tensor:
    """The last span's start, if a swap can follow it; else NONE."""
    before = start - 1 - first_gap
    return tl.where((before >= 0) & (window >> (before & 63) & 1 == 0) & REORDERS, start, NONE)
