"""Confusion networks: each arc goes to one of the columns that lie between its nodes."""

from typing import NamedTuple

import numpy as np

from ..formats.lattice_graphs import Graphs
from ..formats.lattices import EMPTY
from ..jit import inline, lean_kernel
from ..ragged import offsets_of
from .merging import overlap
from .posteriors import log_posteriors, with_parallel_arcs_added
from .timing import in_time_order

_ROUNDING = 1e-9
_ATTRACTIVE = 1e-3  # Only arcs so likely draw others to their column, which bounds the work for each arc.
_NONE = -1


class _Arcs(NamedTuple):
    """The arcs with words, likeliest first. Each may go to a column from `firsts` to before `limits`."""

    words: np.ndarray
    posteriors: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    firsts: np.ndarray
    limits: np.ndarray


def confusion_networks(graphs: Graphs) -> Graphs:
    """Every path remains. A word's score is its posterior, and an empty arc takes the rest of a column."""
    graphs = in_time_order(graphs)
    borders = np.zeros(graphs.nodes, np.int64)
    borders[graphs.firsts] = graphs.firsts
    _draw_borders(graphs.leaving, graphs.targets, graphs.words, borders)
    posteriors = log_posteriors(graphs)
    order = np.argsort(-posteriors, kind="stable")
    order = order[graphs.words[order] != EMPTY]
    spoken, posteriors = graphs.with_arcs(order), posteriors[order]
    times = graphs.times[spoken.sources], graphs.times[spoken.targets]
    arcs = _Arcs(spoken.words, np.exp(posteriors), *times, borders[spoken.sources], borders[spoken.targets])
    columns = np.empty(len(order), np.int64)
    _place(arcs, columns, np.full(graphs.nodes, _NONE), np.full(len(order), _NONE))
    return _networks(spoken._replace(scores=posteriors[:, None]), columns)


def _networks(spoken: Graphs, columns: np.ndarray) -> Graphs:
    """A column has the number of a node of its graph, other than the last."""
    used = np.bincount(columns, minlength=spoken.nodes) > 0
    rest = 1 - np.bincount(columns, np.exp(spoken.scores[:, 0]), spoken.nodes)
    optional = np.flatnonzero(used & (rest > _ROUNDING))
    used[spoken.lasts] = True
    numbers = offsets_of(used)
    sources = numbers[np.append(columns, optional)]
    networks = with_parallel_arcs_added(
        Graphs(
            numbers[spoken.offsets],
            np.full(numbers[-1], np.nan),
            sources,
            sources + 1,
            np.append(spoken.words, np.full(len(optional), EMPTY, np.int32)),
            np.append(spoken.scores, np.log(rest[optional]))[:, None],
            spoken.vocabulary,
        )
    ).normalized()
    return networks.with_arcs(np.lexsort((-networks.scores[:, 0], networks.sources)))


@lean_kernel
def _draw_borders(leaving: np.ndarray, targets: np.ndarray, words: np.ndarray, borders: np.ndarray) -> None:
    """Let nodes that follow each other in time share a border between columns, until a word lies between."""
    border = 0
    for node in range(len(borders)):
        borders[node] = border = max(border, borders[node])
        for arc in range(leaving[node], leaving[node + 1]):
            if words[arc] != EMPTY:
                borders[targets[arc]] = border + 1


@inline
def _attraction(arcs: _Arcs, arc: int, other: int, previous: np.ndarray) -> tuple[float, float]:
    """How much of the same word, and of any, a column has at the arc's time. `other` is its latest arc."""
    same = total = 0.0
    while other != _NONE:
        shared = overlap(arcs.starts[arc], arcs.ends[arc], arcs.starts[other], arcs.ends[other])
        same += arcs.posteriors[other] * (arcs.words[other] == arcs.words[arc])
        total += arcs.posteriors[other] * max(shared, 0.0)
        other = previous[other]
    return same, total


@lean_kernel
def _place(arcs: _Arcs, columns: np.ndarray, latest: np.ndarray, previous: np.ndarray) -> None:
    """Fill `columns`. The arcs of a column are a list, from its `latest` through `previous`."""
    for arc in range(len(columns)):
        chosen, best = (arcs.firsts[arc] + arcs.limits[arc] - 1) // 2, (0.0, 0.0)
        for column in range(arcs.firsts[arc], arcs.limits[arc]):
            attraction = _attraction(arcs, arc, latest[column], previous)
            if attraction > best:
                chosen, best = column, attraction
        columns[arc] = chosen
        if arcs.posteriors[arc] >= _ATTRACTIVE:
            previous[arc], latest[chosen] = latest[chosen], arc
