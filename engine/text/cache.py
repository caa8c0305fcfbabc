"""Rules run in Python once for each distinct word; kernels do the rest from their answers."""

import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..jit import inline
from ..ragged import Ragged
from ..strings import MISSING, StringTable, Tokens, cut_block, split

MAX_WORDS = 1 << 19
MAX_BYTES = 1 << 25
_PIECE_BYTES = 1 << 18

Description = tuple[int, Sequence[str]]
"""A word's flags, and its output for each context. The number of outputs is a power of two."""


class Words(NamedTuple):
    """Word `i` has `flags[i]`, and the rows of `forms` from `first_form[i]` to `first_form[i + 1]`."""

    flags: np.ndarray
    first_form: np.ndarray
    forms: Ragged


@inline
def form_of(words: Words, word: int, context: int) -> int:
    """A word with few forms ignores the high bits of its context."""
    first = words.first_form[word]
    return first + (context & (words.first_form[word + 1] - first - 1))


def pieces(block: bytes) -> Iterator[bytes]:
    """Cut a block into blocks whose arrays fit the processor's cache."""
    return cut_block(block if block[-1:] in b"\n" else block + b"\n", _PIECE_BYTES)


class WordCache:
    """Remembers what `describe` says of each word, and starts afresh when full. Threads may share it."""

    def __init__(self, describe: Callable[[list[str]], list[Description]]):
        self._describe = describe
        self._store = _Store()

    def look_up(self, block: bytes) -> tuple[Words, Ragged]:
        """The block's lines as numbered words, and the descriptions that those numbers refer to."""
        store, tokens = self._store, split(block)
        ids = store.published.find(tokens.text, tokens.starts, tokens.ends)
        missed = np.flatnonzero(ids == MISSING)
        if len(missed):
            with store.lock:
                ids[missed] = store.add(tokens, missed, self._describe)
                if store.full and store is self._store:
                    self._store = _Store()
        return store.words, Ragged(ids, tokens.lines)


class _Store:
    """Only ever appended to, so that the numbers and arrays that a reader holds stay valid."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.published = StringTable()  # an earlier copy of `_table`, which needs no lock
        self.words = Words(
            np.zeros(0, np.int32), np.zeros(1, np.int32), Ragged(np.zeros(0, np.uint8), np.zeros(1, np.int64))
        )
        self._table = StringTable()
        self._described = 0
        self._misses = 0

    @property
    def full(self) -> bool:
        return len(self._table) > MAX_WORDS or len(self.words.forms.values) > MAX_BYTES

    def add(
        self, tokens: Tokens, missed: np.ndarray, describe: Callable[[list[str]], list[Description]]
    ) -> np.ndarray:
        ids = self._table.add(tokens.text, tokens.starts[missed], tokens.ends[missed])
        strings = self._table.strings
        if self._described < strings.rows:
            new = self._table.lines(np.arange(self._described, strings.rows))
            self._append(describe(new[:-1].decode().split("\n")))
        self._misses += len(missed)
        if 8 * self._misses > strings.rows:  # The misses have paid for a new copy.
            self.published = StringTable(strings, self._table.slots.copy())
            self._misses = 0
        return ids

    def _append(self, descriptions: list[Description]) -> None:
        flags, forms = zip(*descriptions, strict=True)
        encoded = list(map(str.encode, chain.from_iterable(forms)))
        old, word_count = self.words, self._described
        form_count = old.first_form[word_count]
        byte_count = old.forms.offsets[form_count]
        self.words = Words(
            _written(old.flags, word_count, np.array(flags)),
            _written(old.first_form, word_count + 1, form_count + np.cumsum(list(map(len, forms)))),
            Ragged(
                _written(old.forms.values, byte_count, np.frombuffer(b"".join(encoded), np.uint8)),
                _written(old.forms.offsets, form_count + 1, byte_count + np.cumsum(list(map(len, encoded)))),
            ),
        )
        self._described += len(flags)


def _written(array: np.ndarray, start: int, values: np.ndarray) -> np.ndarray:
    """`array`, or a longer copy if need be, with `values` from `start` on."""
    end = start + len(values)
    if end > len(array):
        array = np.pad(array, (0, end))
    array[start:end] = values
    return array
