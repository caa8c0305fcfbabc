"""The memory in which a batch is searched. Every tensor has a fixed share for each sentence.

A hypothesis's *merit* is its score plus its future cost. Merits are stored relative to the best in their
stack, whose own merit is the stack's *level*, so they fit an int32 however long the sentence is.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from ...model.ngram import BEGIN
from ...model.phrases import ORIENTATIONS
from ..interface import Beam
from .constants import NONE
from .selection import Choice
from .tensors import LM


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


class Stacks(NamedTuple):
    """The latest stacks of each sentence: `sizes` and `levels` are [ring], the others [ring, hypotheses].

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
    ring: int
    hypotheses: int


class Candidates(NamedTuple):
    """[sentences, candidates]: what each would be as a hypothesis, and the slot of its state in `States`."""

    sources: Tensor
    spans: Tensor
    options: Tensor
    first_gaps: Tensor
    windows: Tensor
    merits: Tensor
    lm_states: Tensor
    slots: Tensor


class States(NamedTuple):
    """table: int64 [sentences, slots, 2], open-addressed: a state's signature, and its best candidate."""

    table: Tensor
    slots: int


class Workspace(NamedTuple):
    """A step makes three choices.

    edges: among all pairs of a span that ends near the stack and a place in the stack that it comes from.
    proposals: among the options of the chosen edges; each edge has room for `options`.
    survivors: among the chosen proposals, the candidates, of which only each state's best has a score.
    """

    stacks: Stacks
    edges: Choice
    proposals: Choice
    survivors: Choice
    candidates: Candidates
    states: States
    options: int


def allocate(sentences: int, beam: Beam, shape: Shape, lms: tuple[LM, ...], device: str) -> Workspace:
    """With stack 0 filled in."""

    def zeros(*shape: int, dtype: torch.dtype = torch.int32) -> Tensor:
        return torch.zeros((sentences, *shape), dtype=dtype, device=device)

    def choice(width: int, wanted: int) -> Choice:
        width += -width % 16  # Triton compiles anew for sizes that are not multiples of 16.
        return Choice(zeros(width), zeros(), zeros(wanted), zeros(), zeros(), width, wanted)

    (hypotheses, size), (_, ring, spans, options) = beam, shape
    stacks = Stacks(
        sizes=zeros(ring) + 1,
        levels=zeros(ring, dtype=torch.int64),
        first_gaps=zeros(ring, hypotheses),
        windows=zeros(ring, hypotheses, dtype=torch.int64),
        last_starts=zeros(ring, hypotheses) + NONE.value,
        last_ends=zeros(ring, hypotheses),
        scores=zeros(ring, hypotheses, ORIENTATIONS, dtype=torch.int64),
        lm_states=zeros(ring, hypotheses, len(lms)),
        ring=ring,
        hypotheses=hypotheses,
    )
    for number, lm in enumerate(lms):
        stacks.lm_states[:, 0, 0, number] = lm.unigrams[BEGIN].to(device) & 0xFFFFFFFF
    candidates = Candidates(
        sources=zeros(size),
        spans=zeros(size),
        options=zeros(size),
        first_gaps=zeros(size),
        windows=zeros(size, dtype=torch.int64),
        merits=zeros(size),
        lm_states=zeros(size, len(lms)),
        slots=zeros(size),
    )
    slots = 4 << (size - 1).bit_length()
    choices = choice(spans * hypotheses, size), choice(size * options, size), choice(size, hypotheses)
    return Workspace(stacks, *choices, candidates, States(zeros(slots, 2, dtype=torch.int64), slots), options)
