"""Scored phrase pairs: what a text phrase table holds, and what training makes."""

from typing import NamedTuple

import numpy as np

from ..ragged import Ragged

LOG_FLOOR = -100.0
"""The natural log that stands for a probability of zero."""
REORDERING_SCORES = 6
"""Of msd-bidirectional-fe: three orientations, backward and forward."""


class PhrasePairs(NamedTuple):
    """One row for each pair, in any sequence.

    sources, targets: int32 words. A target may be empty; a source may not.
    scores: float32 [pairs, scores], natural logs.
    reordering: float32 [pairs, 6] natural logs, or [pairs, 0] without a reordering model.
    alignments: uint8 [links, 2]: source position, target position.
    """

    sources: Ragged
    targets: Ragged
    scores: np.ndarray
    reordering: np.ndarray
    alignments: Ragged

    def take(self, rows: np.ndarray) -> "PhrasePairs":
        return PhrasePairs(
            self.sources.take(rows),
            self.targets.take(rows),
            self.scores.take(rows, axis=0),
            self.reordering.take(rows, axis=0),
            self.alignments.take(rows),
        )
