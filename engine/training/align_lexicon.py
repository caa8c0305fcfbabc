"""How well each word of one sentence explains each word of the other.

A score is p(word | given word) / p(word), so 1 means no evidence. The counts of whole words back off to
those of stems, and these to likeness of spelling.
"""

import numpy as np

from ..intrinsics import popcount
from ..jit import float_kernel, inline
from .align_counts import CERTAIN, expect, pair_key, weight_of
from .align_hmm import padded_positions
from .align_words import LEVELS, STEM, WORD, Side

SPELLING = len(LEVELS)

BACKOFF_LINKS = np.float32(6)
"""At each level, the level below weighs as much as this many links."""

DISCOUNT = np.float32(0.7)
"""About this much is taken off each count, since a pair that was linked once is often an accident."""

ALIKE_FROM = np.float32(0.5)
ALIKE_BONUS = np.float32(200)
"""Spelling scores 1, and this much more for each unit of Dice's coefficient above ALIKE_FROM."""


@float_kernel
def gather_evidence(slots: np.ndarray, source: np.ndarray, target: np.ndarray, side: Side) -> np.ndarray:
    """float32 [3, target, source]: each pair of words' discounted counts at STEM and WORD, and SPELLING."""
    evidence = np.empty((SPELLING + 1, len(target), len(source)), np.float32)
    traits = np.empty(len(source), np.int64)
    for level in range(SPELLING):
        for column in range(len(source)):
            traits[column] = side.forms[level, source[column]]
        for row in range(len(target)):
            form = side.forms[level, target[row]]
            next_form = side.forms[level, target[min(row + 1, len(target) - 1)]]
            for column in range(len(source)):
                expect(slots, pair_key(level, traits[column], next_form))
                evidence[level, row, column] = weight_of(slots, pair_key(level, traits[column], form))
        _discount(evidence[level].reshape(-1))
    for column in range(len(source)):
        traits[column] = side.bigrams[source[column]]
    for row in range(len(target)):
        bigrams = side.bigrams[target[row]]
        for column in range(len(source)):
            evidence[SPELLING, row, column] = _spelling_score(bigrams, traits[column])
    return evidence


@inline
def _discount(weights: np.ndarray) -> None:
    for cell in range(len(weights)):
        links = weights[cell] / np.float32(CERTAIN)
        weights[cell] = links * links / (links + DISCOUNT)


@inline
def _spelling_score(bigrams: int, others: int) -> np.float32:
    # The 2 below makes a match of short words count for less than one of long words.
    shared, total = popcount(bigrams & others), popcount(bigrams) + popcount(others) + 2
    dice = np.float32(np.int32(2 * shared)) / np.float32(np.int32(total))
    return np.float32(1) + ALIKE_BONUS * max(dice - ALIKE_FROM, np.float32(0))


@float_kernel
def emissions(
    evidence: np.ndarray, given: np.ndarray, emitted: np.ndarray, totals: np.ndarray, side: Side
) -> np.ndarray:
    """The scores of the `emitted` words of `side`, laid out for the HMM. `totals` are the given side's."""
    scales = np.empty((SPELLING, len(given)), np.float32)
    for level in range(SPELLING):
        for column in range(len(given)):
            links = totals[level, side.forms[level, given[column]]] / CERTAIN
            scales[level, column] = 1 / (links + BACKOFF_LINKS)
    scores = np.zeros((len(emitted) + 1, padded_positions(len(given))), np.float32)
    for row in range(len(emitted)):
        stem_rarity, word_rarity = side.rarity[STEM, emitted[row]], side.rarity[WORD, emitted[row]]
        for column in range(len(given)):
            score = evidence[SPELLING, row, column]
            score = (evidence[STEM, row, column] * stem_rarity + BACKOFF_LINKS * score) * scales[STEM, column]
            score = (evidence[WORD, row, column] * word_rarity + BACKOFF_LINKS * score) * scales[WORD, column]
            scores[row, column + 1] = score
    scores[len(emitted), len(given) + 1] = 1
    return scores
