"""Steps two and three: exact scores for the candidates, and a contest among those with equal states."""

import triton
import triton.language as tl

from .constants import ABSENT, END_WORD, LIMIT, MIX, NONE, ORIENTATIONS
from .coverage import cover, swap_start
from .lm import lm_step, transition, weigh
from .pool import Pool
from .propose import edge_of
from .selection import any_lane, clamp
from .tensors import LM, Chart
from .workspace import Place, Room, Workspace

LAST = tl.constexpr((1 << 31) - 1)


@triton.jit
def _cross_boundary(
    lm: LM,
    weight: tl.tensor,
    step: tl.tensor,
    stride: tl.constexpr,
    length: tl.tensor,
    state: tl.tensor,
    merit: tl.tensor,
    present: tl.tensor,
) -> tl.tuple:
    """Read on in each phrase until the LM has forgotten all that came before it, or the phrase ends.

    From there on, the scores without context are right. Shorter contexts have lower numbers.
    Returns the corrected merit and the final state.
    """
    alone = tl.load(step + length * stride + 1, mask=present, other=0)
    word = tl.load(step, mask=present, other=NONE)
    active = (word != NONE) & (state > tl.load(step + 1, mask=present, other=0))
    busy = any_lane(active)
    while busy:
        found, value, target = transition(lm, state, word.to(tl.int64), active)
        change = weigh(weight, value) - tl.load(step + 2, mask=found, other=0)
        merit = tl.where(active, clamp(merit + change), merit)
        state = tl.where(active, target, state)
        step += tl.where(found, stride, 0)
        word = tl.load(step, mask=present, other=NONE)
        active &= (word != NONE) & (state > tl.load(step + 1, mask=active, other=0))
        busy = any_lane(active)
    return merit, tl.where(word == NONE, state, alone)


@triton.jit
def _cells(states: tl.tensor, room: Room, slot: tl.tensor) -> tl.tensor:
    """A signature, then the greatest bid for it: a merit made positive, above LAST - candidate."""
    return states + (room.number * room.slots + slot) * 2


@triton.jit
def _slot_of(states: tl.tensor, room: Room, signature: tl.tensor, present: tl.tensor) -> tl.tensor:
    """Claim a slot for each signature. Which one it gets varies, but equal signatures get the same."""
    key = signature | 1
    slot = (signature >> 40 & room.slots - 1).to(tl.int32)
    searching = present
    busy = any_lane(searching)
    while busy:
        # Keys are odd and free slots 0, so a lane that expects 2 changes nothing.
        expected = tl.where(searching, 0, 2).to(tl.int64)
        held = tl.atomic_cas(_cells(states, room, slot), expected, key, sem="relaxed", scope="cta")
        searching &= (held != 0) & (held != key)
        slot = tl.where(searching, slot + 1 & room.slots - 1, slot)
        busy = any_lane(searching)
    return slot


@triton.jit
def winner_of(work: Workspace, room: Room, place: tl.tensor, present: tl.tensor) -> tl.tuple:
    """The number and merit of the best candidate with the state of the one at `place`."""
    slot = tl.load(work.candidates.slots + place, mask=present, other=0)
    bid = tl.load(_cells(work.states, room, slot) + 1, mask=present, other=0)
    return (~bid & LAST).to(tl.int32), ((bid >> 32) - 2 * LIMIT).to(tl.int32)


@triton.jit
def score(
    chart: Chart,
    pool: Pool,
    lms: tl.tuple,
    weights: tl.tensor,
    work: Workspace,
    at: Place,
    candidate: tl.tensor,
    present: tl.tensor,
    REACH: tl.constexpr,
    REORDERS: tl.constexpr,
) -> None:
    """One lane builds one candidate, and bids for its state."""
    stacks, proposals, candidates = work.stacks, work.proposals, work.candidates
    place = at.room.number * at.room.candidates + candidate
    proposal = tl.load(proposals.chosen_names + place, mask=present, other=0)
    merit = tl.load(proposals.chosen_scores + place, mask=present, other=0)
    edge = tl.load(work.edges.chosen_names + at.room.number * at.room.candidates + proposal // at.room.ranks)
    span, start, end, phrase, source = edge_of(chart, at, edge, present, REACH)
    option = tl.load(pool.firsts + phrase, mask=present, other=0).to(tl.int64) + proposal % at.room.ranks
    first_gap = tl.load(stacks.first_gaps + source, mask=present, other=0)
    first_gap, window = cover(first_gap, tl.load(stacks.windows + source, mask=present, other=0), start, end)
    origin = (at.stack - (end - start)) * at.room.hypotheses + edge % at.room.hypotheses
    tl.store(candidates.sources + place, origin, mask=present)
    tl.store(candidates.spans + place, span, mask=present)
    tl.store(candidates.options + place, option.to(tl.int32), mask=present)
    tl.store(candidates.first_gaps + place, first_gap, mask=present)
    tl.store(candidates.windows + place, window, mask=present)

    signature = ((window * MIX + first_gap) * MIX + end) * MIX
    signature += swap_start(first_gap, window, start, REORDERS)
    for orientation in tl.static_range(ORIENTATIONS):
        forward = tl.load(pool.forward + option * ORIENTATIONS + orientation, mask=present, other=0)
        signature = signature * MIX + forward
    first_step = tl.load(pool.first_steps + option, mask=present, other=0)
    length = tl.load(pool.lengths + option, mask=present, other=0)
    for number in tl.static_range(len(lms)):
        weight, step = tl.load(weights + number), pool.steps + (first_step * len(lms) + number) * 3
        state = tl.load(stacks.lm_states + source * len(lms) + number, mask=present, other=0).to(tl.int64)
        merit, state = _cross_boundary(lms[number], weight, step, 3 * len(lms), length, state, merit, present)
        if at.stack == at.words:
            closing = lm_step(lms[number], state, tl.zeros_like(state) + END_WORD, present)[0]
            merit = clamp(merit + weigh(weight, closing))
        tl.store(candidates.lm_states + place * len(lms) + number, state.to(tl.int32), mask=present)
        signature = signature * MIX + state

    slot = _slot_of(work.states, at.room, tl.where(at.stack == at.words, 0, signature * MIX), present)
    bid = (merit.to(tl.int64) + 2 * LIMIT) << 32 | (~candidate & LAST)
    tl.atomic_max(_cells(work.states, at.room, slot) + 1, bid, mask=present, sem="relaxed", scope="cta")
    tl.store(candidates.slots + place, slot, mask=present)
    tl.store(candidates.merits + place, merit, mask=present)


@triton.jit
def recombine(work: Workspace, room: Room, candidate: tl.tensor, present: tl.tensor) -> None:
    """One lane enters one candidate for pruning, if it won its state."""
    winner, merit = winner_of(work, room, room.number * room.candidates + candidate, present)
    cells = room.number * room.candidates + candidate
    tl.store(work.survivors.scores + cells, tl.where(winner == candidate, merit, ABSENT), mask=present)
    tl.store(work.survivors.names + cells, candidate, mask=present)


@triton.jit
def forget(work: Workspace, room: Room, candidate: tl.tensor, present: tl.tensor) -> None:
    """One lane frees the slot of one candidate's state."""
    slot = tl.load(work.candidates.slots + room.number * room.candidates + candidate, mask=present, other=0)
    for half in tl.static_range(2):
        tl.store(_cells(work.states, room, slot) + half, 0, mask=present)
