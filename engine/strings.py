"""Byte strings as integers.

Text travels as *blocks*: `bytes` of UTF-8 in which every line, the last too, ends with LF.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from .jit import inline, kernel, lean_kernel
from .ragged import Ragged

LF, SPACE, TAB, CR = b"\n \t\r"
MISSING = -1


class Tokens(NamedTuple):
    """Token `i` is `text[starts[i]:ends[i]]`; line `j` has the tokens from `lines[j]` to `lines[j + 1]`."""

    text: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    lines: np.ndarray


def split(block: bytes) -> Tokens:
    """Cut a block at spaces, tabs and CRs."""
    text = np.frombuffer(block, np.uint8)
    return Tokens(text, *_split(text))


def lines_in(block: bytes) -> Ragged:
    """The bytes of each line, with its LF."""
    text = np.frombuffer(block, np.uint8)
    return Ragged(text, np.append(0, np.flatnonzero(text == LF) + 1))


def pick_lines(block: bytes, numbers: np.ndarray) -> bytes:
    """The block of these lines, in this order."""
    return lines_in(block).take(numbers).values.tobytes()


def cut_block(block: bytes, size: int) -> Iterator[bytes]:
    """Smaller blocks, each up to the first line end after `size` bytes."""
    start = 0
    while start < len(block):
        end = block.find(b"\n", start + size) + 1 or len(block)
        yield block[start:end]
        start = end


def strings_of(texts: Iterable[str]) -> Ragged:
    """The UTF-8 of each."""
    encoded = list(map(str.encode, texts))
    return Ragged.from_lengths(np.frombuffer(bytearray().join(encoded), np.uint8), list(map(len, encoded)))


def join(strings: Ragged, lines: Ragged, more: Ragged | None = None) -> bytes:
    """The block whose lines are the numbered `strings`, with spaces between. Numbers go on into `more`."""
    more = more or strings
    text = np.empty(_joined_size(strings, more, lines), np.uint8)
    return text[: _join(strings, more, lines, text)].tobytes()


class StringTable:
    """Numbers distinct byte strings from 0, in the order of their first `add`.

    Many threads may `find` at once; `add` needs the table to itself.
    """

    def __init__(self, strings: Ragged | None = None, slots: np.ndarray | None = None):
        """An empty table, or the one that had these `strings` and `slots`."""
        self._text, self._offsets = strings or Ragged(np.zeros(0, np.uint8), np.zeros(1, np.int64))
        self._size = len(self._offsets) - 1
        self.slots = _index(self.strings, 4 * self._size) if slots is None else slots

    @classmethod
    def of(cls, words: Iterable[str]) -> "StringTable":
        return cls(strings_of(dict.fromkeys(words)))

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> str:
        return self.strings.row(index).tobytes().decode()

    @property
    def strings(self) -> Ragged:
        return Ragged(self._text[: self._offsets[self._size]], self._offsets[: self._size + 1])

    def tolist(self) -> list[str]:
        return [self[index] for index in range(self._size)]

    def lines(self, numbers: np.ndarray | None = None) -> bytes:
        """The block with a line for each of these strings, or for all."""
        chosen = np.arange(self._size) if numbers is None else numbers
        return join(self.strings, Ragged(chosen.astype(np.int32), np.arange(len(chosen) + 1)))

    def number_of(self, word: str) -> int:
        """For single words; `find` takes many at once."""
        text = np.frombuffer(word.encode(), np.uint8)
        return int(self.find(text, np.array([0]), np.array([len(text)]))[0])

    def find(self, text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The int32 number of each `text[start:end]`, or MISSING."""
        return _find(self.strings, self.slots, _read_only(text), starts, ends)

    def add(self, text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The int32 number of each `text[start:end]`; new strings get the next numbers."""
        ids = np.empty(len(starts), np.int32)
        text, done = _read_only(text), 0
        while True:
            store = Ragged(self._text, self._offsets)
            done, self._size = _add(store, self.slots, self._size, text, starts, ends, ids, done)
            if done == len(ids):
                return ids
            self._grow(ends[done] - starts[done])

    def add_rows(self, strings: Ragged) -> np.ndarray:
        """`add` for rows of bytes."""
        return self.add(strings.values, strings.offsets[:-1], strings.offsets[1:])

    def add_tokens(self, block: bytes) -> Ragged:
        """The block's lines, as the numbers that `add` gives their tokens."""
        text, starts, ends, lines = split(block)
        return Ragged(self.add(text, starts, ends), lines)

    def _grow(self, length: int) -> None:
        used = self._offsets[self._size]
        if used + length > len(self._text):
            self._text = np.pad(self._text, (0, used + length + 4096))
        if self._size + 1 == len(self._offsets):
            self._offsets = np.pad(self._offsets, (0, self._size + 512))
        if 2 * self._size >= len(self.slots):
            self.slots = _index(self.strings, 4 * self._size)


def _read_only(text: np.ndarray) -> np.ndarray:
    # Numba would compile everything twice if some buffers were writable.
    view = text.view()
    view.flags.writeable = False
    return view


def _index(strings: Ragged, at_least: int) -> np.ndarray:
    slots = np.full(1 << max(at_least - 1, 1023).bit_length(), MISSING, np.int32)
    if strings.rows:
        _fill_slots(strings, slots)
    return slots


@inline
def _slot(strings: Ragged, slots: np.ndarray, text: np.ndarray, start: int, end: int) -> int:
    """The slot that holds `text[start:end]`, or the free one where it belongs. Stored models rely on this."""
    code = np.uint64(0xCBF29CE484222325)
    for index in range(start, end):
        code = (code ^ np.uint64(text[index])) * np.uint64(0x9E3779B97F4A7C15)
    mask = len(slots) - 1
    slot = np.int64(code >> np.uint64(32)) & mask
    while slots[slot] != MISSING:
        first = strings.offsets[slots[slot]]
        if strings.offsets[slots[slot] + 1] - first == end - start:
            difference = 0
            for index in range(end - start):
                difference |= strings.values[first + index] ^ text[start + index]
            if difference == 0:
                break
        slot = (slot + 1) & mask
    return slot  # type: ignore[return-value]


@kernel
def _fill_slots(strings: Ragged, slots: np.ndarray) -> None:
    for index in range(len(strings.offsets) - 1):
        start, end = strings.offsets[index], strings.offsets[index + 1]
        slots[_slot(strings, slots, strings.values, start, end)] = index


@kernel
def _find(
    strings: Ragged, slots: np.ndarray, text: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    ids = np.empty(len(starts), np.int32)
    for index in range(len(starts)):
        ids[index] = slots[_slot(strings, slots, text, starts[index], ends[index])]
    return ids


@kernel
def _add(
    store: Ragged,
    slots: np.ndarray,
    size: int,
    text: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    ids: np.ndarray,
    done: int,
) -> tuple[int, int]:
    """Number the strings from `done` on, until one does not fit. Returns that position and the new size."""
    for index in range(done, len(starts)):
        start, end = starts[index], ends[index]
        slot = _slot(store, slots, text, start, end)
        if slots[slot] == MISSING:
            used = store.offsets[size]
            if (
                2 * size >= len(slots)
                or size + 1 == len(store.offsets)
                or used + end - start > len(store.values)
            ):
                return index, size
            for position in range(end - start):
                store.values[used + position] = text[start + position]
            store.offsets[size + 1] = used + end - start
            slots[slot] = size
            size += 1
        ids[index] = slots[slot]
    return len(starts), size


@kernel
def _split(text: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    line_count = 0
    for byte in text:
        line_count += byte == LF
    starts = np.empty(len(text) // 2 + 2, np.int64)
    ends = np.empty(len(text) // 2 + 2, np.int64)
    lines = np.zeros(line_count + 1, np.int64)
    count, line, start = 0, 0, 0
    for index in range(len(text)):
        # Always writing, and moving on only after a token, saves a mispredicted branch per word.
        byte = text[index]
        blank = (byte == SPACE) | (byte == LF) | (byte == TAB) | (byte == CR)
        starts[np.uint64(count)], ends[np.uint64(count)] = start, index
        count += blank & (index > start)
        start += index + 1 - start & -int(blank)
        if byte == LF:
            line += 1
            lines[line] = count
    return starts[:count], ends[:count], lines


@lean_kernel
def _joined_size(strings: Ragged, more: Ragged, lines: Ragged) -> int:
    """An upper bound, exact but for one byte a line."""
    size, known = len(lines.values) + len(lines.offsets), len(strings.offsets) - 1
    for number in lines.values:
        offsets, row = (
            (strings.offsets, np.int64(number)) if number < known else (more.offsets, number - known)
        )
        size += offsets[row + 1] - offsets[row]
    return size


@inline
def _append(strings: Ragged, row: int, text: np.ndarray, used: int) -> int:
    for byte in strings.values[strings.offsets[row] : strings.offsets[row + 1]]:
        text[used] = byte
        used += 1
    return used


@lean_kernel
def _join(strings: Ragged, more: Ragged, lines: Ragged, text: np.ndarray) -> int:
    used, known = 0, len(strings.offsets) - 1
    for line in range(len(lines.offsets) - 1):
        for number in lines.values[lines.offsets[line] : lines.offsets[line + 1]]:
            if number < known:
                used = _append(strings, number, text, used)
            else:
                used = _append(more, number - known, text, used)
            text[used] = SPACE
            used += 1
        used += lines.offsets[line] == lines.offsets[line + 1]
        text[used - 1] = LF
    return used
