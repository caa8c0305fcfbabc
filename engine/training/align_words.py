"""What the aligner knows of each word before it has aligned any."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from ..ragged import Ragged
from ..strings import LF, StringTable, lines_in
from ..text.rules import unescape
from .corpus import Corpus

STEM, WORD = LEVELS = range(2)
"""Links are counted between stems and between whole words. Both ignore case; stems also ignore accents."""

STEM_LETTERS = 4

START, RARE = range(2)
JUMP_CLASSES = 256
"""The start of a sentence and each common word have jumps of their own. All other words are RARE."""


class Side(NamedTuple):
    """One language of a corpus. The arrays after `sentences` are indexed by word number."""

    sentences: Ragged
    forms: np.ndarray  # int32 [levels, words]: the number of the word's form at each level, never 0
    rarity: np.ndarray  # float32 [levels, words]: one over the form's share of this side's tokens
    bigrams: np.ndarray  # int64: a bit for each pair of neighbouring letters, hashed
    jump_class: np.ndarray  # int32


def sides_of(corpus: Corpus) -> tuple[Side, Side]:
    folded, bare = _spellings(corpus.words)
    forms = np.stack([_number_stems(bare), _number_lines(unicodedata.normalize("NFC", folded))])
    bigrams = _bigrams(bare)
    return _side(corpus.source, forms, bigrams), _side(corpus.target, forms, bigrams)


def stems_of(words: StringTable) -> np.ndarray:
    """The int32 number of each word's stem."""
    return _number_stems(_spellings(words)[1])


def _spellings(words: StringTable) -> tuple[str, str]:
    """A word on each line: without case, and without accents either."""
    folded = unescape(words.lines()).decode().casefold()
    return folded, re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded))


def _number_stems(bare: str) -> np.ndarray:
    return _number_lines(re.sub(f"(?m)(?<=^.{{{STEM_LETTERS}}}).+", "", unicodedata.normalize("NFC", bare)))


def _side(sentences: Ragged, forms: np.ndarray, bigrams: np.ndarray) -> Side:
    word_counts = np.bincount(sentences.values, minlength=len(bigrams))
    form_counts = np.stack([np.bincount(level, word_counts, len(bigrams) + 1) for level in forms])
    rarity = len(sentences.values) / np.take_along_axis(form_counts, forms, axis=1).clip(min=1)
    common = np.argsort(-form_counts[WORD], kind="stable")[: JUMP_CLASSES - RARE - 1]
    classes = np.full(form_counts.shape[1], RARE, np.int32)
    classes[common] = RARE + 1 + np.arange(len(common))
    return Side(sentences, forms, rarity.astype(np.float32), bigrams, classes[forms[WORD]])


def _number_lines(lines: str) -> np.ndarray:
    """Equal lines get equal numbers, from 1."""
    return StringTable().add_rows(lines_in(lines.encode())) + 1


def _bigrams(lines: str) -> np.ndarray:
    """The line ends count as letters, so the first and the last letter have bits of their own."""
    letters = np.frombuffer(f"\n{lines}".encode("utf-32-le"), np.uint32)
    hashes = (letters[:-1] * np.uint32(0x85EBCA6B) ^ letters[1:]) * np.uint32(0x9E3779B1)
    return np.bitwise_or.reduceat(np.int64(1) << (hashes >> 26), np.flatnonzero(letters[:-1] == LF))
