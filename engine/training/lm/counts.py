"""Counting n-grams with one counting sort for each order, and no hashing.

Take the occurrences of the n-grams of one order, sorted by their words. A stable sort by the word before
each gives the occurrences of the next order, sorted again. So equal n-grams are neighbours, each comes
with its suffix, and their contexts follow the rows of the shorter order.

An *occurrence* is an int64: `row << 32 | position`, the n-gram's row and where it starts in the text.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...formats.growing import GrowingArray
from ...intrinsics import prefetch
from ...jit import lean_kernel
from ...model.ngram import BEGIN, END
from ...ragged import Ragged, offsets_of

MAX_TOKENS = 2_000_000_000
_POSITION = 0xFFFFFFFF
_AHEAD = 32


class Counts(NamedTuple):
    """The distinct n-grams of one order, sorted by their word numbers. All arrays are int32.

    contexts, suffixes: the row, one order down, of the n-gram without its last and without its first word.
        For unigrams both are 0.
    words: the last word. Unigram `w` is word `w`, even if the text lacks it.
    occurrences: how often the text has the n-gram.
    """

    contexts: np.ndarray
    suffixes: np.ndarray
    words: np.ndarray
    occurrences: np.ndarray


class _Buckets(NamedTuple):
    """`values[starts[w]:ends[w]]` are the occurrences that begin with word `w`, with their suffixes' rows."""

    values: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def marked_text(parts: Iterable[Ragged]) -> np.ndarray:
    """END, then each sentence between BEGIN and END, as one int32 array."""
    text = GrowingArray(np.int32)
    text.extend(np.array([END]))
    for words, offsets in parts:
        places = np.column_stack([offsets[:-1], offsets[1:]]).ravel()
        text.extend(np.insert(words, places, np.resize([BEGIN, END], len(places))))
        if text.rows > MAX_TOKENS:
            raise InputError(
                f"an LM may be trained on up to {MAX_TOKENS:,} words and sentence markers; "
                "train one on each part of the text"
            )
    return text.finish()


def count_ngrams(text: np.ndarray, vocabulary_size: int) -> Iterator[Counts]:
    """The counts of a `marked_text` for order 1, 2 and so on without end."""
    words, zeros = np.arange(vocabulary_size, dtype=np.int32), np.zeros(vocabulary_size, np.int32)
    counts = Counts(zeros, zeros, words, np.bincount(text[1:], minlength=vocabulary_size).astype(np.int32))
    yield counts

    starts = offsets_of(counts.occurrences)[:-1]
    buckets = _Buckets(np.empty(len(text) - 1, np.int64), starts, starts.copy())
    _prepend_words(text, np.arange(2, len(text) + 1), buckets)
    occurrences = np.repeat(words.astype(np.int64) << 32, counts.occurrences)
    occurrences |= buckets.values
    while True:
        buckets.ends[:] = starts
        _prepend_words(text, occurrences, buckets)
        buckets.ends[END] = starts[END]  # These would cross from one sentence into the next.
        shorter, counts = counts, Counts(*(np.empty(len(occurrences), np.int32) for _ in Counts._fields))
        rows = _number_ngrams(buckets, shorter, counts, occurrences)
        for column in counts:
            column.resize(rows, refcheck=False)
        occurrences = occurrences[: (buckets.ends - starts).sum()]
        yield counts


@lean_kernel
def _prepend_words(text: np.ndarray, occurrences: np.ndarray, buckets: _Buckets) -> None:
    """Move each occurrence one word back, and append it to that word's bucket."""
    last = len(occurrences) - 1
    for index in range(len(occurrences)):
        prefetch(text, (occurrences[min(index + _AHEAD, last)] & _POSITION) - 1)
        occurrence = occurrences[index] - 1
        word = text[occurrence & _POSITION]
        buckets.values[buckets.ends[word]] = occurrence
        buckets.ends[word] += 1


@lean_kernel
def _number_ngrams(buckets: _Buckets, shorter: Counts, counts: Counts, occurrences: np.ndarray) -> int:
    """Fill `counts`, and `occurrences` with the new rows. Returns the number of rows."""
    row, context, used = -1, -1, 0
    for word in range(len(buckets.starts)):
        suffix, middle = -1, -1
        for index in range(buckets.starts[word], buckets.ends[word]):
            if buckets.values[index] >> 32 != suffix:
                row, suffix = row + 1, buckets.values[index] >> 32
                if shorter.contexts[suffix] != middle:
                    # Every shorter n-gram is a context, unless it ends a sentence or never occurs.
                    context, middle = context + 1, shorter.contexts[suffix]
                    while shorter.words[context] == END or shorter.occurrences[context] == 0:
                        context += 1
                counts.contexts[row], counts.suffixes[row] = context, suffix
                counts.words[row], counts.occurrences[row] = shorter.words[suffix], 0
            counts.occurrences[row] += 1
            occurrences[used] = row << 32 | buckets.values[index] & _POSITION
            used += 1
    return row + 1
