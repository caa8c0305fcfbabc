"""Step one: estimates for a stack's edges, and then for the options of the best edges.

Each kernel's grid is (tiles, sentences), and one lane owns one score.
"""

import triton
import triton.language as tl

from ..scoring import Scoring
from .constants import ABSENT, ORIENTATIONS, UNREACHABLE
from .coverage import cover, distance, is_free, orientation_of
from .future import detour_of, future_change
from .selection import clamp
from .tensors import Chart, Pool
from .workspace import Stacks, Workspace


@triton.jit
def locate(chart: Chart, BLOCK: tl.constexpr) -> tl.tuple:
    """This program's sentence, that sentence's offset and length, and the program's lanes."""
    sentence = tl.program_id(1).to(tl.int64)
    offset = tl.load(chart.offsets + sentence)
    words = (tl.load(chart.offsets + sentence + 1) - offset).to(tl.int32)
    return sentence, offset, words, tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)


@triton.jit
def ring_place(stacks: Stacks, sentence: tl.tensor, stack: tl.tensor) -> tl.tensor:
    return sentence * stacks.ring + (stack & stacks.ring - 1)


@triton.jit
def edge_of(
    chart: Chart,
    stacks: Stacks,
    sentence: tl.tensor,
    offset: tl.tensor,
    stack: tl.tensor,
    edge: tl.tensor,
    present: tl.tensor,
    REACH: tl.constexpr,
) -> tl.tuple:
    """Each edge's span, its start, end and phrase, and the place of the edge's hypothesis in `stacks`."""
    span = tl.load(chart.spans.by_end + offset + tl.maximum(stack - REACH, 0)) + edge // stacks.hypotheses
    start = tl.load(chart.spans.starts + span, mask=present, other=0)
    end = tl.load(chart.spans.ends + span, mask=present, other=0)
    phrase = tl.load(chart.spans.phrases + span, mask=present, other=0).to(tl.int64)
    origin = ring_place(stacks, sentence, stack - (end - start))
    return span, start, end, phrase, origin * stacks.hypotheses + edge % stacks.hypotheses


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
) -> tl.tuple:
    """Whether the span is within the distortion limit; and the jump, or Moses's early cost."""
    ahead = valid & (start != first_gap)
    jump = distance(chart, offset, start, last_end, valid, REACH)
    furthest = tl.maximum(jump, distance(chart, offset, first_gap, end, ahead, REACH))
    since = tl.where(end < last_end, start, tl.maximum(first_gap, last_end))
    early = tl.where(ahead, 2 * distance(chart, offset, since, end, ahead, REACH), 0)
    near = (start == first_gap) | (furthest <= tl.load(scoring.distortion_limit))
    return near, tl.where(tl.load(scoring.early_distortion) != 0, early, jump)


@triton.jit(do_not_specialize=["stack"])
def link(
    chart: Chart,
    pool: Pool,
    scoring: Scoring,
    work: Workspace,
    stack: int,
    REACH: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """Give each edge the estimate of its best option, or ABSENT if its hypothesis cannot take its span."""
    sentence, offset, words, edge = locate(chart, BLOCK)
    stacks, by_end = work.stacks, chart.spans.by_end + offset
    first_span = tl.load(by_end + tl.maximum(stack - REACH, 0))
    spans = tl.load(by_end + tl.minimum(stack + REACH - 1, words)) - first_span
    size = spans * stacks.hypotheses
    tl.store(work.edges.sizes + sentence, size, mask=tl.program_id(0) == 0)
    if tl.program_id(0) * BLOCK < size:
        valid = edge < size
        span, start, end, phrase, source = edge_of(chart, stacks, sentence, offset, stack, edge, valid, REACH)
        origin = ring_place(stacks, sentence, stack - (end - start))
        valid &= (end - start <= stack) & (edge % stacks.hypotheses < tl.load(stacks.sizes + origin))
        first_gap, window = tl.load(stacks.first_gaps + source), tl.load(stacks.windows + source)
        last_start, last_end = tl.load(stacks.last_starts + source), tl.load(stacks.last_ends + source)
        valid &= is_free(first_gap, window, start, end, REACH)
        near, jump = _distortion(chart, scoring, offset, first_gap, last_end, start, end, valid, REACH)
        future = chart.future + offset * (REACH + 1)
        bound = future_change(future, words, first_gap, window, start, end, valid, REACH)
        valid &= near & (bound > UNREACHABLE // 2)

        orientation = orientation_of(last_start, last_end, start, end)
        bound += tl.load(stacks.levels + origin)
        bound -= tl.load(stacks.levels + ring_place(stacks, sentence, stack - 1))
        bound += tl.load(stacks.scores + source * ORIENTATIONS + orientation, mask=valid, other=0)
        bound += tl.load(pool.bounds + phrase * ORIENTATIONS + orientation, mask=valid, other=0)
        bound += tl.load(chart.spans.biases + span, mask=valid, other=0) + tl.load(scoring.jump) * jump
        first_gap, window = cover(first_gap, window, start, end)
        bound += detour_of(chart, scoring, offset, stack == words, first_gap, window, end, valid, REACH)
        cells = work.edges.scores + sentence * work.edges.width + edge
        tl.store(cells, tl.where(valid, clamp(bound), ABSENT), mask=edge < size)


@triton.jit(do_not_specialize=["stack"])
def expand(
    chart: Chart, pool: Pool, work: Workspace, stack: int, REACH: tl.constexpr, BLOCK: tl.constexpr
) -> None:
    """Give each option of each chosen edge its estimate. No other edge can have one of the best options."""
    sentence, offset, _, proposal = locate(chart, BLOCK)
    stacks, edges = work.stacks, work.edges
    size = tl.load(edges.counts + sentence) * work.options
    tl.store(work.proposals.sizes + sentence, size, mask=tl.program_id(0) == 0)
    if tl.program_id(0) * BLOCK < size:
        present, rank = proposal < size, proposal % work.options
        chosen = edges.chosen + sentence * edges.wanted
        edge = tl.load(chosen + proposal // work.options, mask=present, other=0)
        start, end, phrase, source = edge_of(chart, stacks, sentence, offset, stack, edge, present, REACH)[1:]
        valid = present & (rank < tl.load(pool.counts + phrase, mask=present, other=0))
        last_start, last_end = tl.load(stacks.last_starts + source), tl.load(stacks.last_ends + source)
        orientation = orientation_of(last_start, last_end, start, end)
        option = tl.load(pool.firsts + phrase, mask=valid, other=0).to(tl.int64) + rank
        regret = tl.load(pool.totals + option * ORIENTATIONS + orientation, mask=valid, other=0)
        regret -= tl.load(pool.bounds + phrase * ORIENTATIONS + orientation, mask=valid, other=0)
        estimate = tl.load(edges.scores + sentence * edges.width + edge, mask=valid, other=0) + clamp(regret)
        cells = work.proposals.scores + sentence * work.proposals.width + proposal
        tl.store(cells, tl.where(valid, estimate, ABSENT), mask=present)
