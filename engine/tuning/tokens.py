"""The units that metrics count, as numbers."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from ..jit import inline, kernel
from ..ragged import Ragged
from ..strings import StringTable
from ..text.characters import spell_characters

_tokenize_13a = Tokenizer13a()


class Batch(NamedTuple):
    """Translations of some sentences, and their references, as rows of numbered units.

    Sentence `i` has the entries from `offsets[i]` to `offsets[i + 1]`, and the `reference_count` references
    from row `i * reference_count` on. All numbers are below `vocabulary_size`.
    """

    entries: Ragged
    offsets: np.ndarray
    references: Ragged
    reference_count: int
    vocabulary_size: int

    def each_reference(self) -> list["Batch"]:
        """The batch once for each set of references, with that set alone."""
        rows = np.arange(self.references.rows).reshape(-1, self.reference_count)
        return [self._replace(references=self.references.take(one), reference_count=1) for one in rows.T]

    def reference_lengths(self) -> np.ndarray:
        """[entries, reference_count]"""
        lengths = self.references.lengths.reshape(-1, self.reference_count)
        return np.repeat(lengths, np.diff(self.offsets), axis=0)


def words_13a(text: str) -> list[str]:
    return [text] if text.isalnum() else _tokenize_13a(text).split()


def characters(text: str) -> list[str]:
    return list("".join(text.split()))


def characters_with_spaces(block: bytes, lowercase: bool) -> bytes:
    """A token for each character between the first and the last visible one of a line."""
    text = "\n".join(map(str.strip, block.decode().split("\n")))
    return spell_characters(text.lower() if lowercase else text).encode()


class Numbering:
    """Cuts blocks into numbered units. `cut` sees each distinct chunk between spaces just once."""

    def __init__(self, cut: Callable[[str], list[str]]):
        self.numbers: dict[str, int] = {}
        self._cut = cut
        self._chunks = StringTable()
        self._units = Ragged.from_lists([])

    def __call__(self, block: bytes) -> Ragged:
        lines = self._chunks.add_tokens(block)
        unseen = self._chunks.strings.slice(self._units.rows, len(self._chunks))
        text = unseen.values.tobytes()
        new = [self._number(text[start:end].decode()) for start, end in pairwise(unseen.offsets.tolist())]
        if new:
            self._units = Ragged.concatenate([self._units, Ragged.from_lists(new)])
        return Ragged(*_expand(self._units, lines))

    def _number(self, chunk: str) -> list[int]:
        return [self.numbers.setdefault(unit, len(self.numbers)) for unit in self._cut(chunk)]


@inline
def span(rows: Ragged, index: int) -> slice:
    """Where a row lies in `rows.values`."""
    return slice(rows.offsets[index], rows.offsets[index + 1])


@inline
def copy(source: np.ndarray, target: np.ndarray) -> None:
    """Like `target[: len(source)] = source`, which takes far longer to compile."""
    for index in range(len(source)):
        target[index] = source[index]


@kernel
def _expand(units: Ragged, lines: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """Replace each chunk number in `lines` by its row of `units`."""
    size = 0
    for chunk in lines.values:
        size += units.offsets[chunk + 1] - units.offsets[chunk]
    values = np.empty(size, np.int32)
    offsets = np.empty(len(lines.offsets), np.int64)
    offsets[0] = used = 0
    for line in range(len(lines.offsets) - 1):
        for chunk in lines.values[span(lines, line)]:
            for index in range(units.offsets[chunk], units.offsets[chunk + 1]):
                values[used] = units.values[index]
                used += 1
        offsets[line + 1] = used
    return values, offsets
