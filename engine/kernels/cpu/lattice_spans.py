"""The spans of a lattice: the phrase table is walked along the arcs, and no path is ever listed.

An *item* is a phrase so far, between two nodes. Of the paths that spell the same item only the best is kept.
Empty arcs lengthen the phrase before them or, at the start of the lattice, the phrase after them.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from ...intrinsics import LANES
from ...jit import inline, lean_kernel
from ...model.phrases import PhraseTable
from ...ragged import Ragged
from ..scoring import MIX, UNREACHABLE
from .selection import LOWEST, best_of, clamp
from .spans import NO_NODE, child_of

MAX_SPAN = 1023
"""The most nodes that one phrase, with its empty arcs, may cross."""
NOTHING = 0
"""The word of an empty arc, and the phrase of an item without words."""
NONE = -1

ITEM = np.dtype(
    [
        ("start", "i4"),
        ("phrase", "i4"),  # a trie node; or, for a word that is copied, minus its id
        ("parent", "i4"),  # the item before its last arc
        ("arc", "i4"),  # that arc, or NONE if it does not count
        ("score", "i8"),  # of the arcs that count
        ("rank", "i8"),  # the score of all its arcs, and of the best path to its start
    ]
)


class Incoming(NamedTuple):
    """A batch's arcs by their targets: row `i` of `arcs` has those that end after node `i`.

    The other arrays have each arc's first node in its lattice, its word, and its weighted score.
    """

    offsets: np.ndarray
    arcs: Ragged
    sources: np.ndarray
    words: np.ndarray
    scores: np.ndarray


class _Scratch(NamedTuple):
    """`firsts` locates each node's items. The rest serves one node at a time."""

    firsts: np.ndarray
    arrivals: np.ndarray
    table: np.ndarray
    ranks: np.ndarray
    chosen: np.ndarray


def match_lattices(table: PhraseTable, incoming: Incoming, width: int) -> tuple[np.ndarray, Ragged]:
    """All items, of which each node keeps the best `width`; and by node, those that can be translated."""
    nodes, lattices = incoming.arcs.rows, len(incoming.offsets) - 1
    arrivals = 2 * (width + 2) * int(incoming.arcs.lengths.max(initial=0)) + LANES
    scratch = _Scratch(
        np.empty(np.diff(incoming.offsets).max(initial=0) + 2, np.int64),
        np.empty(arrivals, ITEM),
        np.empty(4 * arrivals, np.int32),
        np.empty(arrivals, np.int32),
        np.empty(arrivals, np.int32),
    )
    items = np.empty(nodes * (width + 2) + lattices, ITEM)
    spans = Ragged(np.empty(len(items), np.int32), np.zeros(nodes + 1, np.int64))
    _match(table, incoming, width, scratch, items, spans)
    return items, spans._replace(values=spans.values[: spans.offsets[-1]])


@inline
def _is_span(table: PhraseTable, phrase: int) -> bool:
    return phrase < 0 or table.options[phrase] < table.options[phrase + 1]


@inline
def _offer(scratch: _Scratch, mask: int, count: int) -> int:
    """Keep the arrival at `count` if it is new, or put it in the place of a worse twin. Returns the count."""
    new = scratch.arrivals[count]
    slot = (int64(new["start"]) * MIX + new["phrase"]) * MIX >> 32 & mask
    while scratch.table[slot] != NONE:
        old = scratch.arrivals[scratch.table[slot]]
        if old["start"] == new["start"] and old["phrase"] == new["phrase"]:
            if (new["score"], new["rank"]) > (old["score"], old["rank"]):
                scratch.arrivals[scratch.table[slot]] = new
            return count
        slot = slot + 1 & mask
    scratch.table[slot] = count
    return count + 1


@inline
def _follow(
    table: PhraseTable,
    incoming: Incoming,
    arc: int,
    items: np.ndarray,
    item: int,
    scratch: _Scratch,
    mask: int,
    count: int,
) -> int:
    """Offer what the item becomes along the arc: a longer phrase, and perhaps a copied word."""
    old, word, known = items[item], int64(incoming.words[arc]), table.children[0]
    if word == NOTHING:
        phrase = int64(old["phrase"])
        alive = phrase != NOTHING or old["start"] == 0
    elif old["phrase"] == NOTHING:
        phrase, alive = word, word < known
    else:
        phrase = child_of(table, old["phrase"], word) if old["phrase"] > 0 and word < known else NO_NODE
        alive = phrase != NO_NODE
    copied = word != NOTHING and old["phrase"] == NOTHING and not (alive and _is_span(table, word))
    for copy in range(1 - alive, 1 + copied):
        new = scratch.arrivals[count]
        new["start"], new["parent"], new["rank"] = old["start"], item, old["rank"] + incoming.scores[arc]
        # As in Moses, the arc of a copied word adds nothing to the input features.
        new["phrase"], new["arc"] = (-word, NONE) if copy else (phrase, int64(arc))
        new["score"] = old["score"] + (0 if copy else incoming.scores[arc])
        count = _offer(scratch, mask, count)
    return count


@inline
def _arrive(
    table: PhraseTable, incoming: Incoming, arcs: np.ndarray, end: int, items: np.ndarray, scratch: _Scratch
) -> int:
    """List the distinct items that these arcs bring to node `end`, and return their number."""
    mask, most, count = 1, 0, 0
    for arc in arcs:
        most += 2 * (scratch.firsts[incoming.sources[arc] + 1] - scratch.firsts[incoming.sources[arc]])
    while mask < 2 * most:
        mask = 2 * mask + 1
    for slot in range(mask + 1):
        scratch.table[slot] = NONE
    for arc in arcs:
        for item in range(scratch.firsts[incoming.sources[arc]], scratch.firsts[incoming.sources[arc] + 1]):
            if end - items[item]["start"] <= MAX_SPAN:
                count = _follow(table, incoming, arc, items, item, scratch, mask, count)
    return count


@inline
def _choose(table: PhraseTable, scratch: _Scratch, count: int, width: int) -> tuple[int, int]:
    """Choose the best arrivals. Returns their number, and the best rank of one that can be translated.

    That one always stays, as does the item without words, so that the lattice's end can be reached.
    """
    best, best_span = UNREACHABLE, UNREACHABLE
    for item in scratch.arrivals[:count]:
        best = max(best, item["rank"])
    needed = NONE
    for index in range(count):
        item = scratch.arrivals[index]
        scratch.ranks[index] = -LOWEST if item["phrase"] == NOTHING else clamp(item["rank"] - best)
        if item["rank"] > best_span and _is_span(table, item["phrase"]):
            needed, best_span = index, item["rank"]
    if needed != NONE:
        scratch.ranks[needed] = -LOWEST
    return best_of(scratch.ranks, count, width + 1, scratch.chosen), best_span


@inline
def _begin(item: np.void, node: int, rank: int) -> None:
    item["start"], item["phrase"], item["parent"], item["arc"] = node, NOTHING, NONE, NONE
    item["score"], item["rank"] = 0, rank


@lean_kernel
def _match(
    table: PhraseTable, incoming: Incoming, width: int, scratch: _Scratch, items: np.ndarray, spans: Ragged
) -> None:
    used = listed = 0
    for lattice in range(len(incoming.offsets) - 1):
        offset = incoming.offsets[lattice]
        _begin(items[used], 0, 0)
        scratch.firsts[0], used = used, used + 1
        for end in range(1, incoming.offsets[lattice + 1] - offset + 1):
            scratch.firsts[end] = used
            first, last = incoming.arcs.offsets[offset + end - 1], incoming.arcs.offsets[offset + end]
            count = _arrive(table, incoming, incoming.arcs.values[first:last], end, items, scratch)
            count, best_span = _choose(table, scratch, count, width)
            for index in scratch.chosen[:count]:
                items[used], spans.values[listed] = scratch.arrivals[index], used
                listed += _is_span(table, items[used]["phrase"])
                used += 1
            if best_span != UNREACHABLE:
                _begin(items[used], end, best_span)
                used += 1
            spans.offsets[offset + end] = listed
