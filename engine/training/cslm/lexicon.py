"""Choosing the short-list, and the pieces that each word's vector is summed from."""

from typing import NamedTuple

import numpy as np

from ...model.ngram import BEGIN, END, MARKERS
from ...strings import StringTable

AFFIXES = (5, -3, -1)
"""Words that share so many first characters, or last ones if negative, share a piece."""
LEAST_COUNT = 3
MOST_WORDS = 16384
"""Outside the short-list, a word has a piece of its own only if it is among so many most frequent."""
MOST_AFFIXES = 4096


class Lexicon(NamedTuple):
    """rows: int32 [words of the LM]; see `Cslm`. Words with the same pieces share a row.
    pieces: int64 [rows, 1 + affixes]. Each column has one piece for all that are too rare for their own.
    frequencies: float64 [short-list]: each word's share of the examples.
    """

    rows: np.ndarray
    pieces: np.ndarray
    frequencies: np.ndarray


def build_lexicon(words: StringTable, counts: np.ndarray, short_list: int) -> Lexicon:
    """`counts` has how often each word is to be predicted in an epoch. The short-list starts with `</s>`."""
    ordinary = np.where(np.arange(len(words)) < len(MARKERS), 0, counts)
    ranked = np.append(END, _most_frequent(ordinary, ordinary > 0, max(short_list, MOST_WORDS)))
    listed, others = ranked[:short_list], ranked[short_list:]
    own = np.concatenate([listed, others[counts[others] >= LEAST_COUNT], [BEGIN]])
    columns = [_ranks(own, len(words)), *(_affix_pieces(words, ordinary, length) for length in AFFIXES)]
    pieces = np.column_stack(columns)
    # Sorting puts the words with pieces of their own first, in that order.
    pieces, rows = np.unique(pieces, axis=0, return_inverse=True)
    sizes = pieces.max(axis=0) + 1
    frequencies = counts[listed] / counts[listed].sum()
    return Lexicon(rows.ravel().astype(np.int32), pieces + np.cumsum(sizes) - sizes, frequencies)


def _most_frequent(counts: np.ndarray, eligible: np.ndarray, most: int) -> np.ndarray:
    candidates = np.flatnonzero(eligible)
    return candidates[np.argsort(-counts[candidates], kind="stable")[:most]]


def _ranks(chosen: np.ndarray, size: int) -> np.ndarray:
    """The place of each number below `size` among the `chosen`. All others come after them."""
    ranks = np.full(size, len(chosen))
    ranks[chosen] = np.arange(len(chosen))
    return ranks


def _affix_pieces(words: StringTable, counts: np.ndarray, length: int) -> np.ndarray:
    text, offsets = words.strings
    characters = np.append(np.flatnonzero(text & 0xC0 != 0x80), len(text))  # where they start, in UTF-8
    bounds = np.searchsorted(characters, offsets)
    starts, ends = bounds[:-1], bounds[1:]
    if length > 0:
        ends = np.minimum(ends, starts + length)
    else:
        starts = np.maximum(starts, ends + length)
    affixes = StringTable().add(text, characters[starts], characters[ends])
    # An affix is worth a piece by how many words share it, not by how often they occur.
    sharers = np.bincount(affixes, counts > 0)
    sharers[affixes[: len(MARKERS)]] = 0
    return _ranks(_most_frequent(sharers, sharers >= LEAST_COUNT, MOST_AFFIXES), len(sharers))[affixes]
