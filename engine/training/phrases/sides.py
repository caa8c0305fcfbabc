"""Each side of an aligned corpus as one run of linked tokens."""

from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...jit import inline
from ...ragged import Ragged
from ...sorting import rows_by_key
from ..corpus import Corpus
from .lexicon import token_weights

BORDER = 0
"""The word before and after each sentence. It is linked to the same border on the other side."""

MAX_TOKENS = 2_000_000_000

_TOKEN = np.dtype([("word", np.int32), ("first_link", np.int32), ("weight", np.float32)])


class Side(NamedTuple):
    """A *position* is an index into `tokens`.

    tokens: the word, the start of its links, and its share of a lexical weight; together, so that one cache
        miss brings all three. A spare token at the end closes the last border's links.
    links: int32, the positions on the other side, ascending for each token.
    """

    tokens: np.ndarray
    links: np.ndarray


def sides_of(corpus: Corpus, alignments: Ragged) -> tuple[Side, Side]:
    """The source and the target."""
    sentences = corpus.source, corpus.target
    if max(len(part.values) for part in (*sentences, alignments)) + corpus.pairs > MAX_TOKENS:
        raise InputError(f"a corpus may have up to {MAX_TOKENS:,} words a side and links; use a part of it")
    pairs = np.repeat(np.arange(corpus.pairs, dtype=np.int32), alignments.lengths)
    links = np.stack([side.offsets.astype(np.int32)[pairs] for side in sentences]) + alignments.values.T
    weights = token_weights(corpus.source.values, corpus.target.values, links)
    borders = np.stack([side.offsets + np.arange(corpus.pairs + 1) for side in sentences], dtype=np.int32)
    links = np.concatenate([links + pairs + 1, borders], axis=1)
    return _side(corpus.source, weights[0], *links), _side(corpus.target, weights[1], *links[::-1])


def _side(sentences: Ragged, weights: np.ndarray, here: np.ndarray, there: np.ndarray) -> Side:
    tokens = np.zeros(len(sentences.values) + sentences.rows + 2, _TOKEN)
    tokens["word"][:-1] = np.insert(sentences.values, sentences.offsets, BORDER)
    tokens["weight"][:-1] = np.insert(weights, sentences.offsets, 0)
    order, tokens["first_link"] = rows_by_key(np.ascontiguousarray(here), len(tokens) - 1)
    return Side(tokens, there[order])


@inline
def link_range(side: Side, start: int, end: int) -> tuple[int, int]:
    """Where in `side.links` the links of the tokens from `start` to `end` lie."""
    return side.tokens[start].first_link, side.tokens[end].first_link


@inline
def link_count(side: Side, start: int, end: int) -> int:
    first, last = link_range(side, start, end)
    return last - first
