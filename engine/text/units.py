"""Enriched units: tokens that hold a word and its tag."""

import re
from collections.abc import Callable

import numpy as np

from ..ragged import Ragged
from ..strings import StringTable, join, lines_in, split

SEPARATOR = "￨"
"""Not the plain bar, which Moses would read as the start of a factor in an exported model."""
NO_TAG = "?"

Tagger = Callable[[list[str], Ragged], tuple[list[str], np.ndarray]]
"""From words and sentences of their numbers, to tags and the number of one for each token."""

_SEPARATOR = SEPARATOR.encode()
_LITERAL = b"&#%d;" % ord(SEPARATOR)
_TAG = re.compile(_SEPARATOR + rb"(?<=[^ \t\r\n]%b)[^ \t\r\n]*" % _SEPARATOR)


def protect(block: bytes) -> bytes:
    """Spell the separator as an entity where it is part of the text."""
    return block.replace(_SEPARATOR, _LITERAL)


def unprotect(block: bytes) -> bytes:
    return block.replace(_LITERAL, _SEPARATOR)


def words_of(block: bytes) -> bytes:
    return _TAG.sub(b"", block)


def tags_of(block: bytes) -> bytes:
    """A word without a tag, as a copied one is, gives NO_TAG."""
    units, sentences = numbered(block)
    tags = [unit.partition(SEPARATOR)[2] or NO_TAG for unit in units.tolist()]
    return join(_strings(tags), sentences)


def enrich(block: bytes, tagger: Tagger) -> bytes:
    """Give each token its tag. The tagger sees each distinct line once."""
    lines, distinct = lines_in(protect(block)), StringTable()
    order = distinct.add(lines.values, lines.offsets[:-1], lines.offsets[1:])
    words, sentences = numbered(distinct.strings.values.tobytes())
    tags, chosen = tagger(words.tolist(), sentences)
    pairs = np.column_stack([sentences.values, len(words) + chosen]).astype(np.int32).ravel()
    suffixes = _strings([SEPARATOR + "_".join(re.split(rf"[\s|{SEPARATOR}]", tag)) for tag in tags])
    units = join(words.strings, Ragged(pairs, 2 * sentences.offsets), suffixes)
    return lines_in(units.replace(b" " + _SEPARATOR, _SEPARATOR)).take(order).values.tobytes()


def numbered(block: bytes) -> tuple[StringTable, Ragged]:
    """The distinct tokens, and the lines as their numbers."""
    tokens, (text, starts, ends, lines) = StringTable(), split(block)
    return tokens, Ragged(tokens.add(text, starts, ends), lines)


def _strings(texts: list[str]) -> Ragged:
    encoded = [text.encode() for text in texts]
    return Ragged.from_lengths(np.frombuffer(bytearray().join(encoded), np.uint8), list(map(len, encoded)))
