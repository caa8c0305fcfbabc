"""Kneser-Ney's adjusted counts, and the discounts that are estimated from them (Chen and Goodman 1998)."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np

from ...model.ngram import BEGIN
from .counts import Counts

log = logging.getLogger(__name__)

FALLBACK = (0.5, 1.0, 1.5)
"""The discounts for adjusted counts of 1, 2, and 3 or more, where the text gives no estimate."""


def adjust_counts(orders: Sequence[Counts]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each order, the int32 adjusted counts, and the discounts for counts of 0, 1, 2, and 3 or more."""
    last_row, without_estimate = np.zeros(1, np.int64), []
    for order, counts in enumerate(orders, 1):
        adjusted = counts.occurrences.copy()
        if order < len(orders):
            # An n-gram counts once for each word that precedes it. One that starts a sentence has none.
            preceding = np.bincount(orders[order].suffixes, minlength=len(adjusted))
            np.copyto(adjusted, preceding, where=preceding > 0)
        if order == 1:
            adjusted[BEGIN] = 0

        # To equal lmplz, the n-gram that sorts last when read backwards enters the estimate unadjusted.
        last_row = np.flatnonzero(np.isin(counts.suffixes, last_row))[-1:]
        tallied = adjusted.copy()
        tallied[last_row] = counts.occurrences[last_row]
        discounts = estimate_discounts([int(np.count_nonzero(tallied == count)) for count in range(5)])
        if discounts is None:
            without_estimate.append(str(order))
        yield adjusted, np.array([0, *(discounts or FALLBACK)])
    if without_estimate:
        log.info(
            f"Order {', '.join(without_estimate)}: using the standard discounts {FALLBACK}, "
            "because the text is too small or too repetitive to estimate them."
        )


def estimate_discounts(tally: list[int]) -> list[float] | None:
    """`tally[c]` n-grams have the count `c`. A discount must be positive, or some word could get no mass."""
    if not all(tally[1:4]):
        return None
    discounts = [
        count - (count + 1) * tally[1] * tally[count + 1] / ((tally[1] + 2 * tally[2]) * tally[count])
        for count in (1, 2, 3)
    ]
    return discounts if min(discounts) > 0 else None
