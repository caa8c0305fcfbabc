"""Steps three and four: recombine candidates with equal states, and keep the best as hypotheses."""

import numpy as np
from numba import int64, uint64

from ...jit import inline
from ...model.phrases import ORIENTATIONS
from ..interface import END, LOSS, OPTION, SOURCE, SPAN, START, TARGET, Beam
from ..scoring import LIMIT, MIX
from .coverage import NO_START
from .options import Options
from .selection import LOWEST, best_of
from .spans import Spans
from .workspace import Workspace


@inline
def _swap_start(edge: np.void, start: int, reorders: bool) -> int:
    """The span's start, if a swap can follow it. Leaving it out otherwise lets more states recombine."""
    before = start - 1 - edge["first_gap"]
    return start if reorders & (before >= 0) & (edge["window"] >> (before & 63) & 1 == 0) else NO_START


@inline
def _signature(work: Workspace, candidate: int, spans: Spans, pool: Options, reorders: bool) -> int:
    edge = work.edges.records[work.candidates.edges[candidate]]
    forward = pool.options[work.candidates.options[candidate]]["forward"]
    code = (edge["window"] * MIX + edge["first_gap"]) * MIX + spans.ends[edge["span"]]
    code = code * MIX + _swap_start(edge, spans.starts[edge["span"]], reorders)
    for orientation in range(ORIENTATIONS):
        code = code * MIX + forward[orientation]
    for lm in range(work.candidates.lm_states.shape[1]):
        code = code * MIX + work.candidates.lm_states[candidate, lm]
    return code * MIX


@inline
def recombine(
    work: Workspace, count: int, spans: Spans, pool: Options, reorders: bool, complete: bool
) -> int:
    """Group the candidates by state, and return the number of states. Complete ones all have the same."""
    states, merits = work.states, work.candidates.merits
    for candidate in range(count):
        states.signatures[candidate] = 0 if complete else _signature(work, candidate, spans, pool, reorders)
    # A free slot holds a candidate that has whichever signature is sought, and loses to all.
    mask, nobody, distinct = len(states.table) - 1, uint64(count), 0
    merits[nobody] = LOWEST
    for slot in range(len(states.table)):
        states.table[slot] = nobody
    for candidate in range(count):
        signature = states.signatures[nobody] = states.signatures[candidate]
        slot = uint64(signature >> 40 & mask)
        while states.signatures[states.table[slot]] != signature:
            slot = uint64(int64(slot) + 1 & mask)
        rival = int64(states.table[slot])
        states.table[slot] = rival ^ (rival ^ candidate) & -int64(merits[candidate] > merits[uint64(rival)])
        states.winners[candidate] = slot
    for candidate in range(count):
        states.winners[candidate] = states.table[states.winners[candidate]]
        wins = states.winners[candidate] == candidate
        states.merits[candidate] = LOWEST + (merits[candidate] - LOWEST) * wins
        distinct += wins
    return distinct


@inline
def prune(
    work: Workspace,
    count: int,
    distinct: int,
    spans: Spans,
    pool: Options,
    reorders: bool,
    beam: Beam,
    stack: int,
) -> None:
    """Make hypotheses of the best states' winners, which are left in `candidates.chosen`."""
    stacks, candidates, states = work.stacks, work.candidates, work.states
    best = -LIMIT
    for candidate in range(count):
        best = max(best, candidates.merits[candidate])
    size = best_of(states.merits, count, min(distinct, beam.hypotheses), candidates.chosen)
    stacks.sizes[stack & stacks.ring] = size
    stacks.levels[stack & stacks.ring] = stacks.levels[stack - 1 & stacks.ring] + (best if count else 0)
    for index in range(size):
        candidate, place = (
            candidates.chosen[index],
            uint64((stack & stacks.ring) * beam.hypotheses + index),
        )
        edge, option = (
            work.edges.records[candidates.edges[candidate]],
            pool.options[candidates.options[candidate]],
        )
        stacks.first_gaps[place], stacks.windows[place] = edge["first_gap"], edge["window"]
        stacks.last_starts[place] = _swap_start(edge, spans.starts[edge["span"]], reorders)
        stacks.last_ends[place] = spans.ends[edge["span"]]
        merit = candidates.merits[candidate] - best - edge["detour"]
        for orientation in range(ORIENTATIONS):
            stacks.scores[place, orientation] = merit + option["forward"][orientation]
        for lm in range(stacks.lm_states.shape[1]):
            stacks.lm_states[place, lm] = candidates.lm_states[candidate, lm]


@inline
def record_arcs(
    work: Workspace,
    count: int,
    spans: Spans,
    pool: Options,
    beam: Beam,
    stack: int,
    keep_losers: bool,
    arcs: np.ndarray,
) -> int:
    """Write the arcs into the stack's hypotheses, and return their number."""
    stacks, candidates, states = work.stacks, work.candidates, work.states
    size, written = stacks.sizes[stack & stacks.ring], 0
    for index in range(count):
        states.places[index] = -1
    for index in range(size):
        states.places[candidates.chosen[index]] = index
    for index in range(count if keep_losers else size):
        candidate = np.uint32(index) if keep_losers else candidates.chosen[index]
        winner, edge = states.winners[candidate], work.edges.records[candidates.edges[candidate]]
        start, end = spans.starts[edge["span"]], spans.ends[edge["span"]]
        origin = stack - (end - start)
        arc = arcs[uint64(written)]
        arc[SOURCE] = edge["source"] + (origin & ~stacks.ring) * beam.hypotheses
        arc[TARGET] = stack * beam.hypotheses + states.places[winner]
        arc[START], arc[END], arc[OPTION] = start, end, pool.options[candidates.options[candidate]]["row"]
        arc[SPAN] = edge["span"] - spans.by_end[0]
        arc[LOSS] = candidates.merits[winner] - candidates.merits[candidate]
        written += states.places[winner] >= 0
    return written
