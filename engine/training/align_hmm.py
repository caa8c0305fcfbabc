"""The HMM of one direction: each emitted word comes from a position in the given sentence, or from none.

Position 0 is the start, 1 to n are the given words, and n + 1 is the end, which a last step must reach.
A word that comes from none leaves the position as it was. A jump either goes at most REACH positions, or
lands anywhere with equal chance; so a step takes linear time, not quadratic.
"""

from typing import NamedTuple

import numpy as np

from ..jit import float_kernel, inline
from .align_words import JUMP_CLASSES, START

REACH = 7
FAR = 2 * REACH + 1
"""Jump `k` below FAR moves by `k - REACH` positions; jump FAR lands anywhere."""

JUMPS_SHAPE = (JUMP_CLASSES, FAR + 1)

UNALIGNED = np.float32(0.2)
"""The score of a word that comes from no position."""

_VECTOR = 8
_NEGLIGIBLE = np.float32(0.02)


class Transitions(NamedTuple):
    """The jump probabilities of one sentence, laid out twice so that both sweeps read them in order."""

    leaving: np.ndarray  # float32 [FAR + 1, positions]: of jump k from each position
    arriving: np.ndarray  # float32 [FAR, positions + 2 REACH]: at [k, REACH + p], from p + k - REACH to p
    classes: np.ndarray  # int32 [given words + 1]: the jump class of the start and of each word


def estimate_jumps(counts: np.ndarray) -> np.ndarray:
    """Probabilities from counts [..., classes, jumps]. A class leans on all classes, and they on a guess."""
    near = 0.7 ** np.abs(np.arange(FAR) - REACH - 1)
    guess = np.append(0.7 * near / near.sum(), 0.3)
    return _smooth(counts, _smooth(counts.sum(axis=-2, keepdims=True), guess)).astype(np.float32)


def _smooth(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    counts = counts + 100 * prior
    return counts / counts.sum(axis=-1, keepdims=True)


@inline
def padded_positions(given_words: int) -> int:
    """The number of positions, rounded up to whole vector registers."""
    return (given_words + 2 + _VECTOR - 1) // _VECTOR * _VECTOR


@float_kernel
def transitions_of(given: np.ndarray, jump_class: np.ndarray, jumps: np.ndarray) -> Transitions:
    positions = padded_positions(len(given))
    leaving = np.zeros((FAR + 1, positions), np.float32)
    arriving = np.zeros((FAR, positions + 2 * REACH), np.float32)
    classes = np.empty(len(given) + 1, np.int32)
    for position in range(len(classes)):
        kind = classes[position] = jump_class[given[position - 1]] if position else START
        for jump in range(FAR):
            leaving[jump, position] = arriving[FAR - 1 - jump, position + jump] = jumps[kind, jump]
        leaving[FAR, position] = jumps[kind, FAR] / len(classes)
    return Transitions(leaving, arriving, classes)


@float_kernel
def posteriors(emissions: np.ndarray, transitions: Transitions, jump_counts: np.ndarray) -> np.ndarray:
    """The probability of each position at each step. Adds the expected jumps to `jump_counts`.

    `emissions` and the result are float32 [emitted words + 1, padded positions].
    """
    steps, positions = emissions.shape
    result = np.empty((steps, positions), np.float32)
    # The margins of REACH on both sides spare the inner loops any test.
    reached = np.zeros((steps + 1, positions + 2 * REACH), np.float32)
    scales = np.empty(steps, np.float32)
    reached[0, REACH] = 1
    for step in range(steps):
        unaligned = UNALIGNED if step < steps - 1 else np.float32(0)
        scales[step] = _forward(reached, step, emissions, unaligned, transitions, result)
    future = np.ones(positions, np.float32)
    landing = np.zeros(positions + 2 * REACH, np.float32)
    for step in range(steps - 1, -1, -1):
        anywhere = np.float32(0)
        for position in range(positions):
            rest = future[position] * scales[step]
            result[step, position] *= rest
            landing[REACH + position] = rest * emissions[step, position]
            anywhere += landing[REACH + position]
        unaligned = UNALIGNED * scales[step] if step < steps - 1 else np.float32(0)
        _backward(future, landing, anywhere, unaligned, transitions.leaving)
        _count_jumps(reached[step], future, landing, anywhere, transitions, jump_counts)
    return result


@inline
def _forward(
    reached: np.ndarray,
    step: int,
    emissions: np.ndarray,
    unaligned: np.float32,
    transitions: Transitions,
    aligned: np.ndarray,
) -> np.float32:
    """Fill `aligned[step]` and `reached[step + 1]`. Returns the factor that made the latter sum to 1."""
    positions = emissions.shape[1]
    from_afar = np.float32(0)
    for position in range(positions):
        from_afar += reached[step, REACH + position] * transitions.leaving[FAR, position]
    total = unaligned
    for position in range(positions):
        mass = from_afar
        for jump in range(FAR):
            mass += reached[step, position + jump] * transitions.arriving[jump, REACH + position]
        mass *= emissions[step, position]
        aligned[step, position] = mass
        total += mass
    scale = np.float32(1) / total
    for position in range(positions):
        stayed = unaligned * reached[step, REACH + position]
        reached[step + 1, REACH + position] = (aligned[step, position] + stayed) * scale
    return scale


@inline
def _backward(
    future: np.ndarray, landing: np.ndarray, anywhere: np.float32, unaligned: np.float32, leaving: np.ndarray
) -> None:
    """Move `future` one step back. `landing` is the worth of a jump to each position, `anywhere` its sum."""
    for position in range(len(future)):
        mass = anywhere * leaving[FAR, position] + unaligned * future[position]
        for jump in range(FAR):
            mass += landing[position + jump] * leaving[jump, position]
        future[position] = mass


@inline
def _count_jumps(
    reached: np.ndarray,
    future: np.ndarray,
    landing: np.ndarray,
    anywhere: np.float32,
    transitions: Transitions,
    counts: np.ndarray,
) -> None:
    for position in range(len(transitions.classes)):
        mass = reached[REACH + position]
        if mass * future[position] > _NEGLIGIBLE:
            kind = transitions.classes[position]
            for jump in range(FAR):
                counts[kind, jump] += mass * landing[position + jump] * transitions.leaving[jump, position]
            counts[kind, FAR] += mass * anywhere * transitions.leaving[FAR, position]
