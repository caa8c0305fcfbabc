"""Step four: the chosen survivors become the stack. Afterwards, the way back through the arcs.

`arcs` is int32 [words, width, ARC_FIELDS]: a row for each stack of each sentence, in which an arc stands at
its candidate's number or, when losers are not kept, at its hypothesis's. Unused places hold NONE.
"""

import triton
import triton.language as tl

from ..scoring import Scoring
from .constants import ARC_FIELDS, END, LOSS, NONE, OPTION, ORIENTATIONS, SOURCE, SPAN, START, TARGET
from .coverage import swap_start
from .future import detour_of
from .propose import locate, ring_place
from .score import winner_of
from .selection import position_of
from .tensors import Chart, Pool
from .workspace import Workspace


@triton.jit(do_not_specialize=["stack"])
def advance(
    chart: Chart,
    pool: Pool,
    scoring: Scoring,
    work: Workspace,
    arcs: tl.tensor,
    stack: int,
    REACH: tl.constexpr,
    LMS: tl.constexpr,
    REORDERS: tl.constexpr,
    KEEP_LOSERS: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """The grid is (tiles, sentences). One lane writes one candidate's hypothesis and arc, if it has them."""
    sentence, offset, words, candidate = locate(chart, BLOCK)
    stacks, survivors, candidates = work.stacks, work.survivors, work.candidates
    size, best = tl.load(survivors.counts + sentence), tl.load(survivors.best + sentence)
    level = tl.load(stacks.levels + ring_place(stacks, sentence, stack - 1)) + best
    tl.store(stacks.levels + ring_place(stacks, sentence, stack), level, mask=tl.program_id(0) == 0)
    tl.store(stacks.sizes + ring_place(stacks, sentence, stack), size, mask=tl.program_id(0) == 0)

    present = candidate < tl.load(work.proposals.counts + sentence)
    place = sentence * work.proposals.wanted + candidate
    winner, merit = winner_of(work, sentence, place, present)
    chosen = survivors.chosen + sentence * survivors.wanted
    index = position_of(chosen, tl.zeros_like(candidate), tl.where(present, size, 0), winner)
    wins = (index != NONE) & (winner == candidate)
    kept = (index != NONE) if KEEP_LOSERS else wins
    span = tl.load(candidates.spans + place, mask=kept, other=0)
    start, end = tl.load(chart.spans.starts + span, mask=kept), tl.load(chart.spans.ends + span, mask=kept)
    option = tl.load(candidates.options + place, mask=kept, other=0).to(tl.int64)

    if KEEP_LOSERS:
        arc = arcs + ((offset + stack - 1) * work.proposals.wanted + candidate) * ARC_FIELDS
    else:
        arc = arcs + ((offset + stack - 1) * stacks.hypotheses + index) * ARC_FIELDS
    tl.store(arc + SOURCE, tl.load(candidates.sources + place, mask=kept), mask=kept)
    tl.store(arc + TARGET, stack * stacks.hypotheses + index, mask=kept)
    tl.store(arc + START, start, mask=kept)
    tl.store(arc + END, end, mask=kept)
    tl.store(arc + SPAN, span - tl.load(chart.spans.by_end + offset), mask=kept)
    tl.store(arc + OPTION, tl.load(pool.rows + option, mask=kept), mask=kept)
    tl.store(arc + LOSS, merit - tl.load(candidates.merits + place, mask=kept), mask=kept)

    target = ring_place(stacks, sentence, stack) * stacks.hypotheses + index
    first_gap = tl.load(candidates.first_gaps + place, mask=wins)
    window = tl.load(candidates.windows + place, mask=wins)
    tl.store(stacks.first_gaps + target, first_gap, mask=wins)
    tl.store(stacks.windows + target, window, mask=wins)
    tl.store(stacks.last_starts + target, swap_start(first_gap, window, start, REORDERS), mask=wins)
    tl.store(stacks.last_ends + target, end, mask=wins)
    detour = detour_of(chart, scoring, offset, stack == words, first_gap, window, end, wins, REACH)
    base = merit.to(tl.int64) - best - detour
    for orientation in tl.static_range(ORIENTATIONS):
        forward = tl.load(pool.forward + option * ORIENTATIONS + orientation, mask=wins)
        tl.store(stacks.scores + target * ORIENTATIONS + orientation, base + forward, mask=wins)
    for lm in tl.static_range(LMS):
        state = tl.load(candidates.lm_states + place * LMS + lm, mask=wins)
        tl.store(stacks.lm_states + target * LMS + lm, state, mask=wins)


@triton.jit(do_not_specialize=["stack"])
def trace_back(
    chart: Chart,
    arcs: tl.tensor,
    live: tl.tensor,
    useful: tl.tensor,
    stack: int,
    width: int,
    hypotheses: int,
    BLOCK: tl.constexpr,
) -> None:
    """The grid is (tiles, sentences). A lane whose arc leads to a `live` node marks it, and its source.

    `live` is int8 [words, hypotheses]. It lacks the final stacks, whose one hypothesis always is.
    """
    _, offset, words, lane = locate(chart, BLOCK)
    arc = (offset + stack - 1) * width + lane
    target = tl.load(arcs + arc * ARC_FIELDS + TARGET, mask=lane < width, other=NONE)
    nodes = live + offset * hypotheses
    inner = (target != NONE) & (target < words * hypotheses)
    leads_on = (target != NONE) & (tl.load(nodes + target, mask=inner, other=1) != 0)
    tl.store(useful + arc, 1, mask=leads_on)
    tl.store(nodes + tl.load(arcs + arc * ARC_FIELDS + SOURCE, mask=leads_on, other=0), 1, mask=leads_on)
