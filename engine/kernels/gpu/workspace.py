"""The memory in which sentences are searched. Every tensor has a fixed share, a *room*, for each program.

A hypothesis's *merit* is its score plus its future cost. Merits are stored relative to the best in their
stack, whose own merit is the stack's *level*, so they fit an int32 however long the sentence is.
"""

from typing import NamedTuple

import torch
import triton.language as tl
from torch import Tensor

from ...model.phrases import ORIENTATIONS
from ..interface import ARC_FIELDS, Beam
from .constants import NONE
from .selection import Choice


class Shape(NamedTuple):
    """What a batch needs room for.

    reach: how far beyond the first gap a span may end, unless it starts there.
    ring: a power of two above the longest span.
    spans, options: the most spans that lead to one stack, and the most options of a span.
    """

    reach: int
    ring: int
    spans: int
    options: int


class Room(NamedTuple):
    """A program's number, and the sizes of its share. `arcs` is the width of the trail.

    They reach the kernel one by one, since Triton would compile anew for each pattern of sizes in a tuple.
    """

    number: tl.tensor
    ring: tl.tensor
    hypotheses: tl.tensor
    candidates: tl.tensor
    edges: tl.tensor
    ranks: tl.tensor
    slots: tl.tensor
    arcs: tl.tensor


class Place(NamedTuple):
    """Where a program is: its room, its sentence's offset and length, and the stack that it fills."""

    room: Room
    offset: tl.tensor
    words: tl.tensor
    stack: tl.tensor


class Stacks(NamedTuple):
    """The latest stacks: `sizes` and `levels` are [ring], the others [ring, hypotheses].

    scores: [ORIENTATIONS] each: the merit without future distortion, and with the last phrase's forward
        reordering score.
    """

    sizes: Tensor
    levels: Tensor
    first_gaps: Tensor
    windows: Tensor
    last_starts: Tensor
    last_ends: Tensor
    scores: Tensor
    lm_states: Tensor


class Candidates(NamedTuple):
    """What each would be as a hypothesis, and the slot of its state in `states`."""

    sources: Tensor
    spans: Tensor
    options: Tensor
    first_gaps: Tensor
    windows: Tensor
    merits: Tensor
    lm_states: Tensor
    slots: Tensor


class Workspace(NamedTuple):
    """A step makes three choices.

    edges: among pairs of a span that ends near the stack and a hypothesis that may take it.
    proposals: among the options of the chosen edges. A name is the edge's place times `ranks`, plus a rank.
    survivors: among the chosen proposals, the candidates, of which only each state's best has a score.
    states: int64 [slots, 2], open-addressed: a state's signature and its best candidate, or zeros.
    """

    stacks: Stacks
    edges: Choice
    proposals: Choice
    survivors: Choice
    candidates: Candidates
    states: Tensor


class Trail(NamedTuple):
    """What the search of a batch leaves behind. It has a row for each stack of each sentence.

    arcs: int32 [words, width, ARC_FIELDS]. An arc stands at its candidate's number if losers are kept,
        and else at its hypothesis's. Unused places hold NONE.
    useful: bool [words, width]: whether the arc lies on a complete path.
    live: int8 [words, hypotheses]: the same of the stack before. The final hypothesis always is.
    pruned: int8 [sentences]: whether the beam left anything out.
    """

    arcs: Tensor
    useful: Tensor
    live: Tensor
    pruned: Tensor


def allocate_trail(sentences: int, words: int, beam: Beam, keep_losers: bool, device: str) -> Trail:
    def full(value: int, dtype: torch.dtype, *shape: int) -> Tensor:
        return torch.full(shape, value, dtype=dtype, device=device)

    width = beam.candidates if keep_losers else beam.hypotheses
    return Trail(
        arcs=full(NONE.value, torch.int32, words, width, ARC_FIELDS),
        useful=full(False, torch.bool, words, width),
        live=full(0, torch.int8, words, beam.hypotheses),
        pruned=full(0, torch.int8, sentences),
    )


def allocate(rooms: int, beam: Beam, shape: Shape, lms: int, device: str) -> Workspace:
    def empty(*shape: int, dtype: torch.dtype = torch.int32) -> Tensor:
        return torch.empty((rooms, *shape), dtype=dtype, device=device)

    def choice(width: int, wanted: int) -> Choice:
        return Choice(empty(width), empty(width), empty(wanted), empty(wanted))

    (hypotheses, size), (_, ring, spans, options) = beam, shape
    stacks = Stacks(
        sizes=empty(ring),
        levels=empty(ring, dtype=torch.int64),
        first_gaps=empty(ring, hypotheses),
        windows=empty(ring, hypotheses, dtype=torch.int64),
        last_starts=empty(ring, hypotheses),
        last_ends=empty(ring, hypotheses),
        scores=empty(ring, hypotheses, ORIENTATIONS, dtype=torch.int64),
        lm_states=empty(ring, hypotheses, lms),
    )
    candidates = Candidates(
        sources=empty(size),
        spans=empty(size),
        options=empty(size),
        first_gaps=empty(size),
        windows=empty(size, dtype=torch.int64),
        merits=empty(size),
        lm_states=empty(size, lms),
        slots=empty(size),
    )
    slots = 4 << (size - 1).bit_length()
    choices = choice(spans * hypotheses, size), choice(size * options, size), choice(size, hypotheses)
    return Workspace(stacks, *choices, candidates, empty(slots, 2, dtype=torch.int64).zero_())


def room_bytes(beam: Beam, shape: Shape, lms: int) -> int:
    (hypotheses, size), (_, ring, spans, options) = beam, shape
    return hypotheses * (ring * (56 + 4 * lms) + 8 * spans + 8) + size * (184 + 4 * lms + 8 * options)
