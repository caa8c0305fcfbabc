"""Enriched units: tokens that hold a word and its tag."""

import re
from collections.abc import Callable

import numpy as np

from ..ragged import Ragged
from ..strings import StringTable, join, lines_in, pick_lines, strings_of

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
    return join(strings_of(tags), sentences)


def enrich(block: bytes, tagger: Tagger) -> bytes:
    """Give each token its tag. The tagger sees each distinct line once."""
    distinct = StringTable()
    order = distinct.add_rows(lines_in(protect(block)))
    words, sentences = numbered(distinct.strings.values.tobytes())
    tags, chosen = tagger(words.tolist(), sentences)
    pairs = np.column_stack([sentences.values, len(words) + chosen]).astype(np.int32).ravel()
    suffixes = strings_of([SEPARATOR + "_".join(re.split(rf"[\s|{SEPARATOR}]", tag)) for tag in tags])
    units = join(words.strings, Ragged(pairs, 2 * sentences.offsets), suffixes)
    return pick_lines(units.replace(b" " + _SEPARATOR, _SEPARATOR), order)


def numbered(block: bytes) -> tuple[StringTable, Ragged]:
    """The distinct tokens, and the lines as their numbers."""
    tokens = StringTable()
    return tokens, tokens.add_tokens(block)
