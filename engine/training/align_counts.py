"""How often each pair of word forms is linked. Both directions of the aligner share these counts."""

from typing import NamedTuple

import numpy as np

from ..intrinsics import prefetch
from ..jit import inline, kernel
from .align_words import LEVELS

CERTAIN = 1024
"""The weight of a sure link. Weights are integers so that adding and removing them is exact in any order."""

_KEY, _WEIGHT = range(2)
_FREE = 0
_AHEAD = 8  # links between a prefetch and its use


class CountTable(NamedTuple):
    slots: np.ndarray  # int64 [a power of two, 2]: the key and weight of a pair of forms, open-addressed
    totals: np.ndarray  # int64 [2 sides, levels, forms]: the weight of all links of each form


class LinkCounts:
    """Sums *soft links*: int32 rows of source word, target word and weight."""

    def __init__(self, forms: np.ndarray):
        self._forms = forms
        self._used = 0
        totals = np.zeros((2, len(LEVELS), forms.shape[1] + 1), np.int64)
        self.table = CountTable(np.zeros((1024, 2), np.int64), totals)

    def add(self, links: np.ndarray) -> None:
        done = 0
        while True:
            done, self._used = _add(self.table, self._used, self._forms, links, done)
            if done == len(links):
                return
            self._rebuild()

    def remove(self, links: np.ndarray) -> None:
        self.add(links * np.array([1, 1, -1], np.int32))

    def _rebuild(self) -> None:
        """Make room, and forget the pairs that are no longer linked."""
        live = self.table.slots[self.table.slots[:, _WEIGHT] > 0]
        self._used = len(live)
        slots = np.zeros((1 << max(4 * len(live), 1023).bit_length(), 2), np.int64)
        _fill(slots, live)
        self.table = self.table._replace(slots=slots)


@inline
def pair_key(level: int, source_form: int, target_form: int) -> int:
    return level << 62 | source_form << 31 | target_form


@inline
def _home(slots: np.ndarray, key: int) -> np.uint64:
    return np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32) & np.uint64(len(slots) - 1)


@inline
def _slot(slots: np.ndarray, key: int) -> np.uint64:
    """The slot that holds `key`, or the free one where it belongs."""
    slot = _home(slots, key)
    # One test for "found or free": which of the two it is cannot be predicted.
    while min(slots[slot, _KEY], slots[slot, _KEY] ^ key) != _FREE:
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return slot


@inline
def expect(slots: np.ndarray, key: int) -> None:
    """Start loading what `weight_of` will read."""
    prefetch(slots, np.int64(_home(slots, key)))


@inline
def weight_of(slots: np.ndarray, key: int) -> int:
    return slots[_slot(slots, key), _WEIGHT]


@kernel
def _fill(slots: np.ndarray, entries: np.ndarray) -> None:
    for entry in range(len(entries)):
        slot = _slot(slots, entries[entry, _KEY])
        slots[slot, _KEY], slots[slot, _WEIGHT] = entries[entry, _KEY], entries[entry, _WEIGHT]


@kernel
def _add(table: CountTable, used: int, forms: np.ndarray, links: np.ndarray, done: int) -> tuple[int, int]:
    """Add the links from `done` on, until 3/8 of the slots are used. Returns how far it got, and `used`."""
    slots, totals = table
    for link in range(done, len(links)):
        if 8 * used > 3 * len(slots):
            return link, used
        later = min(link + _AHEAD, len(links) - 1)
        for level in range(len(forms)):
            expect(slots, pair_key(level, forms[level, links[later, 0]], forms[level, links[later, 1]]))
            source, target, weight = (
                forms[level, links[link, 0]],
                forms[level, links[link, 1]],
                links[link, 2],
            )
            key = pair_key(level, source, target)
            slot = _slot(slots, key)
            used += slots[slot, _KEY] == _FREE
            slots[slot, _KEY] = key
            slots[slot, _WEIGHT] += weight
            totals[0, level, source] += weight
            totals[1, level, target] += weight
    return len(links), used
