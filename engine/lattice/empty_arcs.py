"""Removing empty arcs while every sentence keeps its probability."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..formats.lattice_graphs import Graphs
from ..formats.lattices import EMPTY
from ..formats.phrase_pairs import LOG_FLOOR
from ..jit import inline, lean_kernel
from ..ragged import Ragged
from .posteriors import with_parallel_arcs_added

NEGLIGIBLE = 1e-12
"""Less likely runs of empty arcs are dropped, or their number could grow with the length squared."""
MAX_GROWTH = 32
"""How many times its own size a graph's runs and copied words may be."""
MAX_ARCS = 8_000_000
_TOO_MANY = -1


class _Steps(NamedTuple):
    """For each node: the targets of its empty arcs, and how many `words` leave it. `chances` is by arc."""

    targets: Ragged
    chances: np.ndarray
    words: np.ndarray


class _Runs(NamedTuple):
    """Runs of empty arcs. `latest` has, for each node, the last run that was made to end there."""

    starts: np.ndarray
    ends: np.ndarray
    chances: np.ndarray
    latest: np.ndarray


def without_empty_arcs(graphs: Graphs) -> Graphs:
    """Each word takes over the empty arcs before it, and a last word also those after it.

    One empty arc stays, from start to end, in a graph where both silence and words are possible.
    A graph that would grow too much keeps them all: its words would split into copies too faint to outlast
    pruning.
    """
    is_empty = graphs.words == EMPTY
    runs, crowded = _runs(graphs, is_empty)
    if crowded.any():
        is_empty &= ~crowded[graphs.owners[graphs.sources]]
        runs, _ = _runs(graphs, is_empty)
    spoken = graphs.with_arcs(~is_empty)
    lasts = graphs.lasts[graphs.owners]
    ending = np.bincount(runs.row, runs.data * (runs.col == lasts[runs.row]), graphs.nodes)

    count = len(spoken.words)
    leaving = sparse.csr_array((_chances(spoken), (spoken.sources, np.arange(count))), (graphs.nodes, count))
    steps = (runs.tocsr() @ leaving).tocoo()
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


def _chances(graphs: Graphs) -> np.ndarray:
    return np.exp(np.maximum(graphs.scores[:, 0], LOG_FLOOR))


def _runs(graphs: Graphs, is_empty: np.ndarray) -> tuple[sparse.coo_array, np.ndarray]:
    """The probability of getting to each node by no or more of these arcs, from the start or a word's end;
    and for each graph, whether it has too many such runs to list.
    """
    empty, spoken = graphs.with_arcs(is_empty), graphs.with_arcs(~is_empty)
    nodes = np.union1d(graphs.firsts, spoken.targets)
    origins = Ragged(nodes, np.searchsorted(nodes, graphs.offsets))
    steps = _Steps(Ragged(empty.targets, empty.leaving), _chances(empty), np.diff(spoken.leaving))
    budgets = np.minimum(MAX_GROWTH * np.diff(graphs.leaving[graphs.offsets]), MAX_ARCS)
    room = len(nodes) + budgets.sum()
    runs = _Runs(
        np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room), np.full(graphs.nodes, -1)
    )
    count = _list_runs(origins, steps, budgets, runs)
    kept = np.flatnonzero(runs.chances[:count] >= NEGLIGIBLE)
    cells = runs.chances[kept], (runs.starts[kept], runs.ends[kept])
    return sparse.csr_array(cells, (graphs.nodes, graphs.nodes)).tocoo(), budgets < 0


@inline
def _follow(origin: int, steps: _Steps, runs: _Runs, count: int, budget: int) -> tuple[int, int]:
    """Append the runs from `origin`, shortest first. Returns their new count, and the budget that is left."""
    runs.starts[count], runs.ends[count], runs.chances[count] = origin, origin, 1.0
    run, count = count, count + 1
    while run < count:
        node = runs.ends[run]
        arcs = range(steps.targets.offsets[node], steps.targets.offsets[node + 1])
        for arc in arcs if runs.chances[run] >= NEGLIGIBLE else range(0):
            end = steps.targets.values[arc]
            if (budget := budget - 1) < 0:
                return count, _TOO_MANY
            if runs.latest[end] <= run:  # Until a run is followed on, others to its end can join it.
                runs.starts[count], runs.ends[count], runs.chances[count] = origin, end, 0.0
                runs.latest[end], count, budget = count, count + 1, budget - steps.words[end]
            runs.chances[runs.latest[end]] += runs.chances[run] * steps.chances[arc]
        run += 1
    return count, budget


@lean_kernel
def _list_runs(origins: Ragged, steps: _Steps, budgets: np.ndarray, runs: _Runs) -> int:
    """Each arc that is followed and each word that would be copied costs 1 of its graph's budget."""
    count = 0
    for graph in range(len(budgets)):
        for index in range(origins.offsets[graph], origins.offsets[graph + 1]):
            count, budgets[graph] = _follow(origins.values[index], steps, runs, count, budgets[graph])
    return count
