"""What a back end is given and what it returns. All back ends return the same, to the last bit."""

from typing import NamedTuple, Protocol

import numpy as np

from ..ragged import Ragged
from .scoring import Scoring

SOURCE, TARGET, START, END, OPTION, LOSS = range(6)
ARC_FIELDS = 6
COPY = -1


class Beam(NamedTuple):
    """The effort of each step: it scores so many candidates, and keeps so many of them as hypotheses."""

    hypotheses: int
    candidates: int


class Graphs(NamedTuple):
    """The search graph of each sentence, without the arcs that lie on no complete path.

    arcs: int32 [arcs, ARC_FIELDS] for each sentence, in order of covered words. An arc goes from hypothesis
        SOURCE to hypothesis TARGET by translating the words START to END with the table's OPTION, or by a
        COPY of the word. LOSS is how much worse it is than the best arc into TARGET. Hypothesis `i` of those
        that cover `c` words has the number `c * beam.hypotheses + i`.
    pruned: bool for each sentence: whether the beam left anything out.
    """

    arcs: Ragged
    pruned: np.ndarray


class Backend(Protocol):
    def batch_bytes(self, n: int) -> int:
        """How much source text makes a good batch, when each sentence is to get `n` translations."""

    def search(self, sentences: Ragged, scoring: Scoring, beam: Beam, keep_losers: bool) -> Graphs:
        """Search each sentence of word ids. Without `keep_losers`, each graph is just the best path."""
