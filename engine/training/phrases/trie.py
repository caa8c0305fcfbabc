"""The trie over the source phrases that kept any option."""

import numpy as np

from .sides import Side
from .suffixes import Suffixes


def build_trie(
    source: Side, suffixes: Suffixes, sizes: list[np.ndarray], vocabulary_size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A PhraseTable's `words`, `children` and `options`. This uses up `sizes`.

    `sizes` has an int32 [phrases, 2] for each length: each phrase's first rank, and its number of options.
    """
    levels, below = [], np.zeros(0, np.int32)
    # A phrase needs a node if it has options or children, so the longest go first.
    while sizes:
        length, (ranks, counts) = len(sizes), sizes.pop().T
        if length > 1:
            starts = suffixes.shared < length
            needed = _with_any(starts, ranks, below)
            nodes = np.cumsum(needed, dtype=np.int32) - 1
            firsts = np.flatnonzero(needed).astype(np.int32)
            words = source.tokens["word"][suffixes.positions[firsts] + length - 1]
        else:
            nodes = source.tokens["word"][suffixes.positions]
            words = firsts = np.arange(vocabulary_size, dtype=np.int32)
        options = np.zeros(len(words), np.int32)
        options[nodes[ranks]] = counts
        levels.append((words, np.bincount(nodes[below], minlength=len(words)).astype(np.int32), options))
        below = firsts
    all_words, all_children, all_options = zip(*reversed(levels), strict=True)
    return np.concatenate(all_words), _starts(vocabulary_size, all_children), _starts(0, all_options)


def _with_any(starts: np.ndarray, ranks: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Marks `ranks`, and the last of `starts` at or before each of `below`."""
    first_ranks = np.maximum.accumulate(np.arange(len(starts), dtype=np.int32) * starts)
    needed = np.zeros(len(starts), bool)
    needed[ranks] = needed[first_ranks[below]] = True
    return needed


def _starts(first: int, levels: tuple[np.ndarray, ...]) -> np.ndarray:
    counts = np.concatenate([[first], *levels], dtype=np.int32)
    return np.cumsum(counts, dtype=np.int32, out=counts)
