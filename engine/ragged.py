"""Rows of unequal length, as two flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .jit import kernel


class Ragged(NamedTuple):
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`. Offsets are int64 and run from 0 to `len(values)`."""

    values: np.ndarray
    offsets: np.ndarray

    @staticmethod
    def from_lengths(values: np.ndarray, lengths: ArrayLike) -> "Ragged":
        return Ragged(values, offsets_of(lengths))

    @staticmethod
    def from_lists(rows: Sequence[Sequence[int]], dtype: DTypeLike = np.int32) -> "Ragged":
        values = np.array([value for row in rows for value in row], dtype)
        return Ragged.from_lengths(values, [len(row) for row in rows])

    @staticmethod
    def concatenate(parts: Sequence["Ragged"]) -> "Ragged":
        values = np.concatenate([part.values for part in parts])
        return Ragged.from_lengths(values, np.concatenate([part.lengths for part in parts]))

    @property
    def rows(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def owners(self) -> np.ndarray:
        """The row of each value."""
        return np.repeat(np.arange(self.rows), self.lengths)

    def row(self, index: int) -> np.ndarray:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def slice(self, start: int, stop: int) -> "Ragged":
        """Rows `start` to `stop`, sharing their values with this array."""
        offsets = self.offsets[start : stop + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def take(self, rows: np.ndarray) -> "Ragged":
        """A copy of the given rows, in the given order."""
        starts = self.offsets[rows]
        offsets = offsets_of(self.offsets[1:][rows] - starts)
        values = np.empty((offsets[-1], *self.values.shape[1:]), self.values.dtype)
        _copy_rows(self.values, starts, values, offsets)
        return Ragged(values, offsets)

    def heads(self, n: int) -> "Ragged":
        """The first `n` values of each row."""
        places = np.arange(len(self.values)) - np.repeat(self.offsets[:-1], self.lengths)
        return Ragged.from_lengths(self.values[places < n], np.minimum(self.lengths, n))

    def grouped(self, groups: np.ndarray) -> "Ragged":
        """One row for each run of rows from `groups[i]` to `groups[i + 1]`."""
        return Ragged(self.values, self.offsets[groups])

    def tolist(self) -> list[list]:
        return [self.row(index).tolist() for index in range(self.rows)]


def offsets_of(lengths: ArrayLike) -> np.ndarray:
    lengths = np.asarray(lengths)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


@kernel
def _copy_rows(source: np.ndarray, starts: np.ndarray, values: np.ndarray, offsets: np.ndarray) -> None:
    for row in range(len(starts)):
        shift = starts[row] - offsets[row]
        for index in range(offsets[row], offsets[row + 1]):
            values[index] = source[index + shift]
