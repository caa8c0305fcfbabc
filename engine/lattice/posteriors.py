"""How likely each arc is, the best path, and pruning. Graphs come in normalized, and leave so."""

import numpy as np

from ..formats.lattice_graphs import Graphs


def log_posteriors(graphs: Graphs) -> np.ndarray:
    """The log of the probability that a path takes each arc. Normalizing was the backward pass."""
    weights = graphs.scores[:, 0]
    return graphs.from_start(weights)[graphs.sources] + weights


def best_paths(graphs: Graphs) -> Graphs:
    return graphs.with_arcs(_on_best_path(graphs)).trimmed().normalized()


def pruned(graphs: Graphs, threshold: float) -> Graphs:
    """Without arcs whose posterior is below `threshold`, except on the best path."""
    kept = (np.exp(log_posteriors(graphs)) >= threshold) | _on_best_path(graphs)
    return graphs.with_arcs(kept).trimmed().normalized()


def with_parallel_arcs_added(graphs: Graphs) -> Graphs:
    """One arc for all that have the same source, target and word. The arcs may come in any order."""
    graphs = graphs.with_arcs(np.lexsort((graphs.words, graphs.sources * graphs.nodes + graphs.targets)))
    keys = np.stack([graphs.sources, graphs.targets, graphs.words])
    firsts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
    return graphs.with_arcs(firsts)._replace(scores=np.logaddexp.reduceat(graphs.scores, firsts))


def _on_best_path(graphs: Graphs) -> np.ndarray:
    """Of equally good arcs, the first is taken."""
    weights = graphs.scores[:, 0]
    rest = graphs.to_end(weights, best=True)
    best = np.flatnonzero(rest[graphs.targets] + weights == rest[graphs.sources])
    best = best[np.diff(graphs.sources[best], prepend=-1) > 0]
    chosen = np.zeros(len(weights), np.bool_)
    chosen[best] = graphs.with_arcs(best).reached()[graphs.sources[best]]
    return chosen
