"""Word lattices as arrays. A confusion network is a lattice whose arcs all jump one node."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..ragged import Ragged, offsets_of
from ..strings import StringTable

EMPTY = 0
"""The word of an arc that stands for nothing."""
EMPTY_SPELLING = "*EPS*"


class Lattices(NamedTuple):
    """A lattice's nodes are numbered so that arcs go forward. Each is on a path from first to last.

    The last node has no arcs and no row here, so an empty lattice has no nodes.

    offsets: int64 [lattices + 1]: lattice `i` has the nodes from `offsets[i]` to `offsets[i + 1]`.
    words: int32, a row for each node: the word of each arc that leaves it, as a number in `vocabulary`.
    jumps: int32 [arcs]: how many nodes further on the arc ends; 1 or more.
    scores: float32 [arcs, scores], natural logs of at least -100.
    vocabulary: word 0 is the empty string. No word holds a space, tab, CR or LF.
    """

    offsets: np.ndarray
    words: Ragged
    jumps: np.ndarray
    scores: np.ndarray
    vocabulary: StringTable

    @staticmethod
    def concatenate(parts: Sequence["Lattices"]) -> "Lattices":
        """Parts that have arcs must have the same number of scores."""
        vocabulary = StringTable.of([""])
        words = [
            Ragged(vocabulary.add_rows(part.vocabulary.strings)[part.words.values], part.words.offsets)
            for part in parts
        ]
        return Lattices(
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            Ragged.concatenate(words),
            np.concatenate([part.jumps for part in parts]),
            np.concatenate([part.scores for part in parts if len(part.scores)] or [parts[0].scores]),
            vocabulary,
        )

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self.offsets) - 1

    def take(self, indices: np.ndarray) -> "Lattices":
        """A copy of the given lattices, in the given order, that shares the vocabulary."""
        nodes = Ragged(np.arange(self.words.rows), self.offsets).take(indices)
        arcs = Ragged(np.arange(len(self.jumps)), self.words.offsets).take(nodes.values)
        words = Ragged(self.words.values[arcs.values], arcs.offsets)
        return Lattices(
            nodes.offsets, words, self.jumps[arcs.values], self.scores[arcs.values], self.vocabulary
        )
