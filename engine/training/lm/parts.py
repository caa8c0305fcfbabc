"""The LMs of a mixture, seen through the union of their vocabularies."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...model.ngram import MARKERS, UNKNOWN, NgramLM
from ...model.ngram_score import score_words
from ...ragged import Ragged
from ...strings import MISSING, StringTable


class Part(NamedTuple):
    """An LM's `<unk>` stands for every word that it lacks. These and `<unk>` share its probability equally.

    mixed_words: int32, the mixture's number for each of the LM's words.
    own_words: int32, the LM's number for each of the mixture's words; UNKNOWN where it lacks one.
    shares: for each of the mixture's words, its share in the probability of its own word.
    """

    lm: NgramLM
    mixed_words: np.ndarray
    own_words: np.ndarray
    shares: np.ndarray

    @staticmethod
    def of(lm: NgramLM, words: StringTable) -> "Part":
        text, offsets = words.strings
        found = lm.words.find(text, offsets[:-1], offsets[1:])
        known = np.flatnonzero(found != MISSING).astype(np.int32)
        own_words = np.maximum(found, UNKNOWN)
        shares = np.where(own_words == UNKNOWN, 1 / np.count_nonzero(own_words == UNKNOWN), 1)
        return Part(lm, known[np.argsort(found[known])], own_words, shares)

    def score(self, sentences: Ragged) -> np.ndarray:
        """The natural-log probability of each of the mixture's words, and of each sentence's end."""
        scores = score_words(self.lm, sentences._replace(values=self.own_words[sentences.values])).values
        return scores + np.log(np.insert(self.shares[sentences.values], sentences.offsets[1:], 1))


def all_words(lms: Iterable[NgramLM]) -> StringTable:
    words = StringTable.of(MARKERS)
    for lm in lms:
        words.add_rows(lm.words.strings)
    return words
