"""Sentences as overlapping windows of words, of which n-best lists have few distinct ones."""

import numpy as np

from ..jit import inline, lean_kernel
from ..ragged import Ragged, offsets_of
from ..strings import MISSING
from .ngram import BEGIN, END, HASH_FACTOR

PART_TOKENS = 1 << 18
"""So many tokens are searched for repeats at once, which keeps the hash table in the cache."""


def padded_text(sentences: Ragged, padding: int) -> tuple[np.ndarray, np.ndarray]:
    """The int32 words of all sentences, each after so many `<s>` and before `</s>`; and the int64 places
    of the tokens to predict, which are all but the `<s>`.
    """
    tokens = len(sentences.values) + sentences.rows
    text, places = np.full(tokens + padding * sentences.rows, BEGIN, np.int32), np.empty(tokens, np.int64)
    _pad(Ragged(sentences.values.astype(np.int32, copy=False), sentences.offsets), padding, text, places)
    return text, places


def token_ngrams(sentences: Ragged, order: int) -> tuple[np.ndarray, Ragged]:
    """int32 [n-grams, order], with few repeats; and for each word and `</s>`, the n-gram that it ends."""
    offsets = offsets_of(sentences.lengths + 1)
    numbers, parts = Ragged(np.empty(offsets[-1], np.int32), offsets), [np.zeros((0, order), np.int32)]
    start, found = 0, 0
    while start < sentences.rows:
        stop = min(int(np.searchsorted(offsets, offsets[start] + PART_TOKENS)), sentences.rows)
        text, places = padded_text(sentences.slice(start, stop), order - 1)
        ngrams, part_numbers = distinct_windows(text, places + 1, order)
        np.add(part_numbers, found, out=numbers.slice(start, stop).values)
        parts.append(ngrams)
        start, found = stop, found + len(ngrams)
    return np.concatenate(parts), numbers


def distinct_windows(text: np.ndarray, ends: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct `text[end - width:end]` as int32 rows, and the int32 row of each end."""
    windows, numbers = np.empty((len(ends), width), np.int32), np.empty(len(ends), np.int32)
    slots = np.full(1 << (3 * len(ends) // 2).bit_length(), MISSING, np.int32)
    return windows[: _number_windows(text, ends, slots, windows, numbers)].copy(), numbers


@lean_kernel
def _pad(sentences: Ragged, padding: int, text: np.ndarray, places: np.ndarray) -> None:
    for sentence in range(len(sentences.offsets) - 1):
        end = sentences.offsets[sentence + 1]
        for index in range(sentences.offsets[sentence], end + 1):
            place = index + sentence + padding * (sentence + 1)
            text[place], places[index + sentence] = sentences.values[index] if index < end else END, place


@inline
def _hash(window: np.ndarray) -> int:
    code = 0
    for column in range(len(window)):
        code = (code + window[column] + 1) * HASH_FACTOR
    return code >> 32


@inline
def _same(window: np.ndarray, other: np.ndarray) -> bool:
    difference = 0
    for column in range(len(window)):
        difference |= window[column] ^ other[column]
    return difference == 0


@lean_kernel
def _number_windows(
    text: np.ndarray, ends: np.ndarray, slots: np.ndarray, windows: np.ndarray, numbers: np.ndarray
) -> int:
    count, width, mask = 0, windows.shape[1], len(slots) - 1
    for index in range(len(ends)):
        window = text[ends[index] - width : ends[index]]
        slot = _hash(window) & mask
        while slots[slot] != MISSING and not _same(window, windows[slots[slot]]):
            slot = (slot + 1) & mask
        if slots[slot] == MISSING:
            for column in range(width):
                windows[count, column] = window[column]
            slots[slot] = count
            count += 1
        numbers[index] = slots[slot]
    return count
