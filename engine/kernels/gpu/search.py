"""The search of a chart, in one launch. A program takes one sentence at a time through all its stacks."""

from typing import NamedTuple

import torch
import triton
import triton.language as tl

from ..scoring import Scoring
from .pool import Pool
from .propose import estimate, expand, link
from .prune import advance, begin, open_stack, trace_back
from .score import forget, recombine, score
from .selection import choose
from .tensors import LM, Chart
from .workspace import Place, Room, Trail, Workspace


class Tiling(NamedTuple):
    """The lanes of a program when it computes and when it chooses, its warps, and each thread's registers."""

    lanes: int
    choosing: int
    warps: int
    registers: int

    @property
    def programs_per_processor(self) -> int:
        return (1 << 16) // (32 * self.warps * self.registers)


TILING = Tiling(128, 256, 4, 128)


def search_chart(
    chart: Chart,
    pool: Pool,
    lms: tuple[LM, ...],
    scoring: Scoring,
    work: Workspace,
    trail: Trail,
    keep_losers: bool,
) -> None:
    """Queue the work that fills the trail. It ends soonest if the longest sentences come first."""
    (rooms, ring, hypotheses), candidates = work.stacks.windows.shape, work.candidates.spans.shape[1]
    edges, ranks = work.edges.scores.shape[1], work.proposals.scores.shape[1] // candidates
    sizes = ring, hypotheses, candidates, edges, ranks, work.states.shape[1], trail.arcs.shape[1]
    queue = torch.full((1,), rooms, dtype=torch.int32, device=chart.future.device)
    reach, reorders = chart.future.shape[1] - 1, len(scoring.reordering) > 0
    registers = TILING.registers if len(lms) < 3 and reach > 1 else 168  # so that none spill
    _search[rooms,](
        chart, pool, lms, scoring, work, trail, queue, len(trail.pruned), int(keep_losers), *sizes,
        reach, reorders, TILING.lanes, TILING.choosing, num_warps=TILING.warps, maxnreg=registers,
    )  # fmt: skip


@triton.jit(do_not_specialize=["sentences", "keep_losers", *Room._fields[1:]])
def _search(
    chart: Chart,
    pool: Pool,
    lms: tl.tuple,
    scoring: Scoring,
    work: Workspace,
    trail: Trail,
    queue: tl.tensor,
    sentences: int,
    keep_losers: int,
    ring: int,
    hypotheses: int,
    candidates: int,
    edges: int,
    ranks: int,
    slots: int,
    arcs: int,
    REACH: tl.constexpr,
    REORDERS: tl.constexpr,
    BLOCK: tl.constexpr,
    CHOOSING: tl.constexpr,
) -> None:
    """`queue` holds the number of the next sentence that no program has taken."""
    room = Room(tl.program_id(0), ring, hypotheses, candidates, edges, ranks, slots, arcs)
    sentence = room.number
    while sentence < sentences:
        offset = tl.load(chart.offsets + sentence)
        words = (tl.load(chart.offsets + sentence + 1) - offset).to(tl.int32)
        begin(work.stacks, lms, room)
        stack = 0
        while stack < words:
            stack += 1
            at = Place(room, offset, words, stack)
            cut = _fill_stack(
                chart, pool, lms, scoring, work, trail, at, keep_losers, REACH, REORDERS, BLOCK, CHOOSING
            )
            tl.store(trail.pruned + sentence, 1, mask=cut)
        while stack > 0:
            first = 0
            while first < arcs:
                lanes = first + tl.arange(0, BLOCK)
                trace_back(trail, Place(room, offset, words, stack), lanes)
                first += BLOCK
            tl.debug_barrier()
            stack -= 1
        sentence = tl.atomic_add(queue, 1, sem="relaxed")


@triton.jit
def _fill_stack(
    chart: Chart,
    pool: Pool,
    lms: tl.tuple,
    scoring: Scoring,
    work: Workspace,
    trail: Trail,
    at: Place,
    keep_losers: tl.tensor,
    REACH: tl.constexpr,
    REORDERS: tl.constexpr,
    BLOCK: tl.constexpr,
    CHOOSING: tl.constexpr,
) -> tl.tensor:
    """Returns whether the beam left anything out."""
    room, wanted = at.room, at.room.candidates
    tl.debug_barrier()
    edges = link(chart, scoring, work, at, REACH, BLOCK)
    estimate(chart, pool, scoring, work, at, edges, REACH, BLOCK)
    edges, edges_cut, floor, _ = choose(work.edges, room.number, room.edges, wanted, edges, CHOOSING)
    proposals = expand(chart, pool, work, at, edges, floor, REACH, BLOCK)
    width = wanted * room.ranks
    count, proposals_cut, _, _ = choose(work.proposals, room.number, width, wanted, proposals, CHOOSING)

    first, tile = 0, tl.arange(0, BLOCK)
    while first < count:
        score(chart, pool, lms, scoring.lms, work, at, first + tile, first + tile < count, REACH, REORDERS)
        first += BLOCK
    tl.debug_barrier()
    first = 0
    while first < count:
        recombine(work, room, first + tile, first + tile < count)
        first += BLOCK
    size, survivors_cut, _, best = choose(work.survivors, room.number, wanted, room.hypotheses, count, BLOCK)

    open_stack(work.stacks, at, size, best)
    first = 0
    while first < count:
        present = first + tile < count
        advance(
            chart,
            pool,
            scoring,
            work,
            trail,
            at,
            first + tile,
            present,
            size,
            best,
            keep_losers,
            REACH,
            len(lms),
            REORDERS,
        )
        first += BLOCK
    tl.debug_barrier()
    first = 0
    while first < count:
        forget(work, room, first + tile, first + tile < count)
        first += BLOCK
    return edges_cut | proposals_cut | survivors_cut
