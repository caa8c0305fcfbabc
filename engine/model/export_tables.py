"""Phrase tables and LMs as text, with their words spelt so that Moses can read them."""

import logging
import re
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..formats.arpa import Ngrams, Section, write_arpa
from ..formats.phrase_table import phrase_lines, reordering_lines
from ..ragged import Ragged
from ..strings import LF, StringTable
from ..text.rules import escape
from .ngram import MARKERS, NgramLM
from .ngram_list import list_ngrams
from .phrases import PhraseTable
from .phrases_list import list_pairs

# Words that Moses would read as factors or fields, as a non-terminal, or as an LM's marker.
_MISREAD = re.compile(rb"^(?:.*\|.*|\[.*\]|</?s>|<unk>|<UNK>)$", re.MULTILINE)

log = logging.getLogger(__name__)


def write_tables(
    table: PhraseTable,
    vocabulary: StringTable,
    phrases: BinaryIO,
    reordering: BinaryIO | None = None,
    *,
    raw_text: bool = False,
) -> bool:
    """Write Moses's text tables, sorted by source phrase. Returns whether every word had to be escaped.

    `raw_text` says that input will come from a tokeniser that so far does not escape.
    """
    escape_all = _plan_escaping(vocabulary, raw_text)
    words = _respelt(vocabulary, escape_all)
    log.info("Writing %s phrase pairs", f"{len(table.scores):,}")
    for pairs in list_pairs(table, _byte_ranks(words)):
        phrases.write(phrase_lines(pairs, words.strings))
        if reordering is not None:
            reordering.write(reordering_lines(pairs, words.strings))
    return escape_all


def write_lm(lm: NgramLM, escape_all: bool, path: Path) -> None:
    log.info("Writing %s n-grams", f"{sum(lm.counts):,}")
    sections = list_ngrams(lm).sections
    if lm.order == 1:  # KenLM loads no unigram model, but takes one whose bigrams are none.
        sections += (Section(np.zeros((0, 2), np.int32), np.zeros(0, np.float32), np.zeros(0, np.float32)),)
    write_arpa(Ngrams(_respelt(lm.words, escape_all, kept=len(MARKERS)), sections), path)


def _plan_escaping(vocabulary: StringTable, raw_text: bool) -> bool:
    """Whether to escape every word, or only those that Moses would misread."""
    misread = _MISREAD.findall(vocabulary.lines())
    # A tokeniser escapes all or nothing, so raw text can match the exported words only if all are escaped.
    escape_all = bool(misread) and raw_text
    if misread:
        which = "all words" if escape_all else f"{len(misread):,} such word(s)"
        log.warning(
            "Moses would misread %s, so the export spells %s with XML entities.", misread[0].decode(), which
        )
    return escape_all


def _respelt(words: StringTable, escape_all: bool, kept: int = 0) -> StringTable:
    """The words under their own numbers, as Moses can read them. The first `kept` stay as they are."""
    *head, rest = words.lines().split(b"\n", kept)
    rest = escape(rest) if escape_all else _MISREAD.sub(lambda word: escape(word[0]), rest)
    text = np.frombuffer(b"\n".join([*head, rest]), np.uint8)
    lengths = np.diff(np.flatnonzero(text == LF), prepend=-1) - 1
    return StringTable(Ragged.from_lengths(text[text != LF], lengths))


def _byte_ranks(words: StringTable) -> np.ndarray:
    """Ranks under which source phrases come out as `LC_ALL=C sort` puts their lines."""
    spellings = (b"|||" + words.lines()).replace(b"\n", b" \n").split(b"\n")[:-1]
    return np.argsort(sorted(range(len(spellings)), key=spellings.__getitem__))
