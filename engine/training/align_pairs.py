"""Aligns sentence pairs in both directions under a fixed model, and finds the links that both agree on."""

from typing import NamedTuple

import numpy as np

from ..jit import float_kernel, inline
from .align_counts import CERTAIN, CountTable
from .align_hmm import posteriors, transitions_of
from .align_lexicon import emissions, gather_evidence
from .align_words import Side

NO_PARTNER = -1

LEAST_POSTERIOR = np.float32(0.25)
"""A word is aligned to its likeliest partner if that is likelier than this."""

LEAST_AGREEMENT = np.float32(0.02)
"""Weaker links are not counted, which keeps the counts sparse."""


class Partners(NamedTuple):
    """int16 for each token of the corpus: the position in the other sentence that it comes from."""

    of_source: np.ndarray
    of_target: np.ndarray


class Model(NamedTuple):
    source: Side
    target: Side
    counts: CountTable
    jumps: np.ndarray  # float32 [2, classes, jumps]: over the source sentence, then over the target


@float_kernel
def align_pairs(model: Model, pairs: np.ndarray, partners: Partners, jump_counts: np.ndarray) -> np.ndarray:
    """Set the partners of these pairs' words and add to `jump_counts`. Returns the pairs' soft links."""
    source_side, target_side, (slots, totals), jumps = model
    source_starts, target_starts = source_side.sentences.offsets, target_side.sentences.offsets
    links = np.empty((_most_links(source_starts, target_starts, pairs), 3), np.int32)
    count = 0
    for pair in pairs:
        source = source_side.sentences.values[source_starts[pair] : source_starts[pair + 1]]
        target = target_side.sentences.values[target_starts[pair] : target_starts[pair + 1]]
        evidence = gather_evidence(slots, source, target, source_side)
        forward = posteriors(
            emissions(evidence, source, target, totals[0], target_side),
            transitions_of(source, source_side.jump_class, jumps[0]),
            jump_counts[0],
        )
        reverse = posteriors(
            emissions(_transposed(evidence), target, source, totals[1], source_side),
            transitions_of(target, target_side.jump_class, jumps[1]),
            jump_counts[1],
        )
        _choose(forward, partners.of_target[target_starts[pair] :])
        _choose(reverse, partners.of_source[source_starts[pair] :])
        count += _agree(forward, reverse, source, target, links[count:])
    return links[:count]


@inline
def _most_links(source_starts: np.ndarray, target_starts: np.ndarray, pairs: np.ndarray) -> int:
    """Agreement is at most the mean of two posteriors, and each word's posteriors sum to 1 at most."""
    words = 0
    for pair in pairs:
        words += source_starts[pair + 1] - source_starts[pair] + target_starts[pair + 1] - target_starts[pair]
    return int(words / (2 * LEAST_AGREEMENT)) + 1


@float_kernel
def _transposed(evidence: np.ndarray) -> np.ndarray:
    kinds, rows, columns = evidence.shape
    result = np.empty((kinds, columns, rows), np.float32)
    for kind in range(kinds):
        for column in range(columns):
            for row in range(rows):
                result[kind, column, row] = evidence[kind, row, column]
    return result


@inline
def _choose(posterior: np.ndarray, partners: np.ndarray) -> None:
    for word in range(len(posterior) - 1):
        best, partner = LEAST_POSTERIOR, NO_PARTNER
        for position in range(posterior.shape[1]):
            if posterior[word, position] > best:
                best, partner = posterior[word, position], position - 1
        partners[word] = partner


@inline
def _agree(
    forward: np.ndarray, reverse: np.ndarray, source: np.ndarray, target: np.ndarray, links: np.ndarray
) -> int:
    """Fill `links`, weighted by the geometric mean of both posteriors, and return how many there are.

    Their product would give fewer wrong links, but more unaligned words and no better translations.
    """
    count = 0
    for row in range(len(target)):
        for column in range(len(source)):
            product = forward[row, column + 1] * reverse[column, row + 1]
            if product > LEAST_AGREEMENT * LEAST_AGREEMENT:
                links[count, 0], links[count, 1] = source[column], target[row]
                links[count, 2] = CERTAIN * np.sqrt(product)
                count += 1
    return count
