"""Arrays that are read a block at a time."""

import numpy as np
from numpy.typing import DTypeLike

from ..ragged import Ragged


class GrowingArray:
    """Rows of one shape. It grows in place, where concatenating blocks would need twice the memory."""

    def __init__(self, dtype: DTypeLike, *row_shape: int):
        self._dtype, self._row_shape = dtype, row_shape
        self._bytes = bytearray()
        self.rows = 0

    def extend(self, rows: np.ndarray) -> None:
        self._bytes += np.ascontiguousarray(rows, self._dtype).data
        self.rows += len(rows)

    def finish(self) -> np.ndarray:
        return np.frombuffer(self._bytes, self._dtype).reshape(self.rows, *self._row_shape)


class GrowingRagged:
    def __init__(self, dtype: DTypeLike, *value_shape: int):
        self._values = GrowingArray(dtype, *value_shape)
        self._offsets = GrowingArray(np.int64)
        self._offsets.extend(np.zeros(1))

    def extend(self, rows: Ragged) -> None:
        self._offsets.extend(rows.offsets[1:] + self._values.rows)
        self._values.extend(rows.values)

    def finish(self) -> Ragged:
        return Ragged(self._values.finish(), self._offsets.finish())
