"""Word lattices as arrays. A confusion network is a lattice whose arcs all jump one node."""

from typing import NamedTuple

import numpy as np

from ..ragged import Ragged
from ..strings import StringTable

EMPTY = 0
"""The word of an arc that stands for nothing."""


class Lattices(NamedTuple):
    """A lattice's nodes are numbered so that arcs go forward. Each is on a path from first to last.

    The last node has no arcs and no row here, so an empty lattice has no nodes.

    offsets: int64 [lattices + 1]: lattice `i` has the nodes from `offsets[i]` to `offsets[i + 1]`.
    words: int32, a row for each node: the word of each arc that leaves it, as a number in `vocabulary`.
    jumps: int32 [arcs]: how many nodes further on the arc ends; 1 or more.
    scores: float32 [arcs, scores], natural logs of at least -100.
    vocabulary: word 0 is the empty string.
    """

    offsets: np.ndarray
    words: Ragged
    jumps: np.ndarray
    scores: np.ndarray
    vocabulary: StringTable
