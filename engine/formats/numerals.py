"""Writing a float32 inside a kernel, with just enough digits to read it back."""

import math

import numpy as np

from ..jit import inline
from .copying import copy_bytes
from .decimals import EXPONENT, MINUS, POINT, ZERO, scaled
from .phrase_pairs import LOG_FLOOR

NUMBER_ROOM = 24
"""How many bytes `put_number` may overwrite. The number and one more byte fit in them."""

_FEWEST_DIGITS, _USUAL_DIGITS, _MOST_DIGITS, _WRITTEN_DIGITS = 6, 8, 15, 16
_LARGEST = 1e300
_LEADING_ZEROS = np.frombuffer(b"0.000000", np.uint8)
_TENS = 10 ** np.arange(_WRITTEN_DIGITS + 1)
_QUARTETS = (ZERO + np.arange(10_000)[:, None] // _TENS[3::-1] % 10).astype(np.uint8).ravel()


@inline
def _magnitude(value: float) -> int:
    """`floor(log10(value))`, sooner."""
    lower = ((int(np.float64(value).view(np.int64)) >> 52) - 1023) * 78913 >> 18  # times log10(2)
    return lower + (scaled(value, -1 - lower) >= 1)


@inline
def _reads_back(value: float, exponent: int, stored: float, is_log: bool) -> bool:
    """Whether `value` still gives `stored` when it is rounded to a multiple of `10 ** exponent`."""
    read = scaled(np.floor(scaled(value, -exponent) + 0.5), exponent)
    return bool(np.float32(math.log(read) if is_log else math.copysign(read, stored)) == stored)


@inline
def _decimal(stored: float, is_log: bool) -> tuple[int, int, int]:
    """The absolute value to write: a mantissa, its number of digits, and a power of ten."""
    value = min(math.exp(stored) if is_log else abs(stored), _LARGEST)
    if value == 0 or (is_log and stored <= LOG_FLOOR):
        return 0, 1, 0
    whole, digits, enough = _magnitude(value) + 1, _FEWEST_DIGITS, False
    # Trying all the usual lengths costs less than mispredicting where to stop.
    for tried in range(_FEWEST_DIGITS, _USUAL_DIGITS + 1):
        enough |= _reads_back(value, whole - tried, stored, is_log)
        digits += not enough
    while not enough and digits < _MOST_DIGITS and not _reads_back(value, whole - digits, stored, is_log):
        digits += 1
    mantissa, exponent = int(scaled(value, digits - whole) + 0.5), whole - digits
    digits += mantissa >= _TENS[digits]
    while mantissa % 10 == 0 and exponent != 0 and digits > 1:
        mantissa, digits, exponent = mantissa // 10, digits - 1, exponent + 1
    return mantissa, digits, exponent


@inline
def _put_digits(text: np.ndarray, used: int, number: int, digits: int) -> int:
    """Writing the same number of digits every time, most of them in vain, saves mispredicted branches."""
    rest, base = np.uint64(number * _TENS[_WRITTEN_DIGITS - digits]), np.uint64(10_000)
    for place in range(_WRITTEN_DIGITS - 4, -1, -4):
        copy_bytes(_QUARTETS, 4 * np.int64(rest % base), text, used + place, 4)
        rest //= base
    return used + digits


@inline
def _put_pointed(text: np.ndarray, used: int, number: int, digits: int, whole: int) -> int:
    """Write `number` with a point after its first `whole` digits, if more follow."""
    end = _put_digits(text, used + 1, number, digits)
    for place in range(used, used + whole):
        text[place] = text[place + 1]
    text[used + whole] = POINT
    return end - (whole == digits)


@inline
def _put_exponent(text: np.ndarray, used: int, exponent: int) -> int:
    text[used], text[used + 1] = EXPONENT, MINUS
    used += 1 + (exponent < 0)
    digits = 1 + (abs(exponent) >= 10) + (abs(exponent) >= 100)
    copy_bytes(_QUARTETS, 4 * abs(exponent) + 4 - digits, text, used, digits)
    return used + digits


@inline
def put_number(text: np.ndarray, used: int, stored: float, is_log: bool) -> int:
    """Write `stored`, or its exponential if it `is_log`, at `text[used]`. Returns the place after it."""
    mantissa, digits, exponent = _decimal(float(np.float64(stored)), is_log)
    text[used] = MINUS
    used += stored < 0 and not is_log
    whole = digits + exponent
    if exponent > 0 or whole < -3:
        return _put_exponent(text, _put_pointed(text, used, mantissa, digits, 1), whole - 1)
    if whole > 0:
        return _put_pointed(text, used, mantissa, digits, whole)
    copy_bytes(_LEADING_ZEROS, 0, text, used, len(_LEADING_ZEROS))
    return _put_digits(text, used + 2 - whole, mantissa, digits)
