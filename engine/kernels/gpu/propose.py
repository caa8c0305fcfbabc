"""Step one: estimates for a stack's edges, and then for the options of the best edges.

Each kernel's grid is (tiles, sentences), and one lane owns one score.
"""

import triton
import triton.language as tl

from ..scoring import Scoring
from .constants import ABSENT, ORIENTATIONS
from .coverage import cover, distortion_of, may_cover, orientation_of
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
    """The start, end and phrase of each edge's span, and the place of its hypothesis in `stacks`."""
    span = tl.load(chart.spans.by_end + offset + tl.maximum(stack - REACH, 0)) + edge // stacks.hypotheses
    start = tl.load(chart.spans.starts + span, mask=present, other=0)
    end = tl.load(chart.spans.ends + span, mask=present, other=0)
    phrase = tl.load(chart.spans.phrases + span, mask=present, other=0).to(tl.int64)
    source = (
        ring_place(stacks, sentence, stack - (end - start)) * stacks.hypotheses + edge % stacks.hypotheses
    )
    return start, end, phrase, source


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
    spans = tl.load(by_end + tl.minimum(stack + REACH - 1, words)) - tl.load(
        by_end + tl.maximum(stack - REACH, 0)
    )
    size = spans * stacks.hypotheses
    tl.store(work.edges.sizes + sentence, size, mask=tl.program_id(0) == 0)
    if tl.program_id(0) * BLOCK < size:
        start, end, phrase, source = edge_of(chart, stacks, sentence, offset, stack, edge, edge < size, REACH)
        origin = ring_place(stacks, sentence, stack - (end - start))
        valid = (
            (edge < size)
            & (end - start <= stack)
            & (edge % stacks.hypotheses < tl.load(stacks.sizes + origin))
        )
        first_gap, window = tl.load(stacks.first_gaps + source), tl.load(stacks.windows + source)
        last_end = tl.load(stacks.last_ends + source)
        valid &= may_cover(
            first_gap, window, last_end, start, end, tl.load(scoring.distortion_limit).to(tl.int32)
        )

        orientation = orientation_of(tl.load(stacks.last_starts + source), last_end, start, end)
        bound = tl.load(stacks.levels + origin) - tl.load(
            stacks.levels + ring_place(stacks, sentence, stack - 1)
        )
        bound += tl.load(stacks.scores + source * ORIENTATIONS + orientation, mask=valid, other=0)
        bound += tl.load(pool.bounds + phrase * ORIENTATIONS + orientation, mask=valid, other=0)
        bound += future_change(
            chart.future + offset * (REACH + 1), words, first_gap, window, start, end, valid, REACH
        )
        early = tl.load(scoring.early_distortion)
        bound += tl.load(scoring.jump) * distortion_of(first_gap, last_end, start, end, early)
        first_gap, window = cover(first_gap, window, start, end)
        bound += detour_of(scoring, stack == words, first_gap, window, end)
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
        edge = tl.load(
            edges.chosen + sentence * edges.wanted + proposal // work.options, mask=present, other=0
        )
        start, end, phrase, source = edge_of(chart, stacks, sentence, offset, stack, edge, present, REACH)
        valid = present & (rank < tl.load(pool.counts + phrase, mask=present, other=0))
        last_start, last_end = tl.load(stacks.last_starts + source), tl.load(stacks.last_ends + source)
        orientation = orientation_of(last_start, last_end, start, end)
        option = tl.load(pool.firsts + phrase, mask=valid, other=0).to(tl.int64) + rank
        regret = tl.load(pool.totals + option * ORIENTATIONS + orientation, mask=valid, other=0)
        regret -= tl.load(pool.bounds + phrase * ORIENTATIONS + orientation, mask=valid, other=0)
        estimate = tl.load(edges.scores + sentence * edges.width + edge, mask=valid, other=0) + clamp(regret)
        cells = work.proposals.scores + sentence * work.proposals.width + proposal
        tl.store(cells, tl.where(valid, estimate, ABSENT), mask=present)
