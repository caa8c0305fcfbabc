"""The corpus score along a line through weight space, exactly (Och 2003).

Along the line, each entry's model score is a straight line of its own. A sentence's translation changes
only at the corners of the upper envelope of its entries' lines.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..jit import inline, kernel, lean_kernel
from .pool import Pool

SLACK = 1e-9  # More than the rounding error in the height at which two lines cross.


class Surface(NamedTuple):
    """The corpus score is `scores[i]` for steps between `edges[i]` and `edges[i + 1]`."""

    edges: np.ndarray
    scores: np.ndarray


class Lines(NamedTuple):
    """Room for one sentence's float32 lines, and for the numbers of those that may be on the envelope."""

    heights: np.ndarray
    slopes: np.ndarray
    candidates: np.ndarray


class Corners(NamedTuple):
    """At `steps[i]`, entry `before[i]` gives way to entry `after[i]`. `first` leads before any corner."""

    first: np.ndarray
    steps: np.ndarray
    before: np.ndarray
    after: np.ndarray


def line_search(
    pool: Pool,
    weights: ArrayLike,
    direction: ArrayLike,
    reach: float = 1.0,
    sentences: np.ndarray | None = None,
) -> Surface:
    """The score of `sentences`, or of all, at `weights + step * direction` for `abs(step) < reach`."""
    corners = _corners(pool, weights, direction, reach, sentences)
    order = np.argsort(corners.steps)
    scores = pool.objective.scores(_running_totals(pool.statistics, corners, order))
    edges = np.concatenate([[-reach], corners.steps[order], [reach]])
    wide = edges[:-1] < edges[1:]
    return Surface(np.append(edges[:-1][wide], reach), scores[wide])


def best_entries(pool: Pool, weights: ArrayLike) -> np.ndarray:
    """The entry that the model prefers for each sentence. A tie goes to the oldest."""
    return _corners(pool, weights, np.zeros(len(pool.features)), 0.0, None).first


def pool_score(pool: Pool, weights: ArrayLike) -> float:
    """The corpus score of the entries that these weights choose."""
    return pool.objective.score(pool.statistics[best_entries(pool, weights)])


def checked(pool: Pool, weights: ArrayLike) -> np.ndarray:
    """`weights` as an array, if they suit the pool."""
    if not len(pool):
        raise InputError("the pool is empty; add n-best lists first")
    vector = np.array(weights, np.float64)
    if vector.shape != pool.features.shape[:1] or not np.isfinite(vector).all():
        raise InputError(f"give {len(pool.features)} finite weights, one for each column of the features")
    return vector


def _corners(
    pool: Pool, weights: ArrayLike, direction: ArrayLike, reach: float, sentences: np.ndarray | None
) -> Corners:
    line = np.zeros((2, len(pool.features) + 3), np.float32)
    line[:, :-3] = checked(pool, weights), checked(pool, direction)
    spans = np.column_stack([pool.offsets[:-1], pool.offsets[1:]])
    spans = spans if sentences is None else spans[sentences]
    sizes = spans[:, 1] - spans[:, 0]
    longest, room = sizes.max(), sizes.sum()
    lines = Lines(np.empty(longest, np.float32), np.empty(longest, np.float32), np.empty(longest, np.int32))
    corners = Corners(np.empty(len(spans), np.int64), np.empty(room), *np.empty((2, room), np.int64))
    count = _envelopes(pool.features, pool.fixed, spans, line, float(reach), lines, corners)
    return Corners(corners.first, corners.steps[:count], corners.before[:count], corners.after[:count])


@inline
def _add_four(columns: tuple, weights: np.ndarray, sums: np.ndarray) -> None:
    (first, second, third, fourth), factors = columns, (weights[0], weights[1], weights[2], weights[3])
    for index in range(len(first)):
        pair = factors[0] * first[index] + factors[1] * second[index]
        sums[index] += pair + (factors[2] * third[index] + factors[3] * fourth[index])


@inline
def _draw(features: np.ndarray, fixed: np.ndarray, start: int, line: np.ndarray, lines: Lines) -> None:
    """Fill `lines` for the entries from `start` on that have these `fixed` scores."""
    for index in range(len(fixed)):
        lines.heights[index], lines.slopes[index] = fixed[index], 0
    entries, last = slice(start, start + len(fixed)), len(features) - 1
    # Four columns at a time nearly halves the time. `line` is padded with zeros for those past the last.
    for column in range(0, len(features), 4):
        columns = (
            features[column][entries],
            features[min(column + 1, last)][entries],
            features[min(column + 2, last)][entries],
            features[min(column + 3, last)][entries],
        )
        _add_four(columns, line[0][column:], lines.heights)
        _add_four(columns, line[1][column:], lines.slopes)


@inline
def _height(lines: Lines, index: int, step: float) -> float:
    return lines.heights[index] + step * lines.slopes[index]


@inline
def _crossing(lines: Lines, flatter: int, steeper: int) -> float:
    gap = np.float64(lines.heights[flatter]) - lines.heights[steeper]
    rate = np.float64(lines.slopes[steeper]) - lines.slopes[flatter]
    return gap / rate if rate > 0 else 0.0


@inline
def _leaders(lines: Lines, size: int, reach: float) -> tuple[int, int, int]:
    """The highest line at the left end, at step 0, and at the right end."""
    left = middle = right = 0
    left_top = middle_top = right_top = -np.inf
    for index in range(size):
        if _height(lines, index, -reach) > left_top:
            left, left_top = index, _height(lines, index, -reach)
        if lines.heights[index] > middle_top:
            middle, middle_top = index, lines.heights[index]
        if _height(lines, index, reach) > right_top:
            right, right_top = index, _height(lines, index, reach)
    return left, middle, right


@inline
def _sift(lines: Lines, size: int, left: int, middle: int, right: int) -> int:
    """List the lines that reach a corner between the three leaders: no other can rise above them."""
    left_step, right_step = _crossing(lines, left, middle), _crossing(lines, middle, right)
    left_floor = _height(lines, middle, left_step) - SLACK
    right_floor = _height(lines, middle, right_step) - SLACK
    count = 0
    for index in range(size):
        lines.candidates[count] = index
        count += (_height(lines, index, left_step) > left_floor) | (
            _height(lines, index, right_step) > right_floor
        )
    return count


@inline
def _successor(lines: Lines, size: int, leader: int) -> tuple[int, float, int]:
    """The candidate that overtakes `leader` first, and where. Only the steeper ones stay listed."""
    successor, earliest, count = leader, np.inf, 0
    for index in lines.candidates[:size]:
        if lines.slopes[index] > lines.slopes[leader]:
            lines.candidates[count] = index
            count += 1
            if _crossing(lines, leader, index) < earliest:
                successor, earliest = index, _crossing(lines, leader, index)
    return successor, earliest, count


@lean_kernel
def _envelopes(
    features: np.ndarray,
    fixed: np.ndarray,
    spans: np.ndarray,
    line: np.ndarray,
    reach: float,
    lines: Lines,
    corners: Corners,
) -> int:
    """Find the corners in each span of entries, for `line` = [weights, direction]. Returns how many."""
    count = 0
    for sentence in range(len(spans)):
        start, end = spans[sentence, 0], spans[sentence, 1]
        _draw(features, fixed[start:end], start, line, lines)
        leader, middle, right = _leaders(lines, end - start, reach)
        size = _sift(lines, end - start, leader, middle, right)
        corners.first[sentence], reached = start + leader, -reach
        while True:
            successor, step, size = _successor(lines, size, leader)
            if step >= reach:
                break
            reached = max(reached, step)  # Rounding must not put a sentence's corners out of order.
            corners.steps[count], corners.before[count], corners.after[count] = (
                reached,
                start + leader,
                start + successor,
            )
            leader, count = successor, count + 1
    return count


@kernel
def _running_totals(statistics: np.ndarray, corners: Corners, order: np.ndarray) -> np.ndarray:
    """The summed statistics before the first corner and after each."""
    width = statistics.shape[1]
    totals = np.zeros((len(order) + 1, width))
    for entry in corners.first:
        for column in range(width):
            totals[0, column] += statistics[entry, column]
    for index in range(len(order)):
        before, after = corners.before[order[index]], corners.after[order[index]]
        for column in range(width):
            totals[index + 1, column] = (
                totals[index, column] - statistics[before, column] + statistics[after, column]
            )
    return totals
