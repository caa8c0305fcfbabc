"""Putting the nodes of an SLF lattice in order."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..jit import lean_kernel
from ..ragged import Ragged
from ..sorting import rows_by_key
from .slf_fields import Fields


class Layout(NamedTuple):
    """Nodes are numbered as the file lists them. Links go forward in `order`."""

    sources: np.ndarray
    targets: np.ndarray
    order: np.ndarray
    start: int
    end: int


def layout_of(fields: Fields) -> Layout:
    names = fields.numbers("I", fields.nodes)
    by_name = np.argsort(names, kind="stable")
    _refuse(
        fields.nodes[by_name[1:][np.diff(names[by_name]) == 0]], "this node is defined twice; renumber it"
    )

    def nodes_named(wanted: np.ndarray) -> np.ndarray:
        nodes = by_name[np.searchsorted(names[by_name], wanted).clip(max=len(names) - 1)]
        return np.where(names[nodes] == wanted, nodes, -1)

    def terminal(name: str, linked: np.ndarray) -> int:
        if np.isnan(wanted := fields.setting(name, np.nan)):
            return int(np.bincount(linked, minlength=len(names)).argmin())
        if (node := int(nodes_named(np.array([wanted]))[0])) < 0:
            raise fields.header_error(name, f"{name}= must name a node that an I= line defines")
        return node

    sources, targets = (nodes_named(fields.numbers(name, fields.links)) for name in "SE")
    _refuse(fields.links[(sources < 0) | (targets < 0)], "S= and E= must name nodes that I= lines define")
    order = _forward_order(fields, sources, targets)
    layout = Layout(sources, targets, order, terminal("start", targets), terminal("end", sources))
    _refuse_loose_ends(fields, layout)
    return layout


def _refuse(lines: np.ndarray, message: str) -> None:
    if len(lines):
        raise InputError(message, line=int(lines[0]) + 1)


def _refuse_loose_ends(fields: Fields, layout: Layout) -> None:
    entered, left = (
        np.bincount(ends, minlength=len(fields.nodes)) > 0 for ends in (layout.targets, layout.sources)
    )
    entered[layout.start] = left[layout.end] = True
    _refuse(
        fields.nodes[entered & ~left], "this node is a dead end; a lattice has one end, so link it to that"
    )
    if np.isnan(fields.setting("start", np.nan)):
        _refuse(
            fields.nodes[~entered], "no link leads to this node; name the lattice's one start with start="
        )


def _forward_order(fields: Fields, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    waiting = np.bincount(targets, minlength=len(fields.nodes))
    order = np.empty(len(waiting), np.int64)
    if _sort(rows_by_key(sources, len(order)), targets, waiting, order) < len(order):
        # Each node that still waits has a link from another such, so going back long enough enters a cycle.
        stuck = np.flatnonzero(waiting[sources] > 0)
        link_to = np.zeros(len(order), np.int64)
        link_to[targets[stuck]] = stuck
        earlier = sources[link_to]
        for _ in range(len(order).bit_length()):
            earlier = earlier[earlier]
        _refuse(
            fields.links[link_to[earlier[waiting > 0]]],
            "this link is part of a cycle; a lattice can have none",
        )
    return order


@lean_kernel
def _sort(leaving: Ragged, targets: np.ndarray, waiting: np.ndarray, order: np.ndarray) -> int:
    """Kahn's algorithm. `waiting` counts the links into each node. Returns how many nodes found a place."""
    placed = done = 0
    for node in range(len(waiting)):
        if waiting[node] == 0:
            order[placed] = node
            placed += 1
    while done < placed:
        for index in range(leaving.offsets[order[done]], leaving.offsets[order[done] + 1]):
            target = targets[leaving.values[index]]
            waiting[target] -= 1
            if waiting[target] == 0:
                order[placed] = target
                placed += 1
        done += 1
    return placed
