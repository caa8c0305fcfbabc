"""Relative frequencies with discounted counts (Foster, Kuhn and Johnson 2006)."""

from typing import Literal, NamedTuple

import numpy as np

from ...jit import inline
from ...model.phrases import ORIENTATIONS
from ..lm.discounts import FALLBACK, estimate_discounts

Method = Literal["none", "good-turing", "kneser-ney"]

TALLIED = 11
"""Pairs are tallied by count up to this one, which stands for all higher counts too."""

TOTAL = 0
"""The column of a phrase's total count. Columns 1 to 3 hold its numbers of partners, by their counts."""

_MOSES_PRIOR = 0.5
_PRIOR_INSTANCES = 2
"""How many instances the corpus's own orientations are worth to a pair. This best predicts held-out ones."""


class Totals(NamedTuple):
    """Over the corpus: the number of pairs with each count, and of instances with each orientation."""

    tally: np.ndarray
    orientations: np.ndarray


class Smoothing(NamedTuple):
    """What is taken from and added to the counts.

    discounts: float64 [TALLIED + 1], what a pair loses of each count.
    backoff: the share of the freed mass that a phrase gets for each of its partners.
    prior: float64 [6], what each orientation's count gains.
    """

    discounts: np.ndarray
    backoff: float
    prior: np.ndarray


def estimate_smoothing(method: Method, totals: Totals) -> Smoothing:
    discounts, prior = np.zeros(TALLIED + 1), totals.orientations + _MOSES_PRIOR
    if method == "none":
        return Smoothing(discounts, 0.0, np.full_like(prior, _MOSES_PRIOR))
    prior *= _PRIOR_INSTANCES / prior[:ORIENTATIONS].sum()
    if method == "good-turing":
        discounts[1 : TALLIED - 1] = _good_turing(totals.tally)
        return Smoothing(discounts, 0.0, prior)
    discounts[1], discounts[2], discounts[3:] = estimate_discounts(totals.tally.tolist()) or FALLBACK
    return Smoothing(discounts, 1 / int(totals.tally.sum()), prior)


def _good_turing(tally: np.ndarray) -> list[float]:
    """An estimate must lie between the one before and the count itself; else the last discount stays."""
    discounts, discount, previous = [], FALLBACK[0], 0.0
    for count in range(1, TALLIED - 1):
        estimate = (count + 1) * tally[count + 1] / tally[count] if tally[count] else 0
        if previous < estimate < count:
            discount = count - estimate
        discounts.append(discount)
        previous = count - discount
    return discounts


@inline
def probability(smoothing: Smoothing, count: int, given: np.ndarray, predicted: np.ndarray) -> float:
    """Of one phrase of a pair given the other, from the pair's count and those of both phrases."""
    discounts = smoothing.discounts
    freed = discounts[1] * given[1] + discounts[2] * given[2] + discounts[3] * given[3]
    share = smoothing.backoff * (predicted[1] + predicted[2] + predicted[3])
    return (count - discounts[min(count, TALLIED)] + freed * share) / given[TOTAL]
