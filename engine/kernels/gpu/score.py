"""Steps two and three: exact scores for the candidates, and a contest among those with equal states."""

import triton
import triton.language as tl

from .constants import ABSENT, END_WORD, LIMIT, MIX, NONE, ORIENTATIONS
from .coverage import cover, swap_start
from .lm import lm_step, transition, weigh
from .propose import edge_of, locate
from .selection import any_lane, clamp
from .tensors import LM, Chart, Pool
from .workspace import States, Workspace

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

    From there on, the scores without context are right. Returns the corrected merit and the final state.
    """
    alone = tl.load(step + length * stride + 1, mask=present, other=0)
    word = tl.load(step, mask=present, other=NONE)
    active = (word != NONE) & (state != tl.load(step + 1, mask=present, other=0))
    busy = any_lane(active)
    while busy:
        found, value, target = transition(lm, state, word.to(tl.int64), active)
        change = weigh(weight, value) - tl.load(step + 2, mask=found, other=0)
        merit = tl.where(active, clamp(merit + change), merit)
        state = tl.where(active, target, state)
        step += tl.where(found, stride, 0)
        word = tl.load(step, mask=present, other=NONE)
        active &= (word != NONE) & (state != tl.load(step + 1, mask=active, other=0))
        busy = any_lane(active)
    return merit, tl.where(word == NONE, state, alone)


@triton.jit
def _slot_of(states: States, sentence: tl.tensor, signature: tl.tensor, present: tl.tensor) -> tl.tensor:
    """Claim a slot for each signature. Which one it gets varies, but equal signatures get the same."""
    key = signature | 1
    slot = (signature >> 40 & states.slots - 1).to(tl.int32)
    searching = present
    busy = any_lane(searching)
    while busy:
        # Keys are odd and free slots 0, so a lane that expects 2 changes nothing.
        expected = tl.where(searching, 0, 2).to(tl.int64)
        held = tl.atomic_cas(
            states.table + (sentence * states.slots + slot) * 2, expected, key, sem="relaxed"
        )
        searching &= (held != 0) & (held != key)
        slot = tl.where(searching, slot + 1 & states.slots - 1, slot)
        busy = any_lane(searching)
    return slot


@triton.jit
def _contest(states: States, sentence: tl.tensor, slot: tl.tensor) -> tl.tensor:
    """The cell that holds the greatest bid for a state: a merit made positive, then LAST - candidate."""
    return states.table + (sentence * states.slots + slot) * 2 + 1


@triton.jit
def winner_of(work: Workspace, sentence: tl.tensor, place: tl.tensor, present: tl.tensor) -> tl.tuple:
    """The number and merit of the best candidate with the state of the one at `place`."""
    slot = tl.load(work.candidates.slots + place, mask=present, other=0)
    bid = tl.load(_contest(work.states, sentence, slot), mask=present, other=0)
    return (~bid & LAST).to(tl.int32), ((bid >> 32) - 2 * LIMIT).to(tl.int32)


@triton.jit(do_not_specialize=["stack"])
def score(
    chart: Chart,
    pool: Pool,
    lms: tl.tuple,
    weights: tl.tensor,
    work: Workspace,
    stack: int,
    REACH: tl.constexpr,
    REORDERS: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """The grid is (tiles, sentences). One lane builds one candidate, and bids for its state."""
    sentence, offset, words, candidate = locate(chart, BLOCK)
    stacks, proposals, candidates = work.stacks, work.proposals, work.candidates
    present = candidate < tl.load(proposals.counts + sentence)
    place = sentence * proposals.wanted + candidate
    proposal = tl.load(proposals.chosen + place, mask=present, other=0)
    merit = tl.load(proposals.scores + sentence * proposals.width + proposal)
    edge = tl.load(work.edges.chosen + sentence * work.edges.wanted + proposal // work.options)
    span, start, end, phrase, source = edge_of(chart, stacks, sentence, offset, stack, edge, present, REACH)
    option = tl.load(pool.firsts + phrase, mask=present, other=0).to(tl.int64) + proposal % work.options
    first_gap, window = cover(
        tl.load(stacks.first_gaps + source), tl.load(stacks.windows + source), start, end
    )
    tl.store(
        candidates.sources + place,
        (stack - (end - start)) * stacks.hypotheses + edge % stacks.hypotheses,
        mask=present,
    )
    tl.store(candidates.spans + place, span, mask=present)
    tl.store(candidates.options + place, option.to(tl.int32), mask=present)
    tl.store(candidates.first_gaps + place, first_gap, mask=present)
    tl.store(candidates.windows + place, window, mask=present)

    signature = ((window * MIX + first_gap) * MIX + end) * MIX + swap_start(
        first_gap, window, start, REORDERS
    )
    for orientation in tl.static_range(ORIENTATIONS):
        signature = signature * MIX + tl.load(
            pool.forward + option * ORIENTATIONS + orientation, mask=present, other=0
        )
    first_step = tl.load(pool.first_steps + option, mask=present, other=0)
    length = tl.load(pool.lengths + option, mask=present, other=0)
    for number in tl.static_range(len(lms)):
        weight, step = tl.load(weights + number), pool.steps + (first_step * len(lms) + number) * 3
        state = tl.load(stacks.lm_states + source * len(lms) + number).to(tl.int64)
        merit, state = _cross_boundary(lms[number], weight, step, 3 * len(lms), length, state, merit, present)
        if stack == words:
            closing = lm_step(lms[number], state, tl.zeros_like(state) + END_WORD, present)[0]
            merit = clamp(merit + weigh(weight, closing))
        tl.store(candidates.lm_states + place * len(lms) + number, state.to(tl.int32), mask=present)
        signature = signature * MIX + state

    slot = _slot_of(work.states, sentence, tl.where(stack == words, 0, signature * MIX), present)
    bid = (merit.to(tl.int64) + 2 * LIMIT) << 32 | (~candidate & LAST)
    tl.atomic_max(_contest(work.states, sentence, slot), bid, mask=present, sem="relaxed")
    tl.store(candidates.slots + place, slot, mask=present)
    tl.store(candidates.merits + place, merit, mask=present)


@triton.jit
def recombine(chart: Chart, work: Workspace, BLOCK: tl.constexpr) -> None:
    """The grid is (tiles, sentences). One lane enters one candidate for pruning, if it won its state."""
    sentence, _, _, candidate = locate(chart, BLOCK)
    count = tl.load(work.proposals.counts + sentence)
    winner, merit = winner_of(work, sentence, sentence * work.proposals.wanted + candidate, candidate < count)
    cells = work.survivors.scores + sentence * work.survivors.width + candidate
    tl.store(cells, tl.where(winner == candidate, merit, ABSENT), mask=candidate < count)
    tl.store(work.survivors.sizes + sentence, count, mask=tl.program_id(0) == 0)
