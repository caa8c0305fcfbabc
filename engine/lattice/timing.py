"""Putting nodes in the order of time."""

import numpy as np

from ..formats.lattice_graphs import Graphs
from ..jit import lean_kernel


def in_time_order(graphs: Graphs) -> Graphs:
    """With a time for every node, and nodes numbered by it. Without times, words count as seconds."""
    owners = graphs.owners
    timed = (graphs.times[graphs.lasts] > graphs.times[graphs.firsts]) & (
        np.bincount(owners, ~np.isfinite(graphs.times), graphs.count) == 0
    )
    times = np.where(timed[owners], graphs.times, _positions(graphs))
    _delay(times, graphs.sources, graphs.targets)
    order = np.lexsort((times, owners))
    numbers = np.argsort(order)
    return graphs._replace(
        times=times[order], sources=numbers[graphs.sources], targets=numbers[graphs.targets]
    ).in_order()


def _positions(graphs: Graphs) -> np.ndarray:
    """Halfway between the earliest and the latest place that each node could have on the longest path."""
    steps = np.ones(len(graphs.words))
    before, after = graphs.from_start(steps, best=True), graphs.to_end(steps, best=True)
    return (before + after[graphs.firsts][graphs.owners] - after) / 2


@lean_kernel
def _delay(times: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> None:
    """Let no arc end before it starts."""
    for arc in range(len(sources)):
        times[targets[arc]] = max(times[targets[arc]], times[sources[arc]])
