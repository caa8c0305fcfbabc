"""The lines of an ARPA file's sections."""

from collections.abc import Iterator

import numpy as np

from ..jit import inline, lean_kernel
from ..ragged import Ragged
from ..strings import LF, SPACE, TAB
from .copying import copy_bytes
from .ngrams import Section
from .numerals import NUMBER_ROOM, put_number

BLOCK_BYTES = 1 << 18
_STRIDE = 16
"""This much is copied whatever a word's length, which is faster than copying just the word."""


def section_blocks(section: Section, words: Ragged, with_backoffs: bool) -> Iterator[bytes]:
    """`words` has the bytes of each word."""
    padded = Ragged(np.pad(words.values, (0, _STRIDE)), words.offsets)
    longest_line = 2 * NUMBER_ROOM + section.words.shape[1] * (words.lengths.max() + 1) + _STRIDE
    text = np.empty(BLOCK_BYTES + longest_line, np.uint8)
    section, row = Section(*map(np.ascontiguousarray, section)), 0
    while row < len(section.words):
        row, used = _fill(section, row, padded, with_backoffs, text)
        yield text[:used].tobytes()


@inline
def _put_word(text: np.ndarray, used: int, words: Ragged, word: int) -> int:
    start, length = words.offsets[word], words.offsets[word + 1] - words.offsets[word]
    copy_bytes(words.values, start, text, used, _STRIDE)
    if length > _STRIDE:
        copy_bytes(words.values, start, text, used, length)
    return used + length


@lean_kernel
def _fill(
    section: Section, row: int, words: Ragged, with_backoffs: bool, text: np.ndarray
) -> tuple[int, int]:
    """Write a block of lines from `row` on. Returns the next row, and the block's size."""
    used = 0
    while row < len(section.words) and used < BLOCK_BYTES:
        used = put_number(text, used, section.probabilities[row], False)
        for column in range(section.words.shape[1]):
            text[used] = SPACE if column else TAB
            used = _put_word(text, used + 1, words, section.words[row, column])
        if with_backoffs:
            text[used] = TAB
            used = put_number(text, used + 1, section.backoffs[row], False)
        text[used] = LF
        row, used = row + 1, used + 1
    return row, used
