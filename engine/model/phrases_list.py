"""From the trie back to a list of phrase pairs."""

from collections.abc import Iterator

import numpy as np

from ..formats.columns import BATCH_ROWS
from ..formats.phrase_pairs import PhrasePairs
from ..jit import kernel
from ..ragged import Ragged, offsets_of
from .phrases import PhraseTable

NO_PARENT = -1


def list_pairs(table: PhraseTable, ranks: np.ndarray) -> Iterator[PhrasePairs]:
    """All pairs, in batches, sorted by source phrase; one phrase's options keep their order.

    `ranks` gives each word's place in the alphabet, and that of word 0 is the place of a phrase's end.
    """
    counts = np.diff(table.options).astype(np.int64)
    below_root = np.repeat(np.arange(len(counts)), np.diff(table.children))
    parents = np.concatenate([np.full(table.children[0], NO_PARENT), below_root])
    node_ranks = ranks[table.words].astype(np.int64)
    places = _places(parents, counts, np.argsort(parents << 32 | node_ranks), node_ranks < ranks[0])
    nodes = np.flatnonzero(counts)
    nodes = nodes[np.argsort(places[nodes])]
    starts = offsets_of(counts[nodes])
    for start in range(0, starts[-1], BATCH_ROWS):
        rows = np.arange(start, min(start + BATCH_ROWS, starts[-1]))
        owners = np.searchsorted(starts, rows, "right") - 1
        options = table.options[nodes[owners]] + rows - starts[owners]
        yield PhrasePairs(
            Ragged(*_phrases(table.words, parents, nodes[owners])),
            table.targets.take(options),
            table.scores[options],
            table.reordering[options],
            table.alignments.take(options),
        )


@kernel
def _places(parents: np.ndarray, counts: np.ndarray, siblings: np.ndarray, early: np.ndarray) -> np.ndarray:
    """The number of pairs that sort before each node's own.

    `siblings` lists the nodes by parent, then by rank. An `early` node sorts before its parent's own pairs.
    """
    # The extra row, which NO_PARENT reaches, is the root's.
    below = np.zeros(len(parents) + 1, np.int64)
    for node in range(len(parents) - 1, -1, -1):
        below[parents[node]] += below[node] + counts[node]
    places, next_child = np.zeros(len(below), np.int64), np.zeros(len(below), np.int64)
    for node in siblings:
        parent, size = parents[node], below[node] + counts[node]
        start = next_child[parent]
        next_child[parent] += size
        if early[node]:
            places[parent] += size
        elif parent != NO_PARENT:
            start += counts[parent]
        places[node] = next_child[node] = start
    return places[:-1]


@kernel
def _phrases(words: np.ndarray, parents: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.zeros(len(nodes) + 1, np.int64)
    for row in range(len(nodes)):
        node, end = nodes[row], offsets[row]
        while node != NO_PARENT:
            node, end = parents[node], end + 1
        offsets[row + 1] = end
    values = np.empty(offsets[-1], np.int32)
    for row in range(len(nodes)):
        node = nodes[row]
        for index in range(offsets[row + 1] - 1, offsets[row] - 1, -1):
            values[index], node = words[node], parents[node]
    return values, offsets
