"""Derivative-free trust-region search on quadratic models, in the manner of CONDOR.

The corpus score is a black box to SciPy's COBYQA. It is a step function, in which a small trust region sees
only noise. So each run stops while its region is still wide, and each round moves to the mean of its runs.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..threads import ordered_map, thread_count
from .directions import Space, whole_space
from .line_search import checked, pool_score
from .pool import Pool

RADII = (1.0, 0.5, 0.25)
"""The starting radius in each round, as a share of the weights' length."""
SHRINKAGE = 0.35
"""A run ends at this share of its starting radius."""
RUNS = 4
STEPS = 50
"""The most evaluations in a run, after those for its first quadratic model."""


def condor(pool: Pool, weights: ArrayLike, *, seed: int = 0, threads: int | None = None) -> np.ndarray:
    """Better weights for the pool's objective, or else the given ones. Their absolute values sum to 1.

    The thread count does not change the result.
    """
    whole, start = whole_space(pool, checked(pool, weights))
    random, threads, centre = np.random.default_rng(seed), thread_count(threads), start

    def gain(weights: np.ndarray) -> float:
        return pool.objective.sign * pool_score(pool, weights)

    if whole.free.sum() < 2:  # Only a sign is left to choose.
        return max([start, np.where(whole.free, -start, start)], key=gain)
    for radius in RADII:
        space = whole.around(pool, centre, random)
        ends = ordered_map(partial(_run, pool, space, centre, radius), random.spawn(RUNS), threads)
        centre = space.normalised(np.sum([end / space.length(end) for end in ends], axis=0))
    return max([centre, start], key=gain)


def _run(
    pool: Pool, space: Space, centre: np.ndarray, radius: float, random: np.random.Generator
) -> np.ndarray:
    from scipy.optimize import minimize  # It is slow to import.

    axes = _axes(space, centre, random)

    def loss(steps: np.ndarray) -> float:
        return -pool.objective.sign * pool_score(pool, space.normalised(centre + steps @ axes))

    options = {
        "initial_tr_radius": radius,
        "final_tr_radius": SHRINKAGE * radius,
        "maxfev": 2 * len(axes) + 1 + STEPS,
    }
    return centre + minimize(loss, np.zeros(len(axes)), method="COBYQA", options=options).x @ axes


def _axes(space: Space, centre: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Random rows, each as long as `centre`, and at right angles to it and to each other.

    Lengths and angles go by effects on scores, so the units of features do not matter. There is no axis
    along `centre`, because scaling the weights changes nothing.
    """
    directions = space.random_directions(random)
    coordinates = directions[:, space.free] @ space.covariance @ centre[space.free]
    basis, _ = np.linalg.qr(coordinates[:, None], mode="complete")
    return basis.T[1:] @ directions * space.length(centre)
