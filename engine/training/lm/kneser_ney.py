"""From counts to the weights of an interpolated modified Kneser-Ney LM."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...formats.ngrams import Section
from ...jit import lean_kernel
from ...model.ngram import BEGIN
from ...model.ngram_build import NgramTree
from ...strings import StringTable
from .counts import Counts
from .discounts import adjust_counts


class _Weights(NamedTuple):
    """Of one order's n-grams: float32, and not yet logs."""

    probabilities: np.ndarray
    backoffs: np.ndarray


def estimate_weights(words: StringTable, orders: Sequence[Counts], kept: Sequence[np.ndarray]) -> NgramTree:
    """The n-grams that are `kept`, a mask for each order. It must keep their contexts and suffixes too.

    Words are numbered anew, by their rank among the kept unigrams.
    """
    predicted_words = np.count_nonzero(kept[0]) - 1
    weights = [_Weights(np.full(1, 1 / predicted_words, np.float32), np.ones(1, np.float32))]
    for order, (adjusted, discounts) in enumerate(adjust_counts(orders)):
        weights.append(_Weights(np.empty(len(adjusted), np.float32), np.ones(len(adjusted), np.float32)))
        _interpolate(orders[order], adjusted, discounts, kept[order], weights[-2], weights[-1].probabilities)
    weights[1].probabilities[BEGIN] = 1

    tree = NgramTree(StringTable(words.strings.take(np.flatnonzero(kept[0]))), [], {})
    for order, counts in enumerate(orders):
        rows = slice(None) if kept[order].all() else kept[order]
        logs = (np.log10(column, out=column)[rows] for column in weights[order + 1])
        tree.sections.append(Section(_renumber(counts.words[rows], kept[0]).reshape(-1, 1), *logs))
        if order:
            tree.contexts[order] = _renumber(counts.contexts[rows], kept[order - 1])
    return tree


def _renumber(rows: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return rows if kept.all() else np.cumsum(kept, dtype=np.int32)[rows] - 1


@lean_kernel
def _interpolate(
    counts: Counts,
    adjusted: np.ndarray,
    discounts: np.ndarray,
    kept: np.ndarray,
    shorter: _Weights,
    probabilities: np.ndarray,
) -> None:
    """Fill one order's `probabilities`, and the back-off weights of its contexts in `shorter`."""
    end = 0
    while end < len(adjusted):
        start, context = end, counts.contexts[end]
        total, freed = 0, 0.0
        while end < len(adjusted) and counts.contexts[end] == context:
            total += adjusted[end]
            freed += discounts[min(adjusted[end], 3)] if kept[end] else adjusted[end]
            end += 1
        shorter.backoffs[context] = freed / total
        for row in range(start, end):
            own = adjusted[row] - discounts[min(adjusted[row], 3)]
            probabilities[row] = (own + freed * shorter.probabilities[counts.suffixes[row]]) / total
