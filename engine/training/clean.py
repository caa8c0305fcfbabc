"""Finding the sentence pairs that would do more harm than good."""

import re
from collections.abc import Iterable

import numpy as np

from ..ragged import Ragged
from ..strings import SPACE, lines_in
from ..text.rules import unescape

MAX_WORDS = 100
MAX_CHARACTERS = 998
"""With the two marks at a line's ends, this is what the aligner takes."""
MAX_RATIO = 10
MAX_RATIO_WHEN_LONG = 4
LONG_CHARACTERS = 20

EMPTY, TOO_LONG, MARKUP, UNEVEN = "empty", "too long", "mostly markup", "uneven lengths"

_MARKUP = re.compile(rb"</?[A-Za-z!?][^<>\n]*>|&#?\w+;")


def measure_text(blocks: Iterable[bytes], tokenized: bool) -> np.ndarray:
    """int [2, lines]: each line's characters other than spaces, with markup and without."""
    parts = [np.zeros((2, 0), np.int64)]
    for block in blocks:
        plain = unescape(block) if tokenized else block
        characters, bare = _characters(plain), _MARKUP.sub(b"", plain)
        parts.append(np.stack([characters, characters if len(bare) == len(plain) else _characters(bare)]))
    return np.concatenate(parts, axis=1)


def character_faults(source: Ragged, target: Ragged) -> dict[str, np.ndarray]:
    """For characters as tokens. One letter may stand for a whole word, and markup is text like any other."""
    shorter, longer = np.sort([source.lengths, target.lengths], axis=0) - 2
    uneven = (longer > 2 * LONG_CHARACTERS) & (longer >= shorter * MAX_RATIO)
    return _first_only({EMPTY: shorter <= 0, TOO_LONG: longer > MAX_CHARACTERS, UNEVEN: uneven})


def line_faults(sentences: Ragged, characters: np.ndarray) -> dict[str, np.ndarray]:
    """Which lines of one side have each fault."""
    whole, bare = characters
    return {EMPTY: sentences.lengths == 0, MARKUP: 2 * bare < whole, TOO_LONG: sentences.lengths > MAX_WORDS}


def pair_faults(source: Ragged, target: Ragged, characters: list[np.ndarray]) -> dict[str, np.ndarray]:
    """Which pairs have each fault. A pair with several counts under the first."""
    sides = line_faults(source, characters[0]), line_faults(target, characters[1])
    faults = {fault: sides[0][fault] | sides[1][fault] for fault in sides[0]}
    shorter, longer = np.sort([whole for whole, _ in characters], axis=0)
    faults[UNEVEN] = longer >= shorter * np.where(shorter > LONG_CHARACTERS, MAX_RATIO_WHEN_LONG, MAX_RATIO)
    return _first_only(faults)


def _first_only(faults: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    counted = np.zeros_like(faults[EMPTY])
    for fault, pairs in faults.items():
        faults[fault], counted = pairs & ~counted, pairs | counted
    return faults


def _characters(block: bytes) -> np.ndarray:
    text, offsets = lines_in(block)
    return np.add.reduceat((text > SPACE) & (text & 0xC0 != 0x80), offsets[:-1], dtype=np.int64)
