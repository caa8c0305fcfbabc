"""Step two: replace each candidate's LM estimate by the LM's score across the phrase boundary."""

import numpy as np
from numba import int64, uint64

from ...intrinsics import prefetch
from ...jit import inline
from ...model.ngram import END, Automaton, find_entry, home_bucket, lm_step, state_of, weight_of
from .options import NO_WORD, Options, weigh
from .selection import clamp
from .workspace import Candidates, Workspace


@inline
def _key(state: int, word: int) -> int:
    return int64(state) << 32 | word


@inline
def _look_up(
    lm: Automaton, weight: np.float32, steps: np.ndarray, candidates: Candidates, index: int
) -> None:
    """Take an arc or a back-off. It uses masks, since a branch would be mispredicted half the time."""
    walk, bucket = candidates.walks[candidates.chosen[index]], int64(candidates.buckets[index])
    step = steps[walk["step"]]
    found, entry = find_entry(lm.buckets, _key(walk["state"], step["word"]), bucket)
    hit = -int64(found)
    entry = entry & hit | lm.backoffs[walk["state"]] & ~hit
    walk["merit"] = clamp(walk["merit"] + weigh(weight, weight_of(entry)) - (step["score"] & hit))
    walk["step"] += found
    walk["state"] = state_of(entry)


@inline
def _walk(lm: Automaton, weight: np.float32, steps: np.ndarray, candidates: Candidates, count: int) -> None:
    """Read on in each phrase until the LM has forgotten all that came before it, or the phrase ends.

    From there on, the scores without context are right. All walks advance together, one look-up a round,
    so that their cache misses overlap. Shorter contexts have lower numbers, so no walk backs off from ROOT.
    """
    walks, active = candidates.walks, candidates.chosen
    while count:
        left = 0
        for index in range(count):
            walk = walks[active[index]]
            active[uint64(left)] = active[index]
            left += (steps[walk["step"]]["word"] != NO_WORD) & (steps[walk["step"]]["state"] < walk["state"])
        count = left
        for index in range(count):
            walk = walks[active[index]]
            bucket = home_bucket(_key(walk["state"], steps[walk["step"]]["word"]), len(lm.buckets))
            candidates.buckets[index] = bucket
            prefetch(lm.buckets, bucket)
            prefetch(lm.backoffs, walk["state"])
        for index in range(count):
            _look_up(lm, weight, steps, candidates, index)


@inline
def score(work: Workspace, count: int, pool: Options, lm: Automaton, number: int, weight: np.float32) -> None:
    """Correct the merits for LM `number`, and note its state after each candidate."""
    candidates = work.candidates
    for index in range(count):
        option, walk = pool.options[candidates.options[index]], candidates.walks[index]
        step = option["steps"] + number * (option["length"] + 1)
        prefetch(pool.steps, step)
        walk["step"], walk["last"], walk["merit"] = step, step + option["length"], candidates.merits[index]
        walk["state"] = work.stacks.lm_states[work.edges.records[candidates.edges[index]]["source"], number]
        candidates.chosen[index] = index
    _walk(lm, weight, pool.steps, candidates, count)
    for index in range(count):
        walk = candidates.walks[index]
        ended = -int64(walk["step"] == walk["last"])
        candidates.lm_states[index, number] = (
            walk["state"] & ended | pool.steps[walk["last"]]["state"] & ~ended
        )
        candidates.merits[index] = walk["merit"]


@inline
def end_sentence(candidates: Candidates, count: int, lm: Automaton, number: int, weight: np.float32) -> None:
    for index in range(count):
        closing, _ = lm_step(lm, int64(candidates.lm_states[index, number]), END)
        candidates.merits[index] = clamp(candidates.merits[index] + weigh(weight, closing))
