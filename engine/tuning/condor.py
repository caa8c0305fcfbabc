"""Derivative-free trust-region search on quadratic models, in the manner of CONDOR.

The corpus score is a black box to SciPy's COBYQA. It is a step function, so a small trust region sees only
noise. Each run therefore stops at a wide radius, and the result is the mean of several runs.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..threads import ordered_map, thread_count
from .directions import Space, whole_space
from .line_search import checked, pool_score
from .pool import Pool

ROUNDS = 3
RUNS = 3
FIRST_RADIUS, LAST_RADIUS = 0.5, 0.1
"""As shares of the weights' length."""
EVALUATIONS_PER_WEIGHT = 5


def condor(pool: Pool, weights: ArrayLike, *, seed: int = 0, threads: int | None = None) -> np.ndarray:
    """Better weights for the pool's objective, or else the given ones. Their absolute values sum to 1."""
    whole, start = whole_space(pool, checked(pool, weights))
    if not whole.free.any():
        return start
    random, threads, centre = np.random.default_rng(seed), thread_count(threads), start

    def gain(weights: np.ndarray) -> float:
        return pool.objective.sign * pool_score(pool, weights)

    for _ in range(ROUNDS):
        space = whole.around(pool, centre, random)
        ends = list(ordered_map(partial(_run, pool, space, centre), random.spawn(RUNS), threads))
        centre = space.normalised(np.sum([end / space.length(end) for end in ends], axis=0))
    return max([centre, start], key=gain)


def _run(pool: Pool, space: Space, centre: np.ndarray, random: np.random.Generator) -> np.ndarray:
    from scipy.optimize import minimize

    axes = space.random_directions(random) * space.length(centre)

    def loss(steps: np.ndarray) -> float:
        return -pool.objective.sign * pool_score(pool, space.normalised(centre + steps @ axes))

    options = {
        "initial_tr_radius": FIRST_RADIUS,
        "final_tr_radius": LAST_RADIUS,
        "maxfev": EVALUATIONS_PER_WEIGHT * len(axes),
    }
    return centre + minimize(loss, np.zeros(len(axes)), method="COBYQA", options=options).x @ axes
