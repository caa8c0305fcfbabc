"""A suffix array, which makes neighbours of all occurrences of a phrase."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...jit import lean_kernel
from ...sorting import rows_by_key
from .sides import BORDER, Side

SHARD_SIZE = 16_384
"""Few enough occurrences that their tokens stay in the cache from one step to the next."""


class Suffixes(NamedTuple):
    """A *rank* is an index into both arrays.

    positions: int32, those of all words, sorted by the `longest` tokens that start there.
    shared: uint8, how many of these, short of a border, equal those of the rank before.
    """

    positions: np.ndarray
    shared: np.ndarray
    longest: int


class Shard(NamedTuple):
    """Ranks that hold every occurrence of some phrases of one length, and so can be counted alone."""

    length: int
    start: int
    stop: int


def sort_suffixes(side: Side, longest: int) -> Suffixes:
    words = np.ascontiguousarray(side.tokens["word"][:-1])
    size = int(words.max()) + 1
    positions = np.arange(len(words), dtype=np.int32)
    for _ in range(longest):
        # A radix sort from the last word to the first. Position -1 is the last border.
        positions -= 1
        positions[positions < 0] = len(words) - 1
        positions = positions[rows_by_key(words[positions], size).values]
    positions = positions[np.count_nonzero(words == BORDER) :]
    suffixes = Suffixes(positions, np.zeros(len(positions), np.uint8), longest)
    _fill_shared(words, suffixes)
    return suffixes


def shards_of(suffixes: Suffixes) -> Iterator[Shard]:
    """All phrases, by length and then by their words: the order of a phrase table's rows."""
    for length in range(1, suffixes.longest + 1):
        start = 0
        while start < len(suffixes.shared):
            stop = _next_phrase(suffixes.shared, start + SHARD_SIZE, length)
            yield Shard(length, start, stop)
            start = stop


def share_done(suffixes: Suffixes, shard: Shard) -> float:
    return (shard.length - 1 + shard.stop / len(suffixes.shared)) / suffixes.longest


@lean_kernel
def _fill_shared(words: np.ndarray, suffixes: Suffixes) -> None:
    for rank in range(1, len(suffixes.positions)):
        here, before, length = suffixes.positions[rank], suffixes.positions[rank - 1], 0
        while length < suffixes.longest and words[here + length] == words[before + length] != BORDER:
            length += 1
        suffixes.shared[rank] = length


@lean_kernel
def _next_phrase(shared: np.ndarray, rank: int, length: int) -> int:
    while rank < len(shared) and shared[rank] >= length:
        rank += 1
    return min(rank, len(shared))
