"""Estimates for the words that are still to be translated."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from ..scoring import Scoring
from .constants import UNREACHABLE
from .coverage import bit_length, distance, popcount, trailing_zeros
from .pool import Pool
from .tensors import Chart, Spans
from .workspace import Place

LANES = 32


def chart_of(offsets: Tensor, remaining: Tensor, spans: Spans, pool: Pool, reach: int, ring: int) -> Chart:
    """Gaps are shorter than `reach`, and spans shorter than `ring`, a power of two."""
    words = len(remaining)
    chart = Chart(offsets, spans, torch.empty((words, reach + 1), dtype=torch.int64, device=offsets.device))
    _gaps[(triton.cdiv(words, LANES),)](
        chart, pool, remaining, words, reach, triton.next_power_of_2(reach), LANES
    )
    _rests[(len(offsets) - 1,)](chart, pool, reach, ring, num_warps=max(ring // 256, 1))
    return chart


@triton.jit(do_not_specialize=["size"])
def _gaps(
    chart: Chart,
    pool: Pool,
    remaining: tl.tensor,
    size: int,
    REACH: tl.constexpr,
    COLUMNS: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """One lane finds the best estimates of the gaps that start at one word, shortest first."""
    left = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    room = tl.load(remaining + left, mask=left < size, other=0)
    columns = tl.arange(0, COLUMNS)[None, :]
    costs = tl.zeros([BLOCK, COLUMNS], tl.int64)
    for length in range(1, REACH):
        first = tl.load(chart.spans.by_end + left + length - 1, mask=length <= room, other=0)
        count = tl.load(chart.spans.by_end + left + length, mask=length <= room, other=0) - first
        best = tl.full([BLOCK], UNREACHABLE, tl.int64)
        index, most = 0, tl.max(count)
        while index < most:
            span, present = first + index, index < count
            start = tl.load(chart.spans.starts + span, mask=present, other=0)
            before = length - (tl.load(chart.spans.ends + span, mask=present, other=0) - start)
            phrase = tl.load(chart.spans.phrases + span, mask=present, other=0)
            estimate = tl.load(pool.estimates + phrase, mask=present, other=0)
            estimate += tl.load(chart.spans.biases + span, mask=present, other=0)
            total = tl.sum(tl.where(columns == before[:, None], costs, 0), 1) + estimate
            best = tl.where(present & (before >= 0), tl.maximum(best, total), best)
            index += 1
        costs = tl.where(columns == length, best[:, None], costs)
    cells = chart.future + left[:, None] * (REACH + 1) + columns
    tl.store(cells, costs, mask=(left[:, None] < size) & (columns < REACH))


@triton.jit
def _rests(chart: Chart, pool: Pool, REACH: tl.constexpr, RING: tl.constexpr) -> None:
    """One program goes backward through one sentence. The positions that spans reach wait in a ring."""
    offset = tl.load(chart.offsets + tl.program_id(0))
    end = tl.load(chart.offsets + tl.program_id(0) + 1) - offset
    lanes = tl.arange(0, RING)
    waiting = tl.full([RING], UNREACHABLE, tl.int64)
    rest = tl.zeros_like(end)
    while end > 0:
        span = tl.load(chart.spans.by_end + offset + end - 1)
        last = tl.load(chart.spans.by_end + offset + end)
        while span < last:
            total = rest + tl.load(pool.estimates + tl.load(chart.spans.phrases + span))
            total += tl.load(chart.spans.biases + span)
            reached = lanes == tl.load(chart.spans.starts + span) % RING
            waiting = tl.where(reached, tl.maximum(waiting, total), waiting)
            span += 1
        end -= 1
        rest = tl.sum(tl.where(lanes == end % RING, waiting, 0))
        waiting = tl.where(lanes == end % RING, UNREACHABLE, waiting)
        tl.store(chart.future + (offset + end) * (REACH + 1) + REACH, rest)


@triton.jit
def future_change(
    future: tl.tensor,
    words: tl.tensor,
    first_gap: tl.tensor,
    window: tl.tensor,
    start: tl.tensor,
    end: tl.tensor,
    valid: tl.tensor,
    REACH: tl.constexpr,
) -> tl.tensor:
    """What covering a span does to the future cost: the gap that held it becomes two smaller ones.

    In a lattice, it is near UNREACHABLE if the span lies on another path than what is covered.
    """
    offset = start - first_gap & 63
    beyond = window >> offset
    left, right = first_gap + bit_length(window ^ beyond << offset), start + trailing_zeros(beyond)
    row = future + left * (REACH + 1)
    whole = tl.load(row + tl.where(beyond != 0, right - left, REACH), mask=valid, other=0)
    after = future + end * (REACH + 1) + tl.where(beyond != 0, right - end, REACH)
    parts = tl.load(row + start - left, mask=valid, other=0) + tl.load(
        after, mask=valid & (end < words), other=0
    )
    return parts - whole


@triton.jit
def detour_of(
    chart: Chart,
    scoring: Scoring,
    at: Place,
    first_gap: tl.tensor,
    window: tl.tensor,
    end: tl.tensor,
    valid: tl.tensor,
    REACH: tl.constexpr,
) -> tl.tensor:
    """The distortion still to come, unless early distortion has charged it or nothing is left."""
    jump = tl.where(
        (at.stack == at.words) | (tl.load(scoring.early_distortion) != 0), 0, tl.load(scoring.jump)
    )
    beyond = popcount(window)
    if chart.spans.distances is not None:
        across = distance(chart, at.offset, first_gap, first_gap + bit_length(window), valid, REACH)
        beyond = tl.minimum(beyond, tl.maximum(across - 1, 0))
    return jump * (distance(chart, at.offset, end, first_gap, valid, REACH) + beyond)
