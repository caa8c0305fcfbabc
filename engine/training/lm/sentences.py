"""Tokenised text as an LM's word numbers."""

import logging
import re
from collections.abc import Iterable, Iterator

import numpy as np

from ...model.ngram import UNKNOWN
from ...ragged import Ragged
from ...strings import StringTable, split

log = logging.getLogger(__name__)

Blocks = bytes | Iterable[bytes]
"""One block of text, or several."""

# Whole tokens only. Looking behind after the `<`, and not before, lets the search skip to each `<`.
_MARKER = re.compile(rb"<(?<![^ \t\r\n]<)(s|/s|unk|UNK)>(?![^ \t\r\n])")


def number_sentences(blocks: Blocks, words: StringTable, *, add: bool) -> Iterator[Ragged]:
    """The lines of each block that are not empty. A new word is added to `words`, or else is UNKNOWN.

    A token that an ARPA file would take for a marker gets the spelling that Moses's tokeniser gives it.
    """
    number, empty = words.add if add else words.find, 0
    for block in [blocks] if isinstance(blocks, bytes) else blocks:
        ended = block if block[-1:] in b"\n" else block + b"\n"
        text, starts, ends, lines = split(_MARKER.sub(rb"&lt;\1&gt;", ended))
        lengths = np.diff(lines)
        empty += int(np.count_nonzero(lengths == 0))
        yield Ragged.from_lengths(np.maximum(number(text, starts, ends), UNKNOWN), lengths[lengths > 0])
    if empty:
        log.info(f"Left out {empty:,} empty line(s).")
