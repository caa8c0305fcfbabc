"""Lattices as lists of arcs, the form in which they are easy to change."""

from collections.abc import Sequence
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
    def without_arcs(count: int) -> "Graphs":
        nowhere, words, scores = np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros((0, 1))
        return Graphs(
            np.arange(count + 1), np.zeros(count), nowhere, nowhere, words, scores, StringTable.of([""])
        )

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

    @staticmethod
    def concatenate(parts: Sequence["Graphs"]) -> "Graphs":
        vocabulary = StringTable.of([""])
        shifted = list(zip(parts, offsets_of([part.nodes for part in parts]), strict=False))
        return Graphs(
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.times for part in parts]),
            np.concatenate([part.sources + shift for part, shift in shifted]),
            np.concatenate([part.targets + shift for part, shift in shifted]),
            np.concatenate([vocabulary.add_rows(part.vocabulary.strings)[part.words] for part in parts]),
            np.concatenate([part.scores for part in parts]),
            vocabulary,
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

    def from_start(self, weights: np.ndarray, best: bool = False) -> np.ndarray:
        """For each node, the log-sum, or the `best`, of the total weights of the paths that lead to it."""
        return _path_totals(self.firsts, self.nodes, self.sources, self.targets, weights, best)

    def to_end(self, weights: np.ndarray, best: bool = False) -> np.ndarray:
        """`from_start`, for the paths from each node to the end."""
        return _path_totals(
            self.lasts, self.nodes, self.targets[::-1], self.sources[::-1], weights[::-1], best
        )

    def normalized(self) -> "Graphs":
        """With one score, such that the arcs from a node add up to 1, and paths keep their proportions."""
        weights = self.scores.sum(axis=1)
        rest = self.to_end(weights)
        return self._replace(scores=np.minimum(weights + rest[self.targets] - rest[self.sources], 0)[:, None])

    def reached(self) -> np.ndarray:
        """Whether a path leads from the start to each node."""
        return self.from_start(np.zeros(len(self.words)), best=True) == 0

    def trimmed(self) -> "Graphs":
        """Without the nodes and arcs that are on no path from start to end."""
        kept = self.reached() & (self.to_end(np.zeros(len(self.words)), best=True) == 0)
        kept[self.lasts] = True
        numbers = offsets_of(kept)
        graphs = self.with_arcs(kept[self.sources] & kept[self.targets])
        return graphs._replace(
            offsets=numbers[self.offsets],
            times=self.times[kept],
            sources=numbers[graphs.sources],
            targets=numbers[graphs.targets],
        )


def _path_totals(
    origins: np.ndarray, nodes: int, sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, best: bool
) -> np.ndarray:
    totals = np.full(nodes, -np.inf)
    totals[origins] = 0
    _spread(totals, sources.copy(), targets.copy(), weights.copy(), best)
    return totals


@lean_kernel
def _spread(
    totals: np.ndarray, sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, best: bool
) -> None:
    for arc in range(len(sources)):
        old, new = totals[targets[arc]], totals[sources[arc]] + weights[arc]
        totals[targets[arc]] = max(old, new) if best else np.logaddexp(old, new)
