"""The best paths of a search graph that spell distinct strings.

Every node has a list of derivations, best first, which grows only on demand (Huang and Chiang 2005). A
derivation that spells what an earlier one at its node spelt is dropped there, so duplicates never multiply.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from ..jit import inline, lean_kernel
from ..kernels.interface import LOSS, SOURCE, TARGET
from ..kernels.scoring import MIX
from ..ragged import Ragged, offsets_of

NONE = -1

NODE = np.dtype(
    [
        ("heap", "i4"),  # where its incoming arcs start in the heaps
        ("size", "i4"),  # how many of them have derivations left
        ("best", "i4"),
        ("last", "i4"),
    ]
)
OFFER = np.dtype([("loss", "i8"), ("arc", "i4"), ("prefix", "i4")])
DERIVATION = np.dtype(
    [
        ("loss", "i8"),
        ("spelling", "i8"),  # a hash of the words
        ("arc", "i4"),
        ("prefix", "i4"),
        ("next", "i4"),  # at the same node
        ("arcs", "i4"),
    ]
)


class Lists(NamedTuple):
    """The state of one graph's enumeration.

    heaps: for each node, an OFFER from each incoming arc. The top one has been used already.
    seen: an open-addressed set of the hashes of (node, spelling).
    waiting: a stack of the nodes that need one more derivation.
    """

    nodes: np.ndarray
    heaps: np.ndarray
    derivations: np.ndarray
    seen: np.ndarray
    waiting: np.ndarray


def distinct_paths(arcs: np.ndarray, words: Ragged, n: int) -> Ragged:
    """The arc numbers of up to `n` paths through one graph, best first. `words` has a row for each arc."""
    if not len(arcs):
        return Ragged(np.zeros(0, np.int32), np.zeros(2, np.int64))
    nodes = arcs[-1, TARGET] + 1
    capacity = 2 * len(arcs) + 16 * n
    while True:
        lists = Lists(
            np.zeros(nodes, NODE),
            np.empty(len(arcs), OFFER),
            np.empty(capacity, DERIVATION),
            np.zeros(2 << capacity.bit_length(), np.int64),
            np.empty(len(arcs) + 1, np.int32),
        )
        complete = np.empty(n, np.int32)
        found = _enumerate(arcs, words, lists, complete)
        if found != NONE:
            offsets = offsets_of(lists.derivations["arcs"][complete[:found]])
            paths = Ragged(np.empty(offsets[-1], np.int32), offsets)
            _trace(lists.derivations, complete[:found], paths)
            return paths
        capacity *= 4


@inline
def _precedes(loss: int, arc: int, offer: np.void) -> bool:
    return (loss < offer["loss"]) | ((loss == offer["loss"]) & (arc < offer["arc"]))


@inline
def _sift(heap: np.ndarray, index: int, loss: int, arc: int, prefix: int) -> None:
    """Put an offer at `index`, or as far below as it belongs."""
    child = 2 * index + 1
    while child < len(heap):
        if child + 1 < len(heap):
            child += _precedes(heap[child + 1]["loss"], heap[child + 1]["arc"], heap[child])
        if _precedes(loss, arc, heap[child]):
            break
        heap[index] = heap[child]
        index, child = child, 2 * child + 1
    heap[index]["loss"], heap[index]["arc"], heap[index]["prefix"] = loss, arc, prefix


@inline
def _mix(code: int, value: int) -> int:
    code = (code + value + 1) * MIX
    return code ^ (code >> 29 & 0x7FFFFFFFF)


@inline
def _is_new(seen: np.ndarray, key: int) -> bool:
    slot = key >> 32 & len(seen) - 1
    while (seen[slot] != 0) & (seen[slot] != key):
        slot = slot + 1 & len(seen) - 1
    new = seen[slot] == 0
    seen[slot] = key
    return new


@inline
def _accept(words: Ragged, lists: Lists, node: int, number: int) -> bool:
    """Make the node's top offer its next derivation, with this `number`, unless it is a duplicate."""
    offer = lists.heaps[lists.nodes[node]["heap"]]
    prefix = lists.derivations[offer["prefix"]]
    spelling = prefix["spelling"]
    for index in range(words.offsets[offer["arc"]], words.offsets[offer["arc"] + 1]):
        spelling = _mix(spelling, words.values[index])
    if not _is_new(lists.seen, _mix(spelling, node << 32) | 1):
        return False
    lists.derivations[lists.nodes[node]["last"]]["next"] = number
    lists.nodes[node]["last"] = number
    new = lists.derivations[number]
    new["loss"], new["arc"], new["prefix"] = offer["loss"], offer["arc"], offer["prefix"]
    new["spelling"], new["next"], new["arcs"] = spelling, NONE, prefix["arcs"] + 1
    return True


@inline
def _begin(arcs: np.ndarray, words: Ragged, lists: Lists) -> int:
    """Give every node its heap and its best derivation. Returns the number of derivations."""
    nodes = lists.nodes
    for arc in range(len(arcs)):
        nodes[arcs[arc, TARGET]]["size"] += 1
    end = 0
    for node in range(len(nodes)):
        end += nodes[node]["size"]
        nodes[node]["heap"] = end
    for arc in range(len(arcs)):
        nodes[arcs[arc, TARGET]]["heap"] -= 1
        lists.heaps[nodes[arcs[arc, TARGET]]["heap"]]["arc"] = arc
    empty = lists.derivations[0]
    empty["loss"], empty["spelling"], empty["next"], empty["arcs"] = 0, 0, NONE, 0
    count = 1
    for node in range(len(nodes)):
        heap = lists.heaps[nodes[node]["heap"] :][: nodes[node]["size"]]
        for index in range(len(heap) - 1, -1, -1):
            arc = heap[index]["arc"]
            _sift(heap, index, int64(arcs[arc, LOSS]), arc, nodes[arcs[arc, SOURCE]]["best"])
        if len(heap):
            nodes[node]["best"] = nodes[node]["last"] = count
            count += _accept(words, lists, node, count)
    return count


@inline
def _advance(arcs: np.ndarray, words: Ragged, lists: Lists, final: int, count: int) -> int:
    """Give `final` one more derivation if it has one. Returns the new count, or NONE if room runs out."""
    depth = 0
    lists.waiting[0] = final
    while depth >= 0:
        node = lists.waiting[depth]
        heap = lists.heaps[lists.nodes[node]["heap"] :][: lists.nodes[node]["size"]]
        arc, following = heap[0]["arc"], lists.derivations[heap[0]["prefix"]]["next"]
        if following != NONE:
            _sift(heap, 0, lists.derivations[following]["loss"] + arcs[arc, LOSS], arc, following)
        elif lists.nodes[arcs[arc, SOURCE]]["size"]:
            depth += 1
            lists.waiting[depth] = arcs[arc, SOURCE]
            continue
        else:
            lists.nodes[node]["size"] -= 1
            if len(heap) == 1:
                depth -= 1
                continue
            _sift(heap[:-1], 0, heap[-1]["loss"], heap[-1]["arc"], heap[-1]["prefix"])
        if count == len(lists.derivations):
            return NONE
        accepted = _accept(words, lists, node, count)
        count += accepted
        depth -= accepted
    return count


@lean_kernel
def _enumerate(arcs: np.ndarray, words: Ragged, lists: Lists, complete: np.ndarray) -> int:
    """Fill `complete` with the final node's derivations. Returns how many, or NONE if room runs out."""
    final = len(lists.nodes) - 1
    count = _begin(arcs, words, lists)
    for found in range(len(complete)):
        if found:
            count = _advance(arcs, words, lists, final, count)
        if count == NONE:
            return NONE
        if lists.nodes[final]["size"] == 0:
            return found
        complete[found] = lists.nodes[final]["last"]
    return len(complete)


@lean_kernel
def _trace(derivations: np.ndarray, complete: np.ndarray, paths: Ragged) -> None:
    for path in range(len(complete)):
        number = complete[path]
        for index in range(paths.offsets[path + 1] - 1, paths.offsets[path] - 1, -1):
            paths.values[index] = derivations[number]["arc"]
            number = derivations[number]["prefix"]
