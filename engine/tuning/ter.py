"""The edits of TER (Snover et al. 2006), with the limits and the rules for ties that sacreBLEU has."""

import math
from typing import NamedTuple

import numpy as np

from ..jit import inline, lean_kernel
from .error_rates import edit_distance
from .tokens import Batch, copy, span

MAX_SHIFT_LENGTH = 10
MAX_SHIFT_DISTANCE = 50
MAX_TRIALS = 1000
BEAM = 25
UNREACHED = 1 << 30


class Workspace(NamedTuple):
    """Room for one translation and one reference.

    words, trial: the translation as shifted so far, and with one more shift.
    costs: the cells of the edit table that lie in the beam, row after row.
    beams: for each row, its first column, its end, and where column 0 would lie in `costs`.
    wrong, missed: whether each word of the translation, and of the reference, takes part in an edit.
    slots: for each number of reference words, how many words of the translation it takes to cover them.
    places, carries: for `edit_distance`.
    """

    words: np.ndarray
    trial: np.ndarray
    costs: np.ndarray
    beams: np.ndarray
    wrong: np.ndarray
    missed: np.ndarray
    slots: np.ndarray
    places: np.ndarray
    carries: np.ndarray


def edits(batch: Batch) -> np.ndarray:
    """The shifts and word edits that each entry needs."""
    rows, columns = batch.entries.lengths.max(initial=0) + 1, batch.references.lengths.max() + 1
    space = Workspace(
        words=np.empty(rows, np.int32),
        trial=np.empty(rows, np.int32),
        costs=np.empty((2 * BEAM + 2) * rows + 3 * columns, np.int32),
        beams=np.empty((rows, 3), np.int64),
        wrong=np.empty(rows, np.bool_),
        missed=np.empty(columns, np.bool_),
        slots=np.empty(columns, np.int64),
        places=np.zeros(batch.vocabulary_size, np.int64),
        carries=np.empty(rows, np.int64),
    )
    result = np.empty(batch.entries.rows, np.int64)
    _edits(batch, space, result)
    return result


@inline
def _lay_out_beams(beams: np.ndarray, length: int, reference_length: int) -> None:
    ratio = reference_length / max(length, 1)
    width = math.ceil(ratio / 2 + BEAM) if ratio / 2 > BEAM else BEAM
    used = 0
    for index in range(length + 1):
        diagonal = math.floor(index * ratio)
        first, end = max(diagonal - width, 0), min(diagonal + width, reference_length + 1)
        if index == 0 or index == length:
            end = reference_length + 1
        beams[index, 0], beams[index, 1], beams[index, 2] = first, end, used - first
        used += end - first


@inline
def _cost(space: Workspace, index: int, column: int) -> int:
    inside = space.beams[index, 0] <= column < space.beams[index, 1]
    return space.costs[space.beams[index, 2] + column] if inside else UNREACHED


@lean_kernel
def _beam_distance(space: Workspace, words: np.ndarray, reference: np.ndarray) -> int:
    """Fill the edit table."""
    for column in range(len(reference) + 1):
        space.costs[column] = column
    for index in range(len(words)):
        first, end, base = space.beams[index + 1, 0], space.beams[index + 1, 1], space.beams[index + 1, 2]
        cost, diagonal = UNREACHED, _cost(space, index, first - 1)
        for column in range(first, end):
            above = _cost(space, index, column)
            differs = column == 0 or words[index] != reference[column - 1]
            cost = min(diagonal + differs, above + 1, cost + 1)
            space.costs[base + column], diagonal = cost, above
    return _cost(space, len(words), len(reference))


@inline
def _align(space: Workspace, words: np.ndarray, reference: np.ndarray) -> None:
    """Walk back through the edit table, and fill `wrong`, `missed` and `slots`."""
    index, column = len(words), len(reference)
    while index > 0 or column > 0:
        cost = _cost(space, index, column)
        differs = index == 0 or column == 0 or words[index - 1] != reference[column - 1]
        space.slots[column] = index
        if index > 0 and _cost(space, index - 1, column - 1) + differs == cost:
            index, column = index - 1, column - 1
            space.wrong[index] = space.missed[column] = differs
        elif index > 0 and _cost(space, index - 1, column) + 1 == cost:
            index -= 1
            space.wrong[index] = True
        else:
            column -= 1
            space.missed[column] = True
    space.slots[0] = 0


@inline
def _shift(words: np.ndarray, start: int, length: int, slot: int, shifted: np.ndarray) -> None:
    """Move `length` words from `start` to before word `slot`; a slot that touches them is their new start."""
    landing = slot - length if slot > start + length else min(slot, len(words) - length)
    for index in range(len(words) - length):
        shifted[index + length * (index >= landing)] = words[index + length * (index >= start)]
    for index in range(length):
        shifted[landing + index] = words[start + index]


@inline
def _try_shifts(
    space: Workspace, words: np.ndarray, reference: np.ndarray, start: int, slots: np.ndarray, best: tuple
) -> tuple[tuple, int]:
    """Try the phrase at `start` in the slots in and around its match. Returns the best, and the trials.

    A shift is (distance after it, minus its length, start, slot), so that the least is the best.
    """
    trial, length, trials = space.trial[: len(words)], len(slots) - 1, 0
    for index in range(len(slots)):
        if index == 0 or slots[index] != slots[index - 1]:
            trials += 1
            _shift(words, start, length, slots[index], trial)
            # The true distance costs far less than the beam's, and is never above it.
            bound = edit_distance(trial, reference, space.places, space.carries)
            if (bound, -length, start, slots[index]) < best:
                shift = _beam_distance(space, trial, reference), -length, start, slots[index]
                best = shift if shift < best else best
    return best, trials


@lean_kernel
def _best_shift(
    space: Workspace, words: np.ndarray, reference: np.ndarray, distance: int, trials: int
) -> tuple[tuple, int]:
    """Search the phrases that hold an error and match the reference where that has one too."""
    best: tuple = (distance, -MAX_SHIFT_LENGTH - 1, 0, 0)
    for start in range(len(words)):
        for match in range(
            max(start - MAX_SHIFT_DISTANCE, 0), min(start + MAX_SHIFT_DISTANCE + 1, len(reference))
        ):
            wrong = missed = False
            for last in range(min(MAX_SHIFT_LENGTH, len(words) - start, len(reference) - match)):
                if words[start + last] != reference[match + last] or trials >= MAX_TRIALS:
                    break
                wrong, missed = wrong | space.wrong[start + last], missed | space.missed[match + last]
                if wrong and missed and not start < space.slots[match + 1] <= start + last + 1:
                    slots = space.slots[match : match + last + 2]
                    best, tried = _try_shifts(space, words, reference, start, slots, best)
                    trials += tried
    return best, trials


@inline
def _shift_greedily(space: Workspace, translation: np.ndarray, reference: np.ndarray) -> int:
    words = space.words[: len(translation)]
    copy(translation, words)
    _lay_out_beams(space.beams, len(words), len(reference))
    shifts = trials = 0
    while True:
        distance = _beam_distance(space, words, reference)
        _align(space, words, reference)
        (shifted_distance, minus_length, start, slot), trials = _best_shift(
            space, words, reference, distance, trials
        )
        if shifted_distance >= distance or trials >= MAX_TRIALS:
            return shifts + distance
        _shift(words, start, -minus_length, slot, space.trial)
        copy(space.trial[: len(words)], words)
        shifts += 1


@lean_kernel
def _edits(batch: Batch, space: Workspace, result: np.ndarray) -> None:
    for sentence in range(len(batch.offsets) - 1):
        reference = batch.references.values[span(batch.references, sentence)]
        for entry in range(batch.offsets[sentence], batch.offsets[sentence + 1]):
            result[entry] = _shift_greedily(
                space, batch.entries.values[span(batch.entries, entry)], reference
            )
