"""A tokenised parallel corpus as word numbers."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..files import read_blocks
from ..ragged import Ragged
from ..strings import StringTable, split


class Corpus(NamedTuple):
    """Row `i` of `source` and of `target` is sentence pair `i`, as int32 numbers in `words`.

    Both sides share `words`. Its word 0 is the empty string, which no sentence holds.
    """

    words: StringTable
    source: Ragged
    target: Ragged

    @staticmethod
    def from_blocks(source: bytes, target: bytes) -> "Corpus":
        return _number([source], [target], "the source", "the target")

    @staticmethod
    def read(source: str | Path, target: str | Path) -> "Corpus":
        return _number(list(read_blocks(source)), list(read_blocks(target)), str(source), str(target))

    @property
    def pairs(self) -> int:
        return self.source.rows

    def take(self, pairs: np.ndarray) -> "Corpus":
        """The given pairs, in the given order, with the same word numbers."""
        return Corpus(self.words, self.source.take(pairs), self.target.take(pairs))


def _number(source: list[bytes], target: list[bytes], source_name: str, target_name: str) -> Corpus:
    source_lines, target_lines = (sum(block.count(b"\n") for block in side) for side in (source, target))
    if source_lines != target_lines:
        raise InputError(
            f"{source_name} has {source_lines:,} lines but {target_name} has {target_lines:,}. "
            "Give two files in which each line translates the same line of the other."
        )
    words = StringTable.of([""])
    return Corpus(words, _sentences(source, words), _sentences(target, words))


def _sentences(blocks: Iterable[bytes], words: StringTable) -> Ragged:
    parts = [Ragged.from_lists([])]
    for text, starts, ends, lines in map(split, blocks):
        parts.append(Ragged(words.add(text, starts, ends), lines))
    return Ragged.concatenate(parts)
