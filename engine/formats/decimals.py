"""Decimal numbers in text."""

import numpy as np

from ..jit import inline, kernel
from ..strings import Tokens

ZERO, POINT, PLUS, MINUS, EXPONENT = b"0.+-e"
_LOWER_CASE = 0x20
_INFINITY = np.frombuffer(b"infinity", np.uint8)
_POWERS = np.array([float(f"1e{exponent}") for exponent in range(310)])


def parse_floats(tokens: Tokens, which: np.ndarray) -> np.ndarray:
    """The float64 value of each numbered token, or NaN where it is no number."""
    return _parse_floats(tokens.text, tokens.starts, tokens.ends, which.ravel()).reshape(which.shape)


def spelling(tokens: Tokens, index: int) -> str:
    """A token as an error message shows it."""
    return repr(tokens.text[tokens.starts[index] : tokens.ends[index]].tobytes().decode()[:60])


@inline
def scaled(value: float, exponent: int) -> float:
    """`value * 10 ** exponent`. Dividing is exact where multiplying by a negative power is not."""
    power = _POWERS[min(abs(exponent), len(_POWERS) - 1)]
    return value * power if exponent >= 0 else value / power


@inline
def read_digits(text: np.ndarray, position: int, end: int, value: float) -> tuple[float, int]:
    """`value` with the digits at `position` appended, and the position after them."""
    while position < end and ZERO <= text[position] <= ZERO + 9:
        value = value * 10 + (text[position] - ZERO)
        position += 1
    return value, position


@inline
def _read_sign(text: np.ndarray, position: int, end: int) -> tuple[int, int]:
    if position < end and (text[position] == MINUS or text[position] == PLUS):
        return -1 if text[position] == MINUS else 1, position + 1
    return 1, position


@inline
def _is_infinity(text: np.ndarray, start: int, end: int) -> bool:
    if end - start != len("inf") and end - start != len(_INFINITY):
        return False
    difference = 0
    for index in range(end - start):
        difference |= (text[start + index] | _LOWER_CASE) ^ _INFINITY[index]
    return difference == 0


@inline
def _parse_float(text: np.ndarray, start: int, end: int) -> float:
    sign, start = _read_sign(text, start, end)
    value, position = read_digits(text, start, end, 0.0)
    digits, exponent = position - start, 0
    if position < end and text[position] == POINT:
        fraction = position + 1
        value, position = read_digits(text, fraction, end, value)
        digits, exponent = digits + position - fraction, fraction - position
    if digits == 0:
        return sign * np.inf if _is_infinity(text, start, end) else np.nan
    if position < end and text[position] | _LOWER_CASE == EXPONENT:
        direction, first = _read_sign(text, position + 1, end)
        power, position = read_digits(text, first, end, 0.0)
        if position == first:
            return np.nan
        exponent += direction * int(min(power, 1e6))
    return sign * scaled(value, exponent) if position == end else np.nan


@kernel
def _parse_floats(text: np.ndarray, starts: np.ndarray, ends: np.ndarray, which: np.ndarray) -> np.ndarray:
    values = np.empty(len(which))
    for index in range(len(which)):
        values[index] = _parse_float(text, starts[which[index]], ends[which[index]])
    return values
