"""Tokens to word ids and back, with room for words that the model has never seen."""

from dataclasses import dataclass

import numpy as np

from ..ragged import Ragged
from ..strings import MISSING, StringTable, join, split


@dataclass(frozen=True)
class Encoded:
    """A block's sentences as ids. Those beyond the vocabulary name the block's `unknown` words."""

    sentences: Ragged
    vocabulary: StringTable
    unknown: StringTable

    def decode(self, sentences: Ragged) -> bytes:
        """The block of tokens that these ids spell."""
        return join(self.vocabulary.strings, sentences, self.unknown.strings)


def encode(vocabulary: StringTable, block: bytes) -> Encoded:
    tokens = split(block)
    ids = vocabulary.find(tokens.text, tokens.starts, tokens.ends)
    missing = np.flatnonzero(ids == MISSING)
    unknown = StringTable()
    ids[missing] = len(vocabulary) + unknown.add(tokens.text, tokens.starts[missing], tokens.ends[missing])
    return Encoded(Ragged(ids, tokens.lines), vocabulary, unknown)
