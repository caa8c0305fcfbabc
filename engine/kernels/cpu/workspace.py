"""The memory in which one thread searches one sentence after another.

A hypothesis's *merit* is its score plus its future cost. Merits are stored relative to the best in their
stack, whose own merit is the stack's *level*, so they fit an int32 however long the sentence is.
"""

from typing import NamedTuple

import numpy as np

from ...intrinsics import LANES
from ...model.phrases import ORIENTATIONS
from ..interface import Beam

EDGE = np.dtype(
    [
        ("window", "i8"),
        ("first_gap", "i4"),
        ("span", "u4"),
        ("source", "u4"),  # the hypothesis's place in `Stacks`
        ("regrets", "u4"),  # where those of the span's options start, for this orientation
        ("count", "u4"),
        ("detour", "i4"),  # the future distortion in its bound
    ]
)


class Stacks(NamedTuple):
    """The hypotheses of the latest stacks, in a ring. Stack `s` starts at `(s & ring) * beam.hypotheses`.

    scores: int64 [hypotheses, ORIENTATIONS]: the merit without future distortion, and with the last
        phrase's forward reordering score.
    furthest: int32 [stacks, starts, hypotheses]: where a span from each start may end at most. The starts
        are the `reach - 1` positions to each side of the stack's number, and that one.
    """

    ring: int
    sizes: np.ndarray
    levels: np.ndarray
    first_gaps: np.ndarray
    windows: np.ndarray
    last_starts: np.ndarray
    last_ends: np.ndarray
    scores: np.ndarray
    lm_states: np.ndarray
    furthest: np.ndarray


class Edges(NamedTuple):
    """The pairs of a hypothesis and a span that lead to the current stack, and their best estimates."""

    records: np.ndarray
    bounds: np.ndarray
    open: np.ndarray


class Candidates(NamedTuple):
    """The pairs of an edge and an option. `chosen`, `walks` and `buckets` are scratch."""

    edges: np.ndarray
    options: np.ndarray
    merits: np.ndarray
    lm_states: np.ndarray
    chosen: np.ndarray
    walks: np.ndarray
    buckets: np.ndarray


class States(NamedTuple):
    """Recombination. All but `table` have a place for each candidate.

    table: uint32, open-addressed: the best candidate so far with some signature.
    winners: the best candidate with the same state.
    merits: the merit of a winner, and LOWEST for the others.
    places: a winner's place in its stack, or -1.
    """

    table: np.ndarray
    signatures: np.ndarray
    winners: np.ndarray
    merits: np.ndarray
    places: np.ndarray


class Workspace(NamedTuple):
    future: np.ndarray
    stacks: Stacks
    edges: Edges
    candidates: Candidates
    states: States


WALK = np.dtype([("step", "u4"), ("last", "u4"), ("state", "u4"), ("merit", "i4")])


def allocate(beam: Beam, words: int, longest_span: int, spans: int, reach: int, lms: int) -> Workspace:
    """For sentences of so many `words`, with at most so many `spans` leading to one stack."""
    ring = (1 << longest_span.bit_length()) - 1
    size = (ring + 1) * beam.hypotheses + LANES
    stacks = Stacks(
        ring,
        np.empty(ring + 1, np.int64),
        np.empty(ring + 1, np.int64),
        np.empty(size, np.int32),
        np.empty(size, np.int64),
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.empty((size, ORIENTATIONS), np.int64),
        np.empty((size, lms), np.uint32),
        np.empty((ring + 1, 2 * reach - 1, -(-beam.hypotheses // LANES) * LANES), np.int32),
    )
    size = (spans + 1) * beam.hypotheses + LANES
    edges = Edges(np.empty(size, EDGE), np.empty(size, np.int32), np.empty(size, np.uint32))
    size = 4 * beam.candidates + 2 * LANES
    candidates = Candidates(
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.int32),
        np.empty((size, lms), np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, WALK),
        np.empty(size, np.uint32),
    )
    size = beam.candidates + LANES
    states = States(
        np.empty(16 << (beam.candidates - 1).bit_length(), np.uint32),
        np.zeros(size, np.int64),
        np.empty(size, np.uint32),
        np.empty(size, np.int32),
        np.empty(size, np.int32),
    )
    return Workspace(np.empty((words + 1, reach + 1), np.int64), stacks, edges, candidates, states)
