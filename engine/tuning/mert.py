"""Minimum error rate training (Och 2003), made to generalise.

The highest point of the corpus score is a spike that other text does not share. So each step goes to the
best point of the exact surface after smoothing, and the result is the mean of many good points.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..threads import ordered_map, thread_count
from .directions import Space, whole_space
from .line_search import Surface, checked, line_search, pool_score
from .pool import Pool

RESTARTS = 8
SCOUT_SENTENCES = 250
WALKS = 4
SWEEPS = 3


class Gait(NamedTuple):
    """How a climb moves. `reach` and `smoothing` are steps, as shares of the weights' length."""

    axis_share: float
    reach: float
    smoothing: float


SCOUTING = Gait(axis_share=0.8, reach=1.0, smoothing=0.03)
WALKING = Gait(axis_share=0.3, reach=2.0, smoothing=0.45)  # Held-out BLEU is level from 0.35 to 0.6.


def mert(
    pool: Pool, weights: ArrayLike, *, restarts: int = RESTARTS, seed: int = 0, threads: int | None = None
) -> np.ndarray:
    """Better weights for the pool's objective, or else the given ones. Their absolute values sum to 1.

    Scouts climb from `weights` and from `restarts` random points, each on a sample of the sentences. From
    the best place found, a few walks search on all sentences. The thread count does not change the result.
    """
    space, start = whole_space(pool, checked(pool, weights))
    if not space.free.any():
        return start
    random, threads = np.random.default_rng(seed), thread_count(threads)

    def gain(weights: np.ndarray) -> float:
        return pool.objective.sign * pool_score(pool, weights)

    starts = [start, *(space.normalised(space.random_directions(random)[0]) for _ in range(restarts))]
    jobs = zip(starts, random.spawn(len(starts)), strict=True)
    base = max([start, *ordered_map(lambda job: _scout(pool, space, *job), jobs, threads)], key=gain)

    space = space.around(pool, base, random)
    visited = np.vstack(list(ordered_map(partial(_walk, pool, space, base), random.spawn(WALKS), threads)))
    total = np.sum([point / space.length(point) for point in visited], axis=0)
    return max([space.normalised(total) if total[space.free].any() else base, start], key=gain)


def _scout(pool: Pool, space: Space, weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    sample = np.sort(random.permutation(pool.objective.sentences)[:SCOUT_SENTENCES])
    return _climb(pool, space, weights, random, SCOUTING, sample)[-1]


def _walk(pool: Pool, space: Space, weights: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """The points of the walk's second half, by when it has stopped rising and wanders about the top."""
    points = _climb(pool, space, weights, random, WALKING)
    return points[len(points) // 2 :]


def _climb(
    pool: Pool,
    space: Space,
    weights: np.ndarray,
    random: np.random.Generator,
    gait: Gait,
    sentences: np.ndarray | None = None,
) -> list[np.ndarray]:
    """The point after each line search."""
    points = []
    for direction in np.vstack([space.sweep(random, gait.axis_share) for _ in range(SWEEPS)]):
        direction = space.scaled(direction, weights)
        surface = line_search(pool, weights, direction, gait.reach, sentences)
        moved = weights + _best_step(surface, pool.objective.sign, gait.smoothing) * direction
        if moved[space.free].any():
            weights = space.normalised(moved)
        points.append(weights)
    return points


def _best_step(surface: Surface, sign: int, smoothing: float) -> float:
    """Of 0 and the middles of the intervals, the first with the best mean score within `smoothing`."""
    edges, gains = surface.edges, sign * surface.scores
    areas = np.append(0, np.cumsum((gains - gains.min()) * np.diff(edges)))
    steps = np.append(0, (edges[:-1] + edges[1:]) / 2)
    windows = np.interp(steps + smoothing, edges, areas) - np.interp(steps - smoothing, edges, areas)
    return steps[windows.round(9).argmax()]
