"""Text that comes as `word|TAG` tokens. The tag is what follows the last bar."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError, after_lines, errors_in
from ..files import read_sentences
from ..strings import join
from .rules import escape_text, unescape
from .units import SEPARATOR, numbered, protect, unprotect, words_of

_TAG = re.compile(rb"&#124;(?<=[^ \t\r\n]&#124;)((?:(?!&#124;)[^ \t\r\n])+)(?![^ \t\r\n])")


def read_pretagged(block: bytes) -> bytes:
    """The tokens as escaped units. One without a tag stays a word."""
    escaped = protect(escape_text(unicodedata.normalize("NFC", block.decode())).encode())
    tokens, lines = numbered(_TAG.sub(SEPARATOR.encode() + rb"\1", escaped))
    return join(tokens.strings, lines)


def read_fully_tagged(block: bytes) -> bytes:
    """`read_pretagged` for text to learn from, where a missing tag is a mistake."""
    units = read_pretagged(block)
    tokens, lines = numbered(units)
    for number, token in enumerate(tokens.tolist()):
        if SEPARATOR not in token:
            line = int(lines.offsets.searchsorted((lines.values == number).argmax(), "right"))
            word = plain_tokens(token.encode()).decode()
            raise InputError(f"{word!r} has no tag; write every token as word|TAG", line=line)
    return units


def read_tagged_file(path: str | Path) -> Iterator[bytes]:
    lines_before = 0
    for block in read_sentences(path):
        with errors_in(path), after_lines(lines_before):
            units = read_fully_tagged(block)
        yield units
        lines_before += block.count(b"\n")


def plain_tokens(units: bytes) -> bytes:
    """The words alone, as the user spelt them."""
    return unescape(unprotect(words_of(units)))
