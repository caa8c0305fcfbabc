"""Writing tables: each column becomes a block, and the blocks are pasted side by side."""

from collections.abc import Sequence

import numpy as np

from ..jit import inline, lean_kernel
from ..ragged import Ragged, offsets_of
from ..strings import LF, lines_in
from .copying import copy_bytes
from .numerals import NUMBER_ROOM, put_number

BATCH_ROWS = 1 << 15
"""How many rows to turn into text at a time."""

_MEMORY_BITS = 11
_WRITTEN = np.dtype([("value", "f8"), ("start", "i8"), ("length", "i8")])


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
    memory = np.empty(1 << _MEMORY_BITS, _WRITTEN)
    memory["value"] = np.nan
    return text[: _format(np.ascontiguousarray(values), spelt, is_log, memory, text)].tobytes()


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


@inline
def _put_or_repeat(text: np.ndarray, used: int, value: float, is_log: bool, memory: np.ndarray) -> int:
    """Tables and n-best lists repeat their numbers, and copying one costs far less than spelling it."""
    code = np.float64(value).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    written = memory[code >> np.uint64(64 - _MEMORY_BITS)]
    if written["value"] == value:
        copy_bytes(text, written["start"], text, used, NUMBER_ROOM)
    else:
        written["value"], written["start"] = value, used
        written["length"] = put_number(text, used, value, is_log) - used
    return used + written["length"]


@lean_kernel
def _format(values: np.ndarray, labels: Ragged, is_log: bool, memory: np.ndarray, text: np.ndarray) -> int:
    used = 0
    for row in range(len(values)):
        for column in range(values.shape[1]):
            width = labels.offsets[column + 1] - labels.offsets[column]
            copy_bytes(labels.values, labels.offsets[column], text, used, width)
            used += width
            used = _put_or_repeat(text, used, values[row, column], is_log, memory)
        text[used] = LF
        used += 1
    return used
