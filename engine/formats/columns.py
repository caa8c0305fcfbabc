"""Writing tables: each column becomes a block, and the blocks are pasted side by side."""

from collections.abc import Sequence

import numpy as np

from ..jit import lean_kernel
from ..ragged import Ragged, offsets_of
from ..strings import LF, lines_in
from .copying import copy_bytes
from .numerals import NUMBER_ROOM, put_number

BATCH_ROWS = 1 << 15
"""How many rows to turn into text at a time."""


def float_column(values: np.ndarray) -> bytes:
    """A line for each finite float32, with just enough digits to read it back."""
    return labelled_columns(values.reshape(-1, 1), [b""])


def probability_column(logs: np.ndarray) -> bytes:
    """A line for each row of float32 natural logs, as probabilities whose logs read back the same."""
    return labelled_columns(logs, [b""] + [b" "] * (logs.shape[1] - 1), is_log=True)


def labelled_columns(values: np.ndarray, labels: Sequence[bytes], is_log: bool = False) -> bytes:
    """A line for each row of float32, in which each number follows its column's label."""
    spelt = Ragged.from_lengths(np.frombuffer(b"".join(labels), np.uint8), [len(label) for label in labels])
    text = np.empty(len(values) * (len(spelt.values) + 1) + values.size * NUMBER_ROOM, np.uint8)
    return text[: _format(np.ascontiguousarray(values), spelt, is_log, text)].tobytes()


def paste(blocks: Sequence[bytes], separator: bytes) -> bytes:
    """Join the blocks line by line."""
    columns = [lines_in(block) for block in blocks]
    endings = [np.frombuffer(ending, np.uint8) for ending in [separator] * (len(blocks) - 1) + [b"\n"]]
    widths = np.sum([column.lengths - 1 for column in columns], axis=0)
    offsets = offsets_of(widths + sum(map(len, endings)))
    pasted = np.empty(offsets[-1], np.uint8)
    for column, ending in zip(columns, endings, strict=True):
        _append_lines(column, ending, pasted, offsets)
    return pasted.tobytes()


@lean_kernel
def _append_lines(lines: Ragged, ending: np.ndarray, pasted: np.ndarray, places: np.ndarray) -> None:
    for line in range(len(lines.offsets) - 1):
        width = lines.offsets[line + 1] - lines.offsets[line] - 1
        copy_bytes(lines.values, lines.offsets[line], pasted, places[line], width)
        copy_bytes(ending, 0, pasted, places[line] + width, len(ending))
        places[line] += width + len(ending)


@lean_kernel
def _format(values: np.ndarray, labels: Ragged, is_log: bool, text: np.ndarray) -> int:
    used = 0
    for row in range(len(values)):
        for column in range(values.shape[1]):
            for index in range(labels.offsets[column], labels.offsets[column + 1]):
                text[used] = labels.values[index]
                used += 1
            used = put_number(text, used, values[row, column], is_log)
        text[used] = LF
        used += 1
    return used
