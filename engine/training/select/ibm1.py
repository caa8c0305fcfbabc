"""IBM model 1 for one direction, with each pair scored by what all the other pairs say.

EM goes through the corpus by given word, not by pair. One word's translations then fit in plain arrays over
the emitted words, which stay in the processor's cache, so nothing is hashed. Its row of the table is stored
without keys, in the order in which its pairs first show each emitted word.
"""

from typing import NamedTuple

import numpy as np

from ...intrinsics import prefetch
from ...jit import inline, lean_kernel
from ...ragged import Ragged, offsets_of
from ...sorting import rows_by_key

ITERATIONS = 4

NULL_SHARE = 0.1
"""This share of the emitted words comes from no given word, by the words' plain frequencies."""

PRIOR_LINKS = 1.0
"""In scoring, a given word has this many further links, spread by frequency. So a new word says nothing."""

_AHEAD = 4  # pairs between a prefetch and its use


class _Bitext(NamedTuple):
    """pairs: for each given word, the ascending number of its pair at each occurrence."""

    pairs: Ragged
    emitted: Ragged
    frequencies: np.ndarray


class _Row(NamedTuple):
    """Room for one given word. `met` lists the emitted words of its pairs; the rest are indexed by those."""

    met: np.ndarray
    counts: np.ndarray
    probabilities: np.ndarray
    own_counts: np.ndarray


def held_out_ratios(given: Ragged, emitted: Ragged, words: int) -> np.ndarray:
    """For each emitted token, p(word | given sentence) / p(word). Words are below `words`; no empty rows."""
    occurrences = rows_by_key(given.values, words)
    pairs = np.repeat(np.arange(given.rows, dtype=np.int32), given.lengths)[occurrences.values]
    frequencies = (np.bincount(emitted.values, minlength=words) / len(emitted.values)).astype(np.float32)
    bitext = _Bitext(occurrences._replace(values=pairs), emitted, frequencies)
    del occurrences
    row = _Row(np.empty(words + 1, np.int32), np.zeros(words), np.zeros(words, np.float32), np.zeros(words))
    word_shares = np.repeat(((1 - NULL_SHARE) / given.lengths).astype(np.float32), emitted.lengths)

    # A token's `weight` turns a table entry into the posterior of that link. The first table is uniform.
    weights, sizes = word_shares.copy(), np.zeros(words, np.int64)
    _size_rows(bitext, weights, row, sizes)
    table = Ragged(np.ones(sizes.sum(), np.float32), offsets_of(sizes))
    for _ in range(ITERATIONS):
        sums = np.zeros_like(weights)
        _reestimate(bitext, weights, row, table, sums)
        sums += NULL_SHARE * frequencies[emitted.values] / word_shares
        weights = np.reciprocal(sums, out=sums)
    sums = np.zeros_like(weights)
    _leave_one_out(bitext, weights, row, table, sums)
    return NULL_SHARE + sums * word_shares / frequencies[emitted.values]


@inline
def _tokens(bitext: _Bitext, occurrence: int) -> tuple[np.uint64, np.uint64]:
    """Where the emitted sentence starts and ends. Unsigned indices spare the loops a test."""
    pair = bitext.pairs.values[occurrence]
    return np.uint64(bitext.emitted.offsets[pair]), np.uint64(bitext.emitted.offsets[pair + 1])


@inline
def _word(bitext: _Bitext, token: int) -> np.uint32:
    return np.uint32(bitext.emitted.values[token])


@inline
def _look_ahead(bitext: _Bitext, occurrence: int, per_token: np.ndarray) -> None:
    pairs, emitted = bitext.pairs.values, bitext.emitted
    prefetch(emitted.offsets, pairs[min(occurrence + 2 * _AHEAD, len(pairs) - 1)])
    start = emitted.offsets[pairs[min(occurrence + _AHEAD, len(pairs) - 1)]]
    for cache_line in range(3):
        prefetch(emitted.values, start + 16 * cache_line)
        prefetch(per_token, start + 16 * cache_line)


@inline
def _sum_weights(bitext: _Bitext, given: int, weights: np.ndarray, row: _Row) -> int:
    """Fill `row.met`, and `row.counts`, which must be 0, with sums of weights. Returns how many were met."""
    size = 0
    for occurrence in range(bitext.pairs.offsets[given], bitext.pairs.offsets[given + 1]):
        _look_ahead(bitext, occurrence, weights)
        start, end = _tokens(bitext, occurrence)
        for token in range(start, end):
            word = row.met[size] = _word(bitext, token)
            size += row.counts[word] == 0
            row.counts[word] += weights[token]
    return size


@inline
def _count_links(bitext: _Bitext, given: int, weights: np.ndarray, row: _Row, entries: np.ndarray) -> float:
    """Fill `row` with the given word's `entries` of the table and expected links. Returns the links' sum."""
    total = 0.0
    for entry in range(_sum_weights(bitext, given, weights, row)):
        row.probabilities[row.met[entry]] = entries[entry]
        row.counts[row.met[entry]] *= entries[entry]
        total += row.counts[row.met[entry]]
    return total


@inline
def _clear(row: _Row, size: int) -> None:
    for entry in range(size):
        row.counts[row.met[entry]] = 0


@lean_kernel
def _size_rows(bitext: _Bitext, weights: np.ndarray, row: _Row, sizes: np.ndarray) -> None:
    for given in range(len(sizes)):
        sizes[given] = _sum_weights(bitext, given, weights, row)
        _clear(row, sizes[given])


@lean_kernel
def _reestimate(bitext: _Bitext, weights: np.ndarray, row: _Row, table: Ragged, sums: np.ndarray) -> None:
    """One step of EM. Adds to `sums` each token's new entries with all words of its given sentence."""
    for given in range(len(table.offsets) - 1):
        entries = table.values[table.offsets[given] : table.offsets[given + 1]]
        total = _count_links(bitext, given, weights, row, entries)
        for entry in range(len(entries)):
            entries[entry] = row.probabilities[row.met[entry]] = row.counts[row.met[entry]] / total
        _clear(row, len(entries))
        for occurrence in range(bitext.pairs.offsets[given], bitext.pairs.offsets[given + 1]):
            _look_ahead(bitext, occurrence, sums)
            start, end = _tokens(bitext, occurrence)
            for token in range(start, end):
                sums[token] += row.probabilities[_word(bitext, token)]


@lean_kernel
def _leave_one_out(bitext: _Bitext, weights: np.ndarray, row: _Row, table: Ragged, sums: np.ndarray) -> None:
    """Like `_reestimate`, but a pair gets the entries that the links of all other pairs give."""
    pairs = bitext.pairs
    for given in range(len(table.offsets) - 1):
        entries = table.values[table.offsets[given] : table.offsets[given + 1]]
        total = _count_links(bitext, given, weights, row, entries)
        repeats, last = 0, pairs.offsets[given + 1] - 1
        for occurrence in range(pairs.offsets[given], last + 1):
            _look_ahead(bitext, occurrence, weights)
            _look_ahead(bitext, occurrence, sums)
            repeats += 1
            if occurrence == last or pairs.values[occurrence + 1] != pairs.values[occurrence]:
                _add_held_out(bitext, occurrence, repeats, weights, row, total, sums)
                repeats = 0
        _clear(row, len(entries))


@inline
def _add_held_out(
    bitext: _Bitext,
    occurrence: int,
    repeats: int,
    weights: np.ndarray,
    row: _Row,
    total: float,
    sums: np.ndarray,
) -> None:
    """For a given word that occurs `repeats` times in the pair, and has `total` links in the corpus."""
    start, end = _tokens(bitext, occurrence)
    for token in range(start, end):
        links = repeats * np.float64(weights[token]) * row.probabilities[_word(bitext, token)]
        row.own_counts[_word(bitext, token)] += links
        total -= links
    scale = repeats / (total + PRIOR_LINKS)
    for token in range(start, end):
        word = _word(bitext, token)
        others = max(row.counts[word] - row.own_counts[word], 0.0)
        sums[token] += scale * (others + PRIOR_LINKS * bitext.frequencies[word])
    for token in range(start, end):
        row.own_counts[_word(bitext, token)] = 0
