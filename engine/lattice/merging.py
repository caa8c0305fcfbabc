"""Merging arcs that have the same word in the same stretch of time."""

from typing import NamedTuple

import numpy as np

from ..formats.lattice_graphs import Graphs
from ..jit import inline, lean_kernel
from ..ragged import Ragged
from ..sorting import rows_by_key
from .posteriors import log_posteriors, with_parallel_arcs_added
from .timing import in_time_order

MIN_OVERLAP = 0.5
"""Two arcs are in the same stretch of time if they share so much of the time that either takes."""
_MAX_MISSES = 20  # Where a word is everywhere, trying each arc with every other would take too long.


class _Arcs(NamedTuple):
    """Sorted by `kinds`, which are equal for one word in one graph, and then by their middle in time."""

    kinds: np.ndarray
    sources: np.ndarray
    targets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class _Nodes(NamedTuple):
    """homes: the node that each has moved to, or itself. A node that is `settled` moves no more."""

    homes: np.ndarray
    settled: np.ndarray
    earlier: Ragged
    later: Ragged


def merged(graphs: Graphs) -> Graphs:
    """Move the ends of arcs onto those of likelier ones like them, and add up their posteriors.

    Every path remains, and every word keeps its expected count. Paths that now meet can also cross over.
    """
    graphs = in_time_order(graphs)
    posteriors = log_posteriors(graphs)
    homes = _homes(graphs, posteriors)
    sources, targets = homes[graphs.sources], homes[graphs.targets]
    totals = np.full(graphs.nodes, -np.inf)
    np.logaddexp.at(totals, sources, posteriors)
    moved = graphs._replace(sources=sources, targets=targets, scores=(posteriors - totals[sources])[:, None])
    return with_parallel_arcs_added(moved).trimmed()


def _homes(graphs: Graphs, posteriors: np.ndarray) -> np.ndarray:
    kinds = graphs.owners[graphs.sources] * len(graphs.vocabulary) + graphs.words
    starts, ends = graphs.times[graphs.sources], graphs.times[graphs.targets]
    order = np.lexsort((starts + ends, kinds))
    arcs = _Arcs(*(values[order] for values in (kinds, graphs.sources, graphs.targets, starts, ends)))
    entering = rows_by_key(graphs.targets, graphs.nodes)
    nodes = _Nodes(
        np.arange(graphs.nodes),
        np.zeros(graphs.nodes, np.bool_),
        Ragged(graphs.sources[entering.values], entering.offsets),
        Ragged(graphs.targets, graphs.leaving),
    )
    nodes.settled[graphs.firsts] = nodes.settled[graphs.lasts] = True
    _gather(arcs, nodes, np.argsort(-posteriors[order], kind="stable"), np.zeros(len(order), np.bool_))
    return nodes.homes


@inline
def overlap(start: float, end: float, other_start: float, other_end: float) -> float:
    """The share of their time that two spans have in common. It is negative if there is a gap between."""
    either = max(end, other_end) - min(start, other_start)
    return (min(end, other_end) - max(start, other_start)) / either if either > 0 else 1.0


@inline
def _is_elsewhere(nodes: _Nodes, node: int, home: int) -> bool:
    return nodes.settled[node] and nodes.homes[node] != home


@inline
def _can_move(nodes: _Nodes, node: int, home: int) -> bool:
    """Only if all arcs still go forward, so that no cycle can arise. The nearest are tried first."""
    if nodes.homes[node] == home:
        return True
    for index in range(nodes.earlier.offsets[node + 1] - 1, nodes.earlier.offsets[node] - 1, -1):
        if nodes.homes[nodes.earlier.values[index]] >= home:
            return False
    for index in range(nodes.later.offsets[node], nodes.later.offsets[node + 1]):
        if nodes.homes[nodes.later.values[index]] <= home:
            return False
    return True


@inline
def _join(arcs: _Arcs, nodes: _Nodes, leader: int, arc: int) -> bool:
    """Move both ends of `arc` to those of `leader`, or neither."""
    if overlap(arcs.starts[leader], arcs.ends[leader], arcs.starts[arc], arcs.ends[arc]) < MIN_OVERLAP:
        return False
    source, target = nodes.homes[arcs.sources[leader]], nodes.homes[arcs.targets[leader]]
    if _is_elsewhere(nodes, arcs.sources[arc], source) or _is_elsewhere(nodes, arcs.targets[arc], target):
        return False
    if not (_can_move(nodes, arcs.sources[arc], source) and _can_move(nodes, arcs.targets[arc], target)):
        return False
    nodes.homes[arcs.sources[arc]], nodes.homes[arcs.targets[arc]] = source, target
    for node in (source, target, arcs.sources[arc], arcs.targets[arc]):
        nodes.settled[node] = True
    return True


@lean_kernel
def _gather(arcs: _Arcs, nodes: _Nodes, likeliest_first: np.ndarray, done: np.ndarray) -> None:
    for leader in likeliest_first:
        if done[leader]:
            continue
        done[leader] = True
        for step in (-1, 1):
            arc, misses = leader + step, 0
            # An arc that overlaps enough has its middle within the leader.
            while (
                0 <= arc < len(done)
                and misses < _MAX_MISSES
                and arcs.kinds[arc] == arcs.kinds[leader]
                and arcs.starts[leader] <= (arcs.starts[arc] + arcs.ends[arc]) / 2 <= arcs.ends[leader]
            ):
                if not done[arc] and _join(arcs, nodes, leader, arc):
                    done[arc] = True
                else:
                    misses += 1
                arc += step
