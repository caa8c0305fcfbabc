"""From a list of phrase pairs to the trie."""

import numpy as np

from ..errors import InputError
from ..formats.phrase_pairs import PhrasePairs
from ..jit import kernel, lean_kernel
from ..ragged import Ragged, offsets_of
from ..sorting import rows_by_key
from .phrases import ONE_TABLE, PhraseTable

MAX_PAIRS = 1 << 30


def build_table(pairs: PhrasePairs, words: int, origins: np.ndarray = ONE_TABLE) -> PhraseTable:
    """The table over a vocabulary of `words` words. A source phrase's options keep their order.

    It is fastest when pairs whose sources start alike are neighbours, as in any sorted table.
    Pairs from several tables have ascending `origins`.
    """
    if pairs.sources.rows > MAX_PAIRS:
        raise InputError(f"a phrase table may have up to {MAX_PAIRS:,} pairs; prune this one")
    nodes, levels = source_nodes(pairs.sources, words)
    keys = np.concatenate([np.zeros(0, np.int64), *levels])
    size = words + len(keys)
    order, options = rows_by_key(nodes, size)
    return PhraseTable(
        words=np.concatenate([np.arange(words, dtype=np.int32), keys.astype(np.int32)]),
        children=(words + offsets_of(np.bincount(keys >> 32, minlength=size))).astype(np.int32),
        options=options.astype(np.int32),
        targets=pairs.targets.take(order),
        scores=pairs.scores.take(order, axis=0),
        reordering=pairs.reordering.take(order, axis=0),
        alignments=pairs.alignments.take(order),
        longest=len(levels) + 1,
        origins=origins[order] if len(origins) else origins,
    )


def widen_table(table: PhraseTable, words: int) -> PhraseTable:
    """The same table over a vocabulary that has grown to `words` words. It shares the options' arrays."""
    known = int(table.children[0])
    if words == known:
        return table
    added = np.arange(known, words, dtype=np.int32)

    def with_empty_nodes(starts: np.ndarray) -> np.ndarray:
        return np.concatenate([starts[:known], np.full_like(added, starts[known]), starts[known:]])

    return table._replace(
        words=np.concatenate([table.words[:known], added, table.words[known:]]),
        children=with_empty_nodes(table.children) + len(added),
        options=with_empty_nodes(table.options),
    )


def source_nodes(sources: Ragged, words: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each source phrase's node; and for each level but the first, its nodes as `parent << 32 | word`."""
    nodes = sources.values[sources.offsets[:-1]]
    rows = np.flatnonzero(sources.lengths > 1).astype(np.int32)
    levels: list[np.ndarray] = []
    size = words
    while len(rows):
        depth = len(levels) + 1
        keys, numbers = np.unique(_key_runs(sources, rows, depth, nodes), return_inverse=True)
        rows = rows[: _descend(sources, rows, depth, nodes, numbers + size)]
        levels.append(keys)
        size += len(keys)
    return nodes, levels


@kernel
def _key_runs(sources: Ragged, rows: np.ndarray, depth: int, nodes: np.ndarray) -> np.ndarray:
    """The key of each run of `rows` that share their next node. `nodes` gets the number of the row's run."""
    keys = np.empty(len(rows), np.int64)
    count, previous = 0, -1
    for row in rows:
        key = np.int64(nodes[row]) << 32 | sources.values[sources.offsets[row] + depth]
        keys[count] = key
        count += key != previous
        nodes[row], previous = count - 1, key
    return keys[:count]


@lean_kernel
def _descend(sources: Ragged, rows: np.ndarray, depth: int, nodes: np.ndarray, run_nodes: np.ndarray) -> int:
    """Turn runs into nodes. Moves the rows that go deeper to the front, and returns their number."""
    count = 0
    for row in rows:
        nodes[row] = run_nodes[nodes[row]]
        rows[count] = row
        count += sources.offsets[row + 1] - sources.offsets[row] > depth + 1
    return count
