"""Directions and distances in weight space, measured by what they do to the entries' scores."""

from typing import NamedTuple

import numpy as np

from .line_search import best_entries
from .pool import Pool

RIDGE = 1e-3  # Keeps steps bounded along features in which the rivals happen not to differ.
PROBES = 2
PROBE_STEP = 0.2


class Space(NamedTuple):
    """The weights whose absolute values sum to 1.

    free: which columns vary within some sentence. The pool says nothing about the others.
    anchor: the weights of those others, and zero in the free columns.
    covariance: of the differences between rival entries, in the free columns.
    """

    free: np.ndarray
    anchor: np.ndarray
    covariance: np.ndarray

    def length(self, vector: np.ndarray) -> float:
        return np.sqrt(vector[self.free] @ self.covariance @ vector[self.free])

    def normalised(self, weights: np.ndarray) -> np.ndarray:
        moving = np.where(self.free, weights, 0)
        return self.anchor + moving * (1 - np.abs(self.anchor).sum()) / np.abs(moving).sum()

    def scaled(self, direction: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """`direction`, made as long as `weights`, so that steps do not depend on the units of features."""
        return direction * self.length(weights) / self.length(direction)

    def random_directions(self, random: np.random.Generator) -> np.ndarray:
        """A row for each free column. Their effects are uncorrelated, so a step seldom undoes another."""
        rotation, _ = np.linalg.qr(random.standard_normal(self.covariance.shape))
        signs = random.choice([-1, 1], (len(rotation), 1))  # QR favours one of the two.
        whitening = np.linalg.inv(np.linalg.cholesky(self.covariance))
        return signs * rotation.T @ whitening @ np.eye(len(self.free))[self.free]

    def sweep(self, random: np.random.Generator, axis_share: float) -> np.ndarray:
        """Random directions, about `axis_share` of them replaced by coordinate axes."""
        axes = random.permutation(np.eye(len(self.free))[self.free])
        return np.where(random.random((len(axes), 1)) < axis_share, axes, self.random_directions(random))

    def around(self, pool: Pool, weights: np.ndarray, random: np.random.Generator) -> "Space":
        """The space in which the rivals are the entries that win near `weights`."""
        gaps = []
        for _ in range(PROBES):
            step = PROBE_STEP * self.scaled(self.random_directions(random)[0], weights)
            ahead, behind = (pool.features[:, best_entries(pool, weights + way)] for way in (step, -step))
            gaps.append(ahead.astype(np.float64) - behind)
        rivals = np.hstack(gaps)[self.free]
        covariance = np.einsum("ik,jk->ij", rivals, rivals) / rivals.shape[1]
        return self._replace(covariance=covariance + RIDGE * self.covariance)


def whole_space(pool: Pool, weights: np.ndarray) -> tuple[Space, np.ndarray]:
    """The space in which each feature is measured by its range within a sentence, and `weights` in it."""
    highest, lowest = (
        extreme.reduceat(pool.features, pool.offsets[:-1], 1) for extreme in (np.maximum, np.minimum)
    )
    ranges = highest.astype(np.float64) - lowest
    free = ranges.max(1) > 0
    variances = np.square(ranges[free]).sum(1) / np.count_nonzero(ranges[free], axis=1)
    # Weights of zero prefer nothing and give a search no length to go by.
    if not weights[free].any():
        weights = np.where(free | ~weights.any(), np.abs(weights).max() or 1, weights)
    weights = weights / np.abs(weights).sum()
    return Space(free, np.where(free, 0, weights), np.diag(variances)), weights
