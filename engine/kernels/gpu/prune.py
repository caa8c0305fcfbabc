"""Step four: the chosen survivors become the stack. Afterwards, the way back through the arcs."""

import triton
import triton.language as tl

from ..scoring import Scoring
from .constants import (
    ARC_FIELDS,
    BEGIN_WORD,
    END,
    LOSS,
    NONE,
    OPTION,
    ORIENTATIONS,
    SOURCE,
    SPAN,
    START,
    TARGET,
)
from .coverage import swap_start
from .future import detour_of
from .pool import Pool
from .propose import ring_place
from .score import winner_of
from .selection import position_of
from .tensors import Chart
from .workspace import Place, Room, Stacks, Trail, Workspace


@triton.jit
def begin(stacks: Stacks, lms: tl.tuple, room: Room) -> None:
    """Make stack 0, which holds the empty hypothesis."""
    first = room.number * room.ring
    empty = first * room.hypotheses
    tl.store(stacks.sizes + first, 1)
    tl.store(stacks.levels + first, 0)
    tl.store(stacks.first_gaps + empty, 0)
    tl.store(stacks.windows + empty, 0)
    tl.store(stacks.last_starts + empty, NONE)
    tl.store(stacks.last_ends + empty, 0)
    for orientation in tl.static_range(ORIENTATIONS):
        tl.store(stacks.scores + empty * ORIENTATIONS + orientation, 0)
    for number in tl.static_range(len(lms)):
        state = tl.load(lms[number].unigrams + BEGIN_WORD).to(tl.int32)
        tl.store(stacks.lm_states + empty * len(lms) + number, state)


@triton.jit
def open_stack(stacks: Stacks, at: Place, size: tl.tensor, best: tl.tensor) -> None:
    level = tl.load(stacks.levels + ring_place(at, at.stack - 1)) + best
    tl.store(stacks.levels + ring_place(at, at.stack), level)
    tl.store(stacks.sizes + ring_place(at, at.stack), size)


@triton.jit
def advance(
    chart: Chart,
    pool: Pool,
    scoring: Scoring,
    work: Workspace,
    trail: Trail,
    at: Place,
    candidate: tl.tensor,
    present: tl.tensor,
    size: tl.tensor,
    best: tl.tensor,
    keep_losers: tl.tensor,
    REACH: tl.constexpr,
    LMS: tl.constexpr,
    REORDERS: tl.constexpr,
) -> None:
    """One lane writes one candidate's hypothesis and arc, if it has them. The stack gets `size` of them."""
    stacks, survivors, candidates = work.stacks, work.survivors, work.candidates
    offset, stack, place = at.offset, at.stack, at.room.number * at.room.candidates + candidate
    winner, merit = winner_of(work, at.room, place, present)
    chosen = survivors.chosen_names + at.room.number * at.room.hypotheses
    index = position_of(chosen, tl.zeros_like(candidate), tl.where(present, size, 0), winner)
    wins = (index != NONE) & (winner == candidate)
    losers = keep_losers != 0
    kept = tl.where(losers, index != NONE, wins)
    span = tl.load(candidates.spans + place, mask=kept, other=0)
    start, end = tl.load(chart.spans.starts + span, mask=kept), tl.load(chart.spans.ends + span, mask=kept)
    option = tl.load(candidates.options + place, mask=kept, other=0).to(tl.int64)

    arc = trail.arcs + ((offset + stack - 1) * at.room.arcs + tl.where(losers, candidate, index)) * ARC_FIELDS
    tl.store(arc + SOURCE, tl.load(candidates.sources + place, mask=kept), mask=kept)
    tl.store(arc + TARGET, stack * at.room.hypotheses + index, mask=kept)
    tl.store(arc + START, start, mask=kept)
    tl.store(arc + END, end, mask=kept)
    tl.store(arc + SPAN, span - tl.load(chart.spans.by_end + offset), mask=kept)
    tl.store(arc + OPTION, tl.load(pool.rows + option, mask=kept), mask=kept)
    tl.store(arc + LOSS, merit - tl.load(candidates.merits + place, mask=kept), mask=kept)

    target = ring_place(at, stack) * at.room.hypotheses + index
    first_gap = tl.load(candidates.first_gaps + place, mask=wins)
    window = tl.load(candidates.windows + place, mask=wins)
    tl.store(stacks.first_gaps + target, first_gap, mask=wins)
    tl.store(stacks.windows + target, window, mask=wins)
    tl.store(stacks.last_starts + target, swap_start(first_gap, window, start, REORDERS), mask=wins)
    tl.store(stacks.last_ends + target, end, mask=wins)
    detour = detour_of(chart, scoring, at, first_gap, window, end, wins, REACH)
    base = merit.to(tl.int64) - best - detour
    for orientation in tl.static_range(ORIENTATIONS):
        forward = tl.load(pool.forward + option * ORIENTATIONS + orientation, mask=wins)
        tl.store(stacks.scores + target * ORIENTATIONS + orientation, base + forward, mask=wins)
    for lm in tl.static_range(LMS):
        state = tl.load(candidates.lm_states + place * LMS + lm, mask=wins)
        tl.store(stacks.lm_states + target * LMS + lm, state, mask=wins)


@triton.jit
def trace_back(trail: Trail, at: Place, lane: tl.tensor) -> None:
    """A lane whose arc leads to a live hypothesis marks it as useful, and its source as live."""
    arc = (at.offset + at.stack - 1) * at.room.arcs + lane
    target = tl.load(trail.arcs + arc * ARC_FIELDS + TARGET, mask=lane < at.room.arcs, other=NONE)
    nodes = trail.live + at.offset * at.room.hypotheses
    inner = (target != NONE) & (target < at.words * at.room.hypotheses)
    leads_on = (target != NONE) & (tl.load(nodes + target, mask=inner, other=1) != 0)
    tl.store(trail.useful + arc, 1, mask=leads_on)
    source = tl.load(trail.arcs + arc * ARC_FIELDS + SOURCE, mask=leads_on, other=0)
    tl.store(nodes + source, 1, mask=leads_on)
