"""Rewriting raw text one distinct whitespace-separated *chunk* at a time."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np

from ..jit import kernel
from ..ragged import Ragged
from ..strings import join
from .cache import Description, WordCache, Words, form_of, pieces
from .rules import LOWER_CASE
from .spaces import plain_spaces

# A context is what follows the chunk, plus LINE_START if it is first. A chunk's flags say which kind it is.
OTHER, LOWER, DIGIT, LINE_END = range(4)
LINE_START = 4

_SOFT_HYPHEN_IN_WORD = re.compile(r"\xad(?<=[^\W\d]\xad)(?=[^\W\d])")


class ChunkRewriter:
    """A function from block to block. `describe` gets new chunks, in their plain Unicode form."""

    def __init__(self, describe: Callable[[list[str]], list[Description]]):
        self._cache = WordCache(lambda raw: describe(_plain_letters("\n".join(raw)).split("\n")))

    def __call__(self, block: bytes) -> bytes:
        return b"".join(map(self._rewrite, pieces(block)))

    def _rewrite(self, block: bytes) -> bytes:
        chunks, lines = self._cache.look_up(plain_spaces(block))
        return join(chunks.forms, Ragged(*_choose_forms(chunks, lines)))


def each_chunk(rewrite: Callable[[str], str]) -> ChunkRewriter:
    """For a rule that needs no context."""
    return ChunkRewriter(lambda chunks: [(OTHER, (rewrite(chunk),)) for chunk in chunks])


def kind_of(chunk: str) -> int:
    return LOWER if chunk[0] in LOWER_CASE else DIGIT if "0" <= chunk[0] <= "9" else OTHER


def _plain_letters(text: str) -> str:
    text = unicodedata.normalize("NFC", _SOFT_HYPHEN_IN_WORD.sub("", text))
    return text.replace("’", "'").replace("‘", "'")


@kernel
def _choose_forms(chunks: Words, lines: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """Each line's forms, without the empty ones."""
    forms, offsets = np.empty(len(lines.values), np.int32), np.zeros(len(lines.offsets), np.int64)
    count = 0
    for line in range(len(lines.offsets) - 1):
        start, end = lines.offsets[line], lines.offsets[line + 1]
        for index in range(start, end):
            follower = chunks.flags[lines.values[index + 1]] if index + 1 < end else LINE_END
            form = form_of(chunks, lines.values[index], follower + LINE_START * (index == start))
            forms[count] = form
            count += chunks.forms.offsets[form] < chunks.forms.offsets[form + 1]
        offsets[line + 1] = count
    return forms[:count], offsets
