"""Every kind of space as a plain one, and no invisible junk."""

import numpy as np

from ..jit import kernel
from ..strings import LF, SPACE

_KEEP, _BLANK, _DROP = range(3)
_ACTIONS = np.full(0x10000, _KEEP, np.uint8)
_ACTIONS[[*range(0x20), 0x7F, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, 0xFEFF]] = _DROP
_ACTIONS[[*range(0x09, 0x0E), *range(0x1C, 0x20), *range(0x80, 0xA1), *range(0x2000, 0x200B)]] = _BLANK
_ACTIONS[[0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = _BLANK
_ACTIONS[LF] = _KEEP


def plain_spaces(block: bytes) -> bytes:
    return _plain_spaces(np.frombuffer(block, np.uint8), _ACTIONS).tobytes()


@kernel
def _plain_spaces(text: np.ndarray, actions: np.ndarray) -> np.ndarray:
    plain = np.empty(len(text), np.uint8)
    used = index = 0
    while index < len(text):
        byte = np.int64(text[index])
        action, width = _KEEP, 1
        if byte < 0x20 or byte == 0x7F:
            action = actions[byte]
        elif byte == 0xC2 and index + 1 < len(text):
            action, width = actions[text[index + 1]], 2
        elif 0xE0 <= byte < 0xF0 and index + 2 < len(text):
            action, width = actions[(byte & 15) << 12 | (text[index + 1] & 63) << 6 | text[index + 2] & 63], 3
        plain[used] = SPACE if action == _BLANK else byte
        used += action != _DROP
        index += 1 if action == _KEEP else width
    return plain[:used]
