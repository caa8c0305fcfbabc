"""Relative frequencies with discounted counts (Foster, Kuhn and Johnson 2006)."""

from typing import Literal, NamedTuple

import numpy as np

from ...jit import inline
from ..lm.discounts import FALLBACK, _estimate

Method = Literal["none", "good-turing", "kneser-ney"]

TALLIED = 11
"""Pairs are tallied by count up to this one, which stands for all higher counts too."""

TOTAL = 0
"""The column of a phrase's total count. Columns 1 to 3 hold its numbers of partners, by their counts."""


class Smoothing(NamedTuple):
    """discounts: float64 [TALLIED + 1], what a pair loses of each count.
    backoff: the probability that a phrase gains for each of its partners, of the mass that discounts free.
    """

    discounts: np.ndarray
    backoff: float


def estimate_smoothing(method: Method, tally: np.ndarray) -> Smoothing:
    """`tally[c]` pairs have the count `c`."""
    discounts = np.zeros(TALLIED + 1)
    if method == "good-turing":
        discounts[1 : TALLIED - 1] = _good_turing(tally)
    elif method == "kneser-ney":
        discounts[1], discounts[2], discounts[3:] = _estimate(tally.tolist()) or FALLBACK
    return Smoothing(discounts, 1 / int(tally.sum()) if method == "kneser-ney" else 0.0)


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
