"""Step one: estimates for a stack's edges, and then for the best edges' options. A lane owns an edge."""

import triton
import triton.language as tl

from ..scoring import Scoring
from .constants import ABSENT, ORIENTATIONS, UNREACHABLE
from .coverage import cover, distance, in_order, is_free, orientation_of
from .future import detour_of, future_change
from .pool import Pool
from .selection import clamp
from .tensors import Chart
from .workspace import Place, Stacks, Workspace

READS = tl.constexpr(4)
"""So many of an edge's options are read at once, so that the reads overlap."""


@triton.jit
def ring_place(at: Place, stack: tl.tensor) -> tl.tensor:
    return at.room.number * at.room.ring + (stack & at.room.ring - 1)


@triton.jit
def _first_span(chart: Chart, at: Place, REACH: tl.constexpr) -> tl.tensor:
    return tl.load(chart.spans.by_end + at.offset + tl.maximum(at.stack - REACH, 0))


@triton.jit
def edge_of(chart: Chart, at: Place, edge: tl.tensor, present: tl.tensor, REACH: tl.constexpr) -> tl.tuple:
    """Each edge's span, its start, end and phrase, and the place of the edge's hypothesis in `stacks`."""
    span = _first_span(chart, at, REACH) + edge // at.room.hypotheses
    start = tl.load(chart.spans.starts + span, mask=present, other=0)
    end = tl.load(chart.spans.ends + span, mask=present, other=0)
    phrase = tl.load(chart.spans.phrases + span, mask=present, other=0).to(tl.int64)
    origin = ring_place(at, at.stack - (end - start))
    return span, start, end, phrase, origin * at.room.hypotheses + edge % at.room.hypotheses


@triton.jit
def _read(stacks: Stacks, source: tl.tensor, present: tl.tensor) -> tl.tuple:
    """A hypothesis's first gap and window, and its last phrase's start and end."""
    return (
        tl.load(stacks.first_gaps + source, mask=present, other=0),
        tl.load(stacks.windows + source, mask=present, other=0),
        tl.load(stacks.last_starts + source, mask=present, other=0),
        tl.load(stacks.last_ends + source, mask=present, other=0),
    )


@triton.jit
def link(
    chart: Chart, scoring: Scoring, work: Workspace, at: Place, REACH: tl.constexpr, BLOCK: tl.constexpr
) -> tl.tensor:
    """Name the edges whose hypotheses may take their spans, and count them."""
    stacks, last_span = work.stacks, tl.minimum(at.stack + REACH - 1, at.words)
    spans = tl.load(chart.spans.by_end + at.offset + last_span) - _first_span(chart, at, REACH)
    limit = tl.load(scoring.distortion_limit).to(tl.int32)
    first, count = 0, 0
    while first < spans * at.room.hypotheses:
        edge = first + tl.arange(0, BLOCK)
        valid = edge < spans * at.room.hypotheses
        span, start, end, _, source = edge_of(chart, at, edge, valid, REACH)
        valid &= end - start <= at.stack
        size = tl.load(stacks.sizes + ring_place(at, at.stack - (end - start)), mask=valid, other=0)
        first_gap, window, _, last_end = _read(stacks, source, valid)
        valid &= (edge % at.room.hypotheses < size) & is_free(first_gap, window, start, end, REACH)
        ahead = valid & (start != first_gap)
        jump = distance(chart, at.offset, start, last_end, ahead, REACH)
        valid &= ~ahead | (
            tl.maximum(jump, distance(chart, at.offset, first_gap, end, ahead, REACH)) <= limit
        )
        valid = in_order(chart, at.offset, span, first_gap, window, last_end, valid)
        places = count + tl.cumsum(valid.to(tl.int32), 0) - 1
        tl.store(work.edges.names + at.room.number * at.room.edges + places, edge, mask=valid)
        count += tl.sum(valid.to(tl.int32))
        first += BLOCK
    tl.debug_barrier()
    return count


@triton.jit
def _distortion(
    chart: Chart,
    scoring: Scoring,
    offset: tl.tensor,
    first_gap: tl.tensor,
    last_end: tl.tensor,
    start: tl.tensor,
    end: tl.tensor,
    valid: tl.tensor,
    REACH: tl.constexpr,
) -> tl.tensor:
    """The jump, or Moses's early cost."""
    ahead = valid & (start != first_gap)
    since = tl.where(end < last_end, start, tl.maximum(first_gap, last_end))
    early = tl.where(ahead, 2 * distance(chart, offset, since, end, ahead, REACH), 0)
    jump = distance(chart, offset, start, last_end, valid, REACH)
    return tl.where(tl.load(scoring.early_distortion) != 0, early, jump)


@triton.jit
def estimate(
    chart: Chart,
    pool: Pool,
    scoring: Scoring,
    work: Workspace,
    at: Place,
    count: tl.tensor,
    REACH: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """Give each edge the estimate of its best option, or ABSENT if it leads nowhere."""
    stacks, offset, future = work.stacks, at.offset, chart.future + at.offset * (REACH + 1)
    first = 0
    while first < count:
        lanes = first + tl.arange(0, BLOCK)
        cells, present = at.room.number * at.room.edges + lanes, lanes < count
        edge = tl.load(work.edges.names + cells, mask=present, other=0)
        span, start, end, phrase, source = edge_of(chart, at, edge, present, REACH)
        first_gap, window, last_start, last_end = _read(stacks, source, present)
        change = future_change(future, at.words, first_gap, window, start, end, present, REACH)
        orientation = orientation_of(last_start, last_end, start, end)
        jump = _distortion(chart, scoring, offset, first_gap, last_end, start, end, present, REACH)

        bound = change - tl.load(stacks.levels + ring_place(at, at.stack - 1))
        bound += tl.load(stacks.levels + ring_place(at, at.stack - (end - start)), mask=present, other=0)
        bound += tl.load(stacks.scores + source * ORIENTATIONS + orientation, mask=present, other=0)
        bound += tl.load(pool.bounds + phrase * ORIENTATIONS + orientation, mask=present, other=0)
        bound += tl.load(chart.spans.biases + span, mask=present, other=0) + tl.load(scoring.jump) * jump
        first_gap, window = cover(first_gap, window, start, end)
        bound += detour_of(chart, scoring, at, first_gap, window, end, present, REACH)
        bound = tl.where(change > UNREACHABLE // 2, clamp(bound), ABSENT)
        tl.store(work.edges.scores + cells, bound, mask=present)
        first += BLOCK


@triton.jit
def _option_estimate(
    totals: tl.tensor, rank: tl.tensor, options: tl.tensor, bound: tl.tensor, best: tl.tensor
) -> tl.tensor:
    """`bound` is the estimate of the option whose total is the `best`."""
    total = tl.load(totals + rank * ORIENTATIONS, mask=options > rank, other=0)
    return tl.where(options > rank, bound + clamp(total - best), ABSENT)


@triton.jit
def expand(
    chart: Chart,
    pool: Pool,
    work: Workspace,
    at: Place,
    edges: tl.tensor,
    floor: tl.tensor,
    REACH: tl.constexpr,
    BLOCK: tl.constexpr,
) -> tl.tensor:
    """Propose the options of the chosen `edges` that reach the `floor` of those edges, and count them.

    No other option can be among the best. A lane first counts its own, to learn where they go.
    """
    stacks, proposals, floor = work.stacks, work.proposals, tl.maximum(floor, ABSENT + 1)
    first, count = 0, 0
    while first < edges:
        lanes = first + tl.arange(0, BLOCK)
        cells, present = at.room.number * at.room.candidates + lanes, lanes < edges
        edge = tl.load(work.edges.chosen_names + cells, mask=present, other=0)
        bound = tl.load(work.edges.chosen_scores + cells, mask=present, other=0)
        _, start, end, phrase, source = edge_of(chart, at, edge, present, REACH)
        _, _, last_start, last_end = _read(stacks, source, present)
        orientation = orientation_of(last_start, last_end, start, end)
        options = tl.load(pool.counts + phrase, mask=present, other=0)
        best = tl.load(pool.bounds + phrase * ORIENTATIONS + orientation, mask=present, other=0)
        slot = tl.load(pool.firsts + phrase, mask=present, other=0).to(tl.int64)
        totals, most = pool.totals + slot * ORIENTATIONS + orientation, tl.max(options)

        rank, own = 0, tl.zeros_like(lanes)
        while most > rank:
            for step in tl.static_range(READS):
                own += (_option_estimate(totals, rank + step, options, bound, best) >= floor).to(tl.int32)
            rank += READS
        rank, cells = (
            0,
            at.room.number * at.room.candidates * at.room.ranks + count + tl.cumsum(own, 0) - own,
        )
        while most > rank:
            for step in tl.static_range(READS):
                value = _option_estimate(totals, rank + step, options, bound, best)
                tl.store(proposals.scores + cells, value, mask=value >= floor)
                tl.store(proposals.names + cells, lanes * at.room.ranks + rank + step, mask=value >= floor)
                cells += (value >= floor).to(tl.int32)
            rank += READS
        count += tl.sum(own)
        first += BLOCK
    return count
