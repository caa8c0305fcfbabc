"""What a back end is given and what it returns. All back ends return the same, to the last bit."""

from typing import NamedTuple, Protocol

import numpy as np

from ..model.phrases import PhraseTable
from ..ragged import Ragged
from .scoring import Scoring

SOURCE, TARGET, START, END, SPAN, OPTION, LOSS = range(7)
ARC_FIELDS = 7
COPY = -1

FAR = 255
"""The distance between two nodes that no path joins."""
NO_DISTANCES = np.zeros((0, 0), np.uint8)
"""In a sentence, the distance between two positions is their difference."""
NEED_BITS = 63


class Beam(NamedTuple):
    """The effort of each step: it scores so many candidates, and keeps so many of them as hypotheses."""

    hypotheses: int
    candidates: int


class Order(NamedTuple):
    """What zones and walls ask of sentences. A hypothesis that obeys both rules can always be completed.

    needs: int64 [spans] for each: the words that must be covered before the span is taken. Bit `i` stands
        for word `start - NEED_BITS + i`.
    zones: int32 [words, 2 * depth] for each: the start and end of every zone that holds the word, padded with
        zeros. A span must overlap each zone that holds the last phrase's last word and is not yet covered.
    """

    needs: Ragged
    zones: Ragged


class Matches(NamedTuple):
    """Lattices or sentences, already matched with the phrase table. Nodes play the part of positions.

    spans: int32 [spans, 4] for each lattice, by their ends: start, end, trie node, and weighted input score.
    distances: uint8 [nodes, 2 * reach + 1] for each: the fewest arcs to the node so much further on, or FAR.
        Any two nodes within the distortion limit, and within the window, are at most `reach` apart.
        Sentences have no columns here, and their `reach` is 0: the distortion limit takes its place.
    supplied: further phrases, with no trie, table limit or COPY. In `spans` they are numbered after the
        model's trie nodes, and in `Graphs` their options after the model's.
    """

    spans: Ragged
    distances: Ragged
    supplied: PhraseTable | None = None
    order: Order | None = None

    @property
    def rows(self) -> int:
        return self.spans.rows

    @property
    def offsets(self) -> np.ndarray:
        return self.distances.offsets

    @property
    def lengths(self) -> np.ndarray:
        return self.distances.lengths

    @property
    def reach(self) -> int:
        return self.distances.values.shape[1] // 2

    @property
    def by_end(self) -> np.ndarray:
        """The spans that end after node `i` of the batch run from `by_end[i]` to `by_end[i + 1]`."""
        ends = self.spans.values[:, 1] + np.repeat(self.offsets[:-1], self.spans.lengths)
        return np.searchsorted(ends, np.arange(self.offsets[-1] + 1), "right")

    @property
    def complete(self) -> np.ndarray:
        """For each lattice, whether a span ends at its last node. Only then can spans cover it."""
        by_end, last = self.by_end, self.offsets[1:]
        return (self.lengths > 0) & (by_end[last] > by_end[last - 1])

    def take(self, rows: np.ndarray) -> "Matches":
        order = self.order and Order(self.order.needs.take(rows), self.order.zones.take(rows))
        return Matches(self.spans.take(rows), self.distances.take(rows), self.supplied, order)


class Graphs(NamedTuple):
    """The search graph of each sentence, without the arcs that lie on no complete path.

    arcs: int32 [arcs, ARC_FIELDS] for each sentence, in order of covered words. An arc goes from hypothesis
        SOURCE to hypothesis TARGET by translating the words START to END, the sentence's span number SPAN,
        with the table's OPTION or by a COPY. LOSS is how much worse it is than the best arc into TARGET.
        Hypothesis `i` of those that cover `c` words has the number `c * beam.hypotheses + i`.
    pruned: bool for each sentence: whether the beam left anything out.
    """

    arcs: Ragged
    pruned: np.ndarray


class Backend(Protocol):
    def batch_bytes(self, n: int) -> int:
        """How much source text makes a good batch, when each sentence is to get `n` translations."""

    def search(self, sentences: Ragged | Matches, scoring: Scoring, beam: Beam, keep_losers: bool) -> Graphs:
        """Search sentences of word ids, or lattices. Without `keep_losers`, a graph is just the best path."""


def most_spans(by_end: np.ndarray, reach: int) -> int:
    """The most spans that can lead to one stack: they end less than `reach` from its number."""
    later = np.minimum(np.arange(len(by_end)) + 2 * reach - 1, len(by_end) - 1)
    return int((by_end[later] - by_end).max())
