"""A tokenised parallel corpus as word numbers."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..files import read_sentences
from ..ragged import Ragged
from ..strings import StringTable, join

_LINES_PER_BLOCK = 1 << 13


class Corpus(NamedTuple):
    """Row `i` of `source` and of `target` is sentence pair `i`, as int32 numbers in `words`.

    Both sides share `words`. Its word 0 is the empty string, which no sentence holds.
    """

    words: StringTable
    source: Ragged
    target: Ragged

    @staticmethod
    def from_blocks(source: bytes, target: bytes) -> "Corpus":
        _check_counts([source], [target], "the source", "the target")
        return _number([source], [target])

    @staticmethod
    def read(source: str | Path, target: str | Path) -> "Corpus":
        return _number(*read_parallel(source, target))

    @property
    def pairs(self) -> int:
        return self.source.rows

    def take(self, pairs: np.ndarray) -> "Corpus":
        """The given pairs, in the given order, with the same word numbers."""
        return Corpus(self.words, self.source.take(pairs), self.target.take(pairs))


def read_parallel(source: str | Path, target: str | Path) -> tuple[list[bytes], list[bytes]]:
    """The blocks of two files that have equally many lines."""
    sides = list(read_sentences(source)), list(read_sentences(target))
    if line_count(sides[0]) != line_count(sides[1]):
        # Editors leave blank lines at the end. They do no harm if the text before them ends level.
        trimmed = _without_blank_end(sides[0]), _without_blank_end(sides[1])
        sides = trimmed if line_count(trimmed[0]) == line_count(trimmed[1]) else sides
    _check_counts(*sides, str(source), str(target))
    return sides


def line_count(blocks: list[bytes]) -> int:
    return sum(block.count(b"\n") for block in blocks)


def _without_blank_end(blocks: list[bytes]) -> list[bytes]:
    while blocks and blocks[-1].isspace():
        blocks = blocks[:-1]
    return [*blocks[:-1], blocks[-1].rstrip() + b"\n"] if blocks else []


def spell_out(words: StringTable, sentences: Ragged) -> Iterator[bytes]:
    for start in range(0, sentences.rows, _LINES_PER_BLOCK):
        yield join(words.strings, sentences.slice(start, start + _LINES_PER_BLOCK))


def _check_counts(source: list[bytes], target: list[bytes], source_name: str, target_name: str) -> None:
    source_lines, target_lines = line_count(source), line_count(target)
    if source_lines != target_lines:
        raise InputError(
            f"{source_name} has {source_lines:,} lines but {target_name} has {target_lines:,}. "
            "Give two files in which each line translates the same line of the other."
        )


def _number(source: list[bytes], target: list[bytes]) -> Corpus:
    words = StringTable.of([""])
    return Corpus(words, number_words(source, words), number_words(target, words))


def number_words(blocks: Iterable[bytes], words: StringTable) -> Ragged:
    return Ragged.concatenate([Ragged.from_lists([]), *map(words.add_tokens, blocks)])
