"""A phrase table as a trie over source words, whose nodes own ranges of options."""

from typing import NamedTuple

import numpy as np

from ..ragged import Ragged

MONOTONE, SWAP, DISCONTINUOUS = 0, 1, 2
ORIENTATIONS = 3
ONE_TABLE = np.zeros(0, np.uint8)


class PhraseTable(NamedTuple):
    """Source phrases are trie nodes, numbered breadth first; node `w` is the one-word phrase of word `w`.

    words: int32 [nodes], the last word of each node's phrase; ascending among siblings.
    children: int32 [nodes + 1]; a node's children are `children[node]` to `children[node + 1]`.
    options: int32 [nodes + 1]; a node's options, perhaps none, are `options[node]` to `options[node + 1]`.
    targets: the int32 target words of each option.
    scores: float32 [options, scores], natural logs.
    reordering: float32 [options, 6], natural logs: backward, then forward, by orientation.
        Without a reordering model it is [options, 0].
    alignments: the links of each option, uint8 [links, 2]: source position, target position.
    longest: the number of words in the longest source phrase; at least 1.
    origins: uint8 [options] if several tables were merged, else empty: the table of each option, ascending
        within a node. The tables' scores lie side by side, and are 0 in the columns of the others.
    """

    words: np.ndarray
    children: np.ndarray
    options: np.ndarray
    targets: Ragged
    scores: np.ndarray
    reordering: np.ndarray
    alignments: Ragged
    longest: int
    origins: np.ndarray = ONE_TABLE
