"""Writing tables: each column becomes a block, and the blocks are pasted side by side."""

import math
from collections.abc import Sequence

import numpy as np

from ..jit import inline, kernel, lean_kernel
from ..ragged import offsets_of
from ..strings import LF, SPACE
from .decimals import EXPONENT, MINUS, POINT, ZERO, scaled
from .phrase_pairs import LOG_FLOOR

BATCH_ROWS = 1 << 15
"""How many rows to turn into text at a time."""

_FEWEST_DIGITS, _MOST_DIGITS = 6, 15
_MAX_WIDTH = 24


def float_column(values: np.ndarray) -> bytes:
    """A line for each finite float32, with just enough digits to read it back."""
    return _format(np.ascontiguousarray(values).reshape(-1, 1), False).tobytes()


def probability_column(logs: np.ndarray) -> bytes:
    """A line for each row of float32 natural logs, as probabilities whose logs read back the same."""
    return _format(np.ascontiguousarray(logs), True).tobytes()


def paste(blocks: Sequence[bytes], separator: bytes) -> bytes:
    """Join the blocks line by line."""
    texts = [np.frombuffer(block, np.uint8) for block in blocks]
    endings = [np.frombuffer(ending, np.uint8) for ending in [separator] * (len(blocks) - 1) + [b"\n"]]
    widths = sum(np.diff(np.flatnonzero(text == LF), prepend=-1) - 1 for text in texts)
    offsets = offsets_of(widths + sum(map(len, endings)))
    pasted = np.empty(offsets[-1], np.uint8)
    for text, ending in zip(texts, endings, strict=True):
        _append_lines(text, ending, pasted, offsets)
    return pasted.tobytes()


@lean_kernel
def _append_lines(text: np.ndarray, ending: np.ndarray, pasted: np.ndarray, places: np.ndarray) -> None:
    line, used = 0, places[0]
    for byte in text:
        if byte == LF:
            for index in range(len(ending)):
                pasted[used + index] = ending[index]
            places[line] = used + len(ending)
            line, used = line + 1, places[line + 1]
        else:
            pasted[used] = byte
            used += 1


@inline
def _decimal(stored: float, is_log: bool) -> tuple[int, int]:
    """The magnitude to write, as a mantissa and a power of ten."""
    value = math.exp(stored) if is_log else abs(stored)
    if value == 0 or (is_log and stored <= LOG_FLOOR):
        return 0, 0
    magnitude, mantissa, exponent = math.floor(math.log10(value)), 0, 0
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS + 1):
        exponent = magnitude + 1 - digits
        mantissa = int(scaled(value, -exponent) + 0.5)
        read = scaled(float(mantissa), exponent)
        if np.float32(math.log(read) if is_log else math.copysign(read, stored)) == stored:
            break
    while mantissa % 10 == 0 and exponent != 0:
        mantissa, exponent = mantissa // 10, exponent + 1
    return mantissa, exponent


@inline
def _digit_count(number: int) -> int:
    count = 1
    while number >= 10:
        number, count = number // 10, count + 1
    return count


@inline
def _put_fixed(text: np.ndarray, used: int, number: int, decimals: int) -> int:
    """Write `number` with a point before its last `decimals` digits. Returns the place after it."""
    text[used] = MINUS
    used += number < 0
    number = abs(number)
    end = used + max(_digit_count(number), decimals + 1) + (decimals > 0)
    for place in range(end - 1, used - 1, -1):
        if decimals > 0 and place == end - 1 - decimals:
            text[place] = POINT
        else:
            text[place], number = ZERO + number % 10, number // 10
    return end


@inline
def _put_number(text: np.ndarray, used: int, stored: float, is_log: bool) -> int:
    mantissa, exponent = _decimal(stored, is_log)
    decimals = _digit_count(mantissa) - 1
    if stored < 0 and not is_log:
        mantissa = -mantissa
    if exponent <= 0 and exponent + decimals >= -4:
        return _put_fixed(text, used, mantissa, -exponent)
    used = _put_fixed(text, used, mantissa, decimals)
    text[used] = EXPONENT
    return _put_fixed(text, used + 1, exponent + decimals, 0)


@kernel
def _format(values: np.ndarray, is_log: bool) -> np.ndarray:
    text = np.empty(values.size * _MAX_WIDTH, np.uint8)
    used = 0
    for row in range(len(values)):
        for column in range(values.shape[1]):
            used = _put_number(text, used, np.float64(values[row, column]), is_log)
            text[used] = SPACE if column + 1 < values.shape[1] else LF
            used += 1
    return text[:used]
