"""Tokenised text as an LM's word numbers."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from ...errors import InputError, input_name
from ...files import read_sentences
from ...model.ngram import UNKNOWN
from ...ragged import Ragged
from ...strings import StringTable, split

log = logging.getLogger(__name__)

Blocks = bytes | Iterable[bytes]
"""One block of text, or several."""

# Whole tokens only. Looking behind after the `<`, and not before, lets the search skip to each `<`.
_MARKER = re.compile(rb"<(?<![^ \t\r\n]<)(s|/s|unk|UNK)>(?![^ \t\r\n])")


def each_block(blocks: Blocks) -> Iterable[bytes]:
    return [blocks] if isinstance(blocks, bytes) else blocks


def read_text(path: str | Path) -> list[bytes]:
    """The blocks of a file that must hold some text."""
    blocks = list(read_sentences(path))
    if all(map(bytes.isspace, blocks)):
        raise InputError("there is no text in it; give one sentence on each line", input_name(path))
    return blocks


def number_sentences(blocks: Blocks, words: StringTable, *, add: bool) -> Iterator[Ragged]:
    """The lines of each block that are not empty. A new word is added to `words`, or else is UNKNOWN."""
    empty = 0
    for block in each_block(blocks):
        lines = number_tokens(block, words.add if add else words.find)
        lengths = lines.lengths
        empty += int(np.count_nonzero(lengths == 0))
        yield Ragged.from_lengths(lines.values, lengths[lengths > 0])
    if empty:
        log.info(f"Left out {empty:,} empty line(s).")


def number_tokens(block: bytes, number: Callable[..., np.ndarray]) -> Ragged:
    """All lines, by the `add` or `find` of a `StringTable`.

    A token that an ARPA file would take for a marker gets the spelling that Moses's tokeniser gives it.
    """
    ended = block if block[-1:] in b"\n" else block + b"\n"
    text, starts, ends, lines = split(_MARKER.sub(rb"&lt;\1&gt;", ended))
    return Ragged(np.maximum(number(text, starts, ends), UNKNOWN), lines)


def all_sentences(blocks: Blocks, words: StringTable, *, add: bool) -> Ragged:
    """`number_sentences` in one piece."""
    return Ragged.concatenate([Ragged.from_lists([]), *number_sentences(blocks, words, add=add)])


def dev_sentences(blocks: Blocks, words: StringTable) -> Ragged:
    """A text to fit weights on, so one that has some of the `words`."""
    sentences = all_sentences(blocks, words, add=False)
    if np.all(sentences.values == UNKNOWN):
        raise InputError("the dev text has no word of the corpora; give text in their language and tokens")
    return sentences
