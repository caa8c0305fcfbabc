"""Sorting by small whole numbers, in linear time."""

import numpy as np

from .jit import kernel
from .ragged import Ragged


def rows_by_key(keys: np.ndarray, size: int) -> Ragged:
    """For each key below `size`, its ascending int32 places in `keys`: a stable counting sort."""
    rows, offsets = np.empty(len(keys), np.int32), np.zeros(size + 2, np.int64)
    _sort(keys, rows, offsets)
    return Ragged(rows, offsets[:-1])


@kernel
def _sort(keys: np.ndarray, rows: np.ndarray, offsets: np.ndarray) -> None:
    for key in keys:
        offsets[key + 2] += 1
    for index in range(2, len(offsets)):
        offsets[index] += offsets[index - 1]
    # Each key's start lies one place late, and filling moves it on to the start of the next key.
    for row in range(len(keys)):
        rows[offsets[keys[row] + 1]] = row
        offsets[keys[row] + 1] += 1
