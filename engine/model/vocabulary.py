"""Tokens to word ids and back, with room for words that the model has never seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..ragged import Ragged
from ..strings import MISSING, StringTable, join, split
from ..text.units import numbered, words_of
from .model import Model
from .ngram import MARKERS, UNKNOWN


@dataclass(frozen=True)
class Encoded:
    """A block's sentences as ids. Those beyond the vocabulary name the block's `unknown` words."""

    sentences: Ragged
    vocabulary: StringTable
    unknown: StringTable

    def decode(self, sentences: Ragged) -> bytes:
        """The block of tokens that these ids spell."""
        return join(self.vocabulary.strings, sentences, self.unknown.strings)

    def in_lm(self, lm_words: StringTable) -> Ragged:
        """The sentences in an LM's numbers. Words spelt like its markers are unknown to it."""
        used = np.zeros(len(self.vocabulary) + len(self.unknown), np.bool_)
        used[self.sentences.values] = True
        ids = np.flatnonzero(used)
        tokens = split(self.decode(Ragged(ids.astype(np.int32), np.array([0, len(ids)]))))
        found = lm_words.find(tokens.text, tokens.starts, tokens.ends)
        numbers = np.empty(len(used), np.int32)
        numbers[ids] = np.where(found < len(MARKERS), UNKNOWN, found)
        return self.sentences._replace(values=numbers[self.sentences.values])


def count_translations(model: Model, token: str) -> int | None:
    """How many options the token has on its own, or None if the model has never seen it."""
    word = model.vocabulary.number_of(token)
    return None if word == MISSING else int(model.table.options[word + 1] - model.table.options[word])


def usual_units(model: Model) -> Callable[[str], str | None]:
    """For an enriched source: the unit of a word that has the most options, if any has one."""
    if not (model.text and model.text.enriches("source")):
        return lambda word: None
    counts = np.diff(model.table.options[: len(model.vocabulary) + 1])
    units = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    words, numbers = numbered(words_of(model.vocabulary.lines(units)))
    best = units[np.unique(numbers.values, return_index=True)[1]]
    return lambda word: None if (found := words.number_of(word)) == MISSING else model.vocabulary[best[found]]


def encode(vocabulary: StringTable, block: bytes) -> Encoded:
    tokens = split(block)
    ids = vocabulary.find(tokens.text, tokens.starts, tokens.ends)
    missing = np.flatnonzero(ids == MISSING)
    unknown = StringTable()
    ids[missing] = len(vocabulary) + unknown.add(tokens.text, tokens.starts[missing], tokens.ends[missing])
    return Encoded(Ragged(ids, tokens.lines), vocabulary, unknown)
