"""Removing empty arcs while every sentence keeps its probability."""

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..formats.lattice_graphs import Graphs
from ..formats.lattices import EMPTY
from ..formats.phrase_pairs import LOG_FLOOR
from .posteriors import with_parallel_arcs_added

NEGLIGIBLE = 1e-12
"""Less likely runs of empty arcs are dropped, or their number could grow with the length squared."""
MAX_ARCS = 8_000_000


def without_empty_arcs(graphs: Graphs) -> Graphs:
    """Each word takes over the empty arcs before it, and a last word also those after it.

    One empty arc stays, from start to end, in a graph where both silence and words are possible.
    """
    is_empty = graphs.words == EMPTY
    spoken = graphs.with_arcs(~is_empty)
    runs = _runs(graphs.with_arcs(is_empty), np.union1d(graphs.firsts, spoken.targets))
    lasts = graphs.lasts[graphs.owners]
    ending = np.bincount(runs.row, runs.data * (runs.col == lasts[runs.row]), graphs.nodes)

    _check_size(int(np.diff(spoken.leaving)[runs.col].sum()))
    count = len(spoken.words)
    steps = (runs.tocsr() @ _matrix(spoken, np.arange(count), count)).tocoo()
    arcs = spoken.with_arcs(steps.col)._replace(
        sources=steps.row.astype(np.int64), scores=np.log(steps.data)[:, None]
    )
    final = arcs.with_arcs((ending[arcs.targets] > 0) & (arcs.targets != lasts[arcs.targets]))
    has_words = np.bincount(graphs.owners[arcs.sources], minlength=graphs.count) > 0
    silent = graphs.firsts[(ending[graphs.firsts] > 0) & has_words]
    joined = graphs._replace(
        sources=np.concatenate([arcs.sources, final.sources, silent]),
        targets=np.concatenate([arcs.targets, lasts[final.targets], lasts[silent]]),
        words=np.concatenate([arcs.words, final.words, np.full(len(silent), EMPTY, np.int32)]),
        scores=np.concatenate(
            [arcs.scores, final.scores + np.log(ending[final.targets, None]), np.log(ending[silent, None])]
        ),
    )
    return with_parallel_arcs_added(joined).trimmed().normalized()


def _matrix(graphs: Graphs, columns: np.ndarray, width: int) -> sparse.csr_array:
    """Each arc's probability, in the row of its source."""
    probabilities = np.exp(np.maximum(graphs.scores[:, 0], LOG_FLOOR))
    return sparse.csr_array((probabilities, (graphs.sources, columns)), (graphs.nodes, width))


def _runs(empty: Graphs, origins: np.ndarray) -> sparse.coo_array:
    """The probability of getting from each origin to each node by no or more of these arcs."""
    step = _matrix(empty, empty.targets, empty.nodes)
    longest = sparse.csr_array(
        (np.ones(len(origins)), (np.arange(len(origins)), origins)), (len(origins), empty.nodes)
    )
    found, size = [longest.tocoo()], 0
    while longest.nnz:
        longest = longest @ step
        longest.data[longest.data < NEGLIGIBLE] = 0
        longest.eliminate_zeros()
        found.append(longest.tocoo())
        _check_size(size := size + longest.nnz)
    rows, columns, chances = (
        np.concatenate(parts) for parts in zip(*((one.row, one.col, one.data) for one in found), strict=True)
    )
    return sparse.csr_array((chances, (origins[rows], columns)), step.shape).tocoo()


def _check_size(arcs: int) -> None:
    if arcs > MAX_ARCS:
        problem = f"removing the empty arcs would make more than {MAX_ARCS:,} others"
        raise InputError(f"{problem}; prune harder, or make a lattice for each utterance")
