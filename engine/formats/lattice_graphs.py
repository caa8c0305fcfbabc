"""Lattices as lists of arcs, the form in which they are easy to change."""

from typing import NamedTuple

import numpy as np

from ..jit import lean_kernel
from ..ragged import Ragged, offsets_of
from ..strings import StringTable
from .lattices import Lattices
from .phrase_pairs import LOG_FLOOR


class Graphs(NamedTuple):
    """Nodes are numbered through all graphs, so that arcs go forward. An empty graph has one node.

    offsets: int64 [graphs + 1]: graph `i` starts at node `offsets[i]` and ends at `offsets[i + 1] - 1`.
    times: float64 [nodes]: seconds, or NaN where they are not known.
    sources, targets: int64 [arcs], in the order of `sources`.
    words: int32 [arcs], numbers in `vocabulary`, whose word 0 is the empty string.
    scores: float64 [arcs, scores], natural logs.
    """

    offsets: np.ndarray
    times: np.ndarray
    sources: np.ndarray
    targets: np.ndarray
    words: np.ndarray
    scores: np.ndarray
    vocabulary: StringTable

    @staticmethod
    def of(lattices: Lattices) -> "Graphs":
        offsets = lattices.offsets + np.arange(lattices.count + 1)
        nodes = np.delete(np.arange(offsets[-1]), offsets[1:] - 1)
        sources = np.repeat(nodes, lattices.words.lengths)
        return Graphs(
            offsets,
            np.full(offsets[-1], np.nan),
            sources,
            sources + lattices.jumps,
            lattices.words.values,
            lattices.scores.astype(np.float64),
            lattices.vocabulary,
        )

    def lattices(self) -> Lattices:
        return Lattices(
            self.offsets - np.arange(self.count + 1),
            Ragged(self.words, np.delete(self.leaving, self.lasts)),
            (self.targets - self.sources).astype(np.int32),
            np.maximum(self.scores, LOG_FLOOR).astype(np.float32),
            self.vocabulary,
        )

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self.offsets) - 1

    @property
    def nodes(self) -> int:
        return len(self.times)

    @property
    def firsts(self) -> np.ndarray:
        return self.offsets[:-1]

    @property
    def lasts(self) -> np.ndarray:
        return self.offsets[1:] - 1

    @property
    def owners(self) -> np.ndarray:
        """The graph of each node."""
        return np.repeat(np.arange(self.count), np.diff(self.offsets))

    @property
    def leaving(self) -> np.ndarray:
        """The arcs from `leaving[node]` to `leaving[node + 1]` leave a node."""
        return offsets_of(np.bincount(self.sources, minlength=self.nodes))

    def with_arcs(self, arcs: np.ndarray) -> "Graphs":
        """Only the arcs that a mask or an array of numbers picks."""
        return self._replace(
            sources=self.sources[arcs],
            targets=self.targets[arcs],
            words=self.words[arcs],
            scores=self.scores[arcs],
        )

    def in_order(self) -> "Graphs":
        """With the arcs in the order of their sources again."""
        return self.with_arcs(np.argsort(self.sources, kind="stable"))

    def reached(self) -> np.ndarray:
        """Whether a path leads from the start to each node."""
        marks = np.zeros(self.nodes, np.bool_)
        marks[self.firsts] = True
        _spread(marks, self.sources, self.targets)
        return marks

    def trimmed(self) -> "Graphs":
        """Without the nodes and arcs that are on no path from start to end. Each graph must have a path."""
        kept = np.zeros(self.nodes, np.bool_)
        kept[self.lasts] = True
        _spread(kept, self.targets[::-1].copy(), self.sources[::-1].copy())
        kept &= self.reached()
        numbers = offsets_of(kept)
        graphs = self.with_arcs(kept[self.sources] & kept[self.targets])
        return graphs._replace(
            offsets=numbers[self.offsets],
            times=self.times[kept],
            sources=numbers[graphs.sources],
            targets=numbers[graphs.targets],
        )


@lean_kernel
def _spread(marks: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> None:
    for arc in range(len(sources)):
        marks[targets[arc]] |= marks[sources[arc]]
