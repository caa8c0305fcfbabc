"""The best paths of a search graph that spell distinct strings.

Every node has a list of derivations, best first, which grows only on demand (Huang and Chiang 2005). A
derivation that spells what an earlier one at its node spelt is dropped there, so duplicates never multiply.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from ..jit import inline, kernel, lean_kernel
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


class Paths(NamedTuple):
    """Sentence `i` has the `arcs` from row `offsets[i]` to `offsets[i + 1]`: numbers in its own graph."""

    graphs: Ragged
    arcs: Ragged
    offsets: np.ndarray

    def replaced(self, sentences: np.ndarray, others: "Paths") -> "Paths":
        """With the `others` in the place of these sentences' own."""
        order = np.arange(self.graphs.rows)
        order[sentences] = len(order) + np.arange(len(sentences))
        arcs = Ragged.concatenate([self.arcs, others.arcs])
        offsets = np.append(self.offsets, self.offsets[-1] + others.offsets[1:])
        rows = Ragged(np.arange(arcs.rows), offsets).take(order)
        return Paths(
            Ragged.concatenate([self.graphs, others.graphs]).take(order), arcs.take(rows.values), rows.offsets
        )

    def with_empty(self, wanted: np.ndarray) -> "Paths":
        """Where it is `wanted` and missing, the path without arcs comes last."""
        missing = wanted & (self.graphs.lengths > 0)
        ends = self.offsets[1:][missing]
        arcs = self.arcs._replace(offsets=np.insert(self.arcs.offsets, ends, self.arcs.offsets[ends]))
        return Paths(self.graphs, arcs, self.offsets + offsets_of(missing))

    def in_batch(self) -> Ragged:
        """The paths as numbers in `graphs.values`."""
        numbers = np.empty_like(self.arcs.values)
        _shift(self.arcs.values, self.arcs.offsets[self.offsets], self.graphs.offsets, numbers)
        return self.arcs._replace(values=numbers)


def distinct_paths(graphs: Ragged, words: Ragged, n: int) -> Paths:
    """Up to `n` paths through each graph, best first. `words` has a row for each arc."""
    values, ends, offsets = _search_graphs(graphs, words, n)
    return Paths(graphs, Ragged(values, ends), offsets)


@lean_kernel
def _shift(numbers: np.ndarray, runs: np.ndarray, shifts: np.ndarray, shifted: np.ndarray) -> None:
    for run in range(len(runs) - 1):
        for index in range(runs[run], runs[run + 1]):
            shifted[index] = numbers[index] + shifts[run]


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
def _trace(derivations: np.ndarray, complete: np.ndarray, values: np.ndarray, ends: np.ndarray) -> None:
    """Write the paths of the `complete` derivations into `values`, each up to its end."""
    for path in range(len(complete)):
        number = complete[path]
        for index in range(ends[path + 1] - 1, ends[path] - 1, -1):
            values[index] = derivations[number]["arc"]
            number = derivations[number]["prefix"]


@kernel
def _derive(arcs: np.ndarray, words: Ragged, complete: np.ndarray) -> tuple[np.ndarray, int]:
    """One graph's derivations, and how many of them `complete` lists."""
    capacity = 256
    while capacity < 2 * len(arcs) + 16 * len(complete):
        capacity *= 2
    while True:
        lists = Lists(
            np.zeros(arcs[-1, TARGET] + 1, NODE),
            np.empty(len(arcs), OFFER),
            np.empty(capacity, DERIVATION),
            np.zeros(2 * capacity, np.int64),
            np.empty(len(arcs) + 1, np.int32),
        )
        found = _enumerate(arcs, words, lists, complete)
        if found != NONE:
            return lists.derivations, found
        capacity *= 4


@kernel
def _grown(array: np.ndarray, size: int) -> np.ndarray:
    if size <= len(array):
        return array
    larger = np.empty(2 * size, array.dtype)
    for index in range(len(array)):
        larger[index] = array[index]
    return larger


@kernel
def _search_graphs(graphs: Ragged, words: Ragged, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fields of `Paths`. A graph without arcs has one path."""
    values, ends = np.empty(0, np.int32), np.zeros(1, np.int64)
    offsets, complete = np.zeros(len(graphs.offsets), np.int64), np.empty(n, np.int32)
    for graph in range(len(offsets) - 1):
        start, end, first = graphs.offsets[graph], graphs.offsets[graph + 1], offsets[graph]
        ends = _grown(ends, first + n + 1)
        found, ends[first + 1] = 1, ends[first]
        if start < end:
            own_words = Ragged(words.values, words.offsets[start : end + 1])
            derivations, found = _derive(graphs.values[start:end], own_words, complete)
            for path in range(found):
                ends[first + path + 1] = ends[first + path] + derivations[complete[path]]["arcs"]
            values = _grown(values, ends[first + found])
            _trace(derivations, complete[:found], values, ends[first:])
        offsets[graph + 1] = first + found
    return values[: ends[offsets[-1]]], ends[: offsets[-1] + 1], offsets
