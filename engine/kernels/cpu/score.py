"""Step two: replace each candidate's LM estimate by the LM's score across the phrase boundary."""

import numpy as np
from numba import int64, uint64

from ...jit import inline
from ...model.ngram import END, Automaton, find_entry, home_bucket, lm_step, state_of, weight_of
from .intrinsics import prefetch
from .options import NO_WORD, Options, weigh
from .selection import clamp
from .workspace import Candidates, Workspace


@inline
def _key(state: int, word: int) -> int:
    return int64(state) << 32 | word


@inline
def _walk(lm: Automaton, weight: np.float32, steps: np.ndarray, candidates: Candidates, count: int) -> None:
    """Read on in each phrase until the LM has forgotten all that came before it, or the phrase ends.

    From there on, the scores without context are right. All walks advance together, one look-up a round,
    so that their cache misses overlap.
    """
    walks = candidates.walks
    while count:
        for index in range(count):
            walk = walks[index]
            walk["bucket"] = home_bucket(_key(walk["state"], steps[walk["step"]]["word"]), len(lm.buckets))
            prefetch(lm.buckets, walk["bucket"])
            prefetch(lm.backoffs, walk["state"])
        left = 0
        for index in range(count):
            walk = walks[index]
            candidate, step, state = walk["candidate"], walk["step"], walk["state"]
            found, entry = find_entry(lm.buckets, _key(state, steps[step]["word"]), int64(walk["bucket"]))
            # Masks, since a branch on `found` would be mispredicted half the time.
            hit = -int64(found)
            entry = entry & hit | lm.backoffs[state] & ~hit
            change = weigh(weight, weight_of(entry)) - (steps[step]["score"] & hit)
            candidates.merits[candidate] = clamp(candidates.merits[candidate] + change)
            following = steps[step + found]
            candidates.chosen[candidate] = state_of(entry) | int64(following["word"] == NO_WORD) << 31
            walk = walks[uint64(left)]
            walk["candidate"], walk["step"], walk["state"] = candidate, step + found, state_of(entry)
            left += (following["word"] != NO_WORD) & (following["state"] != state_of(entry))
        count = left


@inline
def score(work: Workspace, count: int, pool: Options, lm: Automaton, number: int, weight: np.float32) -> None:
    """Correct the merits for LM `number`, and note its state after each candidate."""
    candidates, active = work.candidates, 0
    for index in range(count):
        option = pool.options[candidates.options[index]]
        prefetch(pool.steps, option["steps"] + number * (option["length"] + 1))
    for index in range(count):
        option = pool.options[candidates.options[index]]
        state = work.stacks.lm_states[work.edges.records[candidates.edges[index]]["source"], number]
        walk = candidates.walks[uint64(active)]
        walk["candidate"], walk["state"] = index, state
        walk["step"] = option["steps"] + number * (option["length"] + 1)
        candidates.chosen[index] = state | int64(option["length"] == 0) << 31
        active += (option["length"] != 0) & (state != 0)
    _walk(lm, weight, pool.steps, candidates, active)
    for index in range(count):
        option = pool.options[candidates.options[index]]
        alone = pool.steps[option["steps"] + number * (option["length"] + 1) + option["length"]]["state"]
        reached = int64(candidates.chosen[index])
        mask = -(reached >> 31)
        candidates.lm_states[index, number] = reached & 0x7FFFFFFF & mask | alone & ~mask


@inline
def end_sentence(candidates: Candidates, count: int, lm: Automaton, number: int, weight: np.float32) -> None:
    for index in range(count):
        closing, _ = lm_step(lm, int64(candidates.lm_states[index, number]), END)
        candidates.merits[index] = clamp(candidates.merits[index] + weigh(weight, closing))
