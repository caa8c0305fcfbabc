"""From the pairs' scores to those that are kept."""

import logging
import math
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ..corpus import Corpus
from ..lm.sentences import Blocks
from .domain import domain_differences
from .lexical import lexical_costs

MIN_PAIRS = 200
"""With fewer, good pairs too often cost more than 0, so there is no threshold unless one is given."""

UNSCORED, MISALIGNED, OFF_DOMAIN, BEYOND_SHARE = (
    "empty or too long",
    "misaligned",
    "unlike the in-domain text",
    "beyond the share to keep",
)

log = logging.getLogger(__name__)


class Selection(NamedTuple):
    """The `kept` pairs' ascending numbers, the others' counts by reason, and the scores of all."""

    kept: np.ndarray
    dropped: dict[str, int]
    costs: np.ndarray
    differences: np.ndarray | None

    def __str__(self) -> str:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in self.dropped.items() if count)
        return f"Kept {len(self.kept):,} of {len(self.costs):,} pairs{reasons and f'; left out {reasons}'}."


def select_pairs(
    corpus: Corpus,
    *,
    in_domain_source: Blocks | None = None,
    in_domain_target: Blocks | None = None,
    keep: float | None = None,
    max_cost: float | None = None,
    max_difference: float | None = None,
    threads: int | None = None,
) -> Selection:
    """The pairs that translate each other and, given tokenised in-domain text, are like it.

    max_cost, max_difference: the limits on `lexical_costs` and `domain_differences`. Both are 0 by default.
    keep: the most to keep, as a share of the corpus. The best stay: by difference given in-domain text, else
        by cost. The score that ranks them then has no default limit.
    """
    has_domain = in_domain_source is not None or in_domain_target is not None
    check_limits(keep, max_cost, max_difference, has_domain)
    differences = domain_differences(corpus, in_domain_source, in_domain_target) if has_domain else None
    costs = lexical_costs(corpus, threads=threads)
    if max_cost is None:
        max_cost = np.inf if keep and not has_domain else default_cost(costs)
    if max_difference is None:
        max_difference = np.inf if keep else 0

    faults = {UNSCORED: np.isinf(costs), MISALIGNED: costs > max_cost}
    if differences is not None:
        faults[OFF_DOMAIN] = differences > max_difference
    kept, dropped = np.arange(corpus.pairs), {}
    for reason, faulty in faults.items():
        dropped[reason], kept = int(faulty[kept].sum()), kept[~faulty[kept]]
    if keep:
        ranked = kept[np.argsort((costs if differences is None else differences)[kept], kind="stable")]
        kept = np.sort(ranked[: max(round(keep * corpus.pairs), 1)])
        dropped[BEYOND_SHARE] = len(ranked) - len(kept)
    selection = Selection(kept, dropped, costs, differences)
    log.info(selection)
    return selection


def check_limits(
    keep: float | None, max_cost: float | None, max_difference: float | None, has_domain: bool
) -> None:
    if keep is not None and not 0 < keep <= 1:
        raise InputError(f"the share to keep must be above 0 and at most 1, as in 0.8 for 80%; not {keep:g}")
    if math.isnan(max_cost or 0) or math.isnan(max_difference or 0):
        raise InputError("--max-cost and --max-difference must be numbers")
    if max_difference is not None and not has_domain:
        raise InputError("--max-difference needs --in-domain-source or --in-domain-target")


def default_cost(costs: np.ndarray) -> float:
    if np.isfinite(costs).sum() >= MIN_PAIRS:
        return 0
    log.warning(f"It takes {MIN_PAIRS} pairs or more to find misaligned ones, so none is left out as such.")
    return np.inf
