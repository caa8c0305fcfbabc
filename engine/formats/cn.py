"""Confusion networks as Moses reads them: a column on each line, as words with their weights."""

import re
from collections.abc import Iterator

import numpy as np

from ..errors import InputError
from ..ragged import Ragged
from ..strings import StringTable, split
from .lattice_graphs import Graphs
from .lattice_weights import read_weights
from .lattice_words import respelled, without_empty_spelling
from .lattices import Lattices

_BLANK_LINE = re.compile(rb"(?m)^[ \t\r]*\n")


def network_ends(block: bytes) -> Iterator[int]:
    """Every blank line ends a network, so one with no columns before it is an empty network."""
    return (line.end() for line in _BLANK_LINE.finditer(block))


def parse_cn(block: bytes, offsets: np.ndarray, log_weights: bool, score_count: int) -> Graphs:
    """Network `i` is `block[offsets[i]:offsets[i + 1]]`."""
    tokens = split(block)
    lengths = np.diff(tokens.lines)
    remedy = f"each word of a column is followed by {score_count} weight(s), as in: yes 0.9 *EPS* 0.1"
    if (faulty := np.flatnonzero(lengths % (score_count + 1))).size:
        raise InputError(f"a word or a weight is missing; {remedy}", line=int(faulty[0]) + 1)
    fields = np.arange(len(tokens.starts)).reshape(-1, score_count + 1)
    scores = read_weights(tokens, fields[:, 1:], log_weights, remedy)
    vocabulary = StringTable.of([""])
    words = vocabulary.add(tokens.text, tokens.starts[fields[:, 0]], tokens.ends[fields[:, 0]])
    columns = lengths > 0
    lattices = Lattices(
        np.searchsorted(tokens.starts[tokens.lines[:-1][columns]], offsets),
        Ragged.from_lengths(words, lengths[columns] // (score_count + 1)),
        np.ones(len(words), np.int32),
        scores,
        vocabulary,
    )
    return respelled(Graphs.of(lattices), without_empty_spelling)
