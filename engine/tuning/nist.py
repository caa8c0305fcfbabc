"""NIST as in mteval-v13a. Statistics: the mean reference length, n-gram counts, then matched information."""

import string

import numpy as np

from ..ragged import Ragged
from .matches import clipped_matches, ngram_counts
from .tokens import Batch, words_13a

ORDER = 5
PENALTY_RATE = np.log(0.5) / np.log(1.5) ** 2  # Two thirds of the references' length halves the score.

_LOWER_ASCII = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def lowercase_words(text: str) -> list[str]:
    """mteval lowers only A to Z."""
    return [word.translate(_LOWER_ASCII) for word in words_13a(text)]


def information(references: Ragged, zero: int) -> np.ndarray:
    """[words, ORDER]: the bits of surprise at the last word of the n-gram that starts at each position.

    `zero` is the number of the word "0", which mteval takes for an empty context because Perl finds it false.
    """
    words = references.values
    bits = np.zeros((len(words), ORDER))
    line_ends = np.repeat(references.offsets[1:], references.lengths)
    starts = np.arange(len(words))
    contexts = np.zeros(len(words), np.int64)
    context_counts = np.full(len(words), len(words))
    for extra in range(ORDER):
        starts = starts[starts + extra < line_ends[starts]]
        keys = contexts[starts] << 32 | words[starts + extra]
        _, ngrams, counts = np.unique(keys, return_inverse=True, return_counts=True)
        bits[starts, extra] = np.log2(context_counts[starts] / counts[ngrams])
        contexts[starts], context_counts[starts] = ngrams, counts[ngrams]
        if extra == 0:
            context_counts[words == zero] = len(words)
    return bits


def statistics(batch: Batch, bits: np.ndarray) -> np.ndarray:
    mean_length = batch.reference_lengths().mean(1, keepdims=True)
    counts = ngram_counts(batch.entries.lengths, ORDER)
    return np.hstack([mean_length, counts, clipped_matches(batch, ORDER, bits)])


def scores(totals: np.ndarray) -> np.ndarray:
    mean_length, counts, bits = totals[:, 0], totals[:, 1 : 1 + ORDER], totals[:, 1 + ORDER :]
    counts = np.maximum(counts, 1)
    shortness = np.log(np.maximum(mean_length / counts[:, 0], 1))
    return (bits / counts).sum(1) * np.exp(PENALTY_RATE * shortness**2)
