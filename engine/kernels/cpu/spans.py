"""The stretches of input that the phrase table can translate."""

from typing import NamedTuple

import numpy as np
from numba import int64

from ...jit import inline, lean_kernel
from ...model.phrases import PhraseTable
from ...ragged import Ragged
from ..interface import NO_DISTANCES, Matches

NO_NODE = -1
_ANY_ORDER = np.zeros(0, np.int64), np.zeros((0, 0), np.int32)


class Spans(NamedTuple):
    """Spans lie between positions in their sentence, and are in order of their ends.

    Those that end after word `i` of the batch run from `by_end[i]` to `by_end[i + 1]`. For `biases`,
    the weighted input scores, and `distances`, see `Matches`; for `needs` and `zones`, if any, `Order`.
    """

    starts: np.ndarray
    ends: np.ndarray
    phrases: np.ndarray
    biases: np.ndarray
    by_end: np.ndarray
    distances: np.ndarray
    needs: np.ndarray
    zones: np.ndarray


def match(table: PhraseTable, sentences: Ragged) -> Spans:
    """Every phrase with options, and every single word, since one without options is copied."""
    words = len(sentences.values)
    starts, ends, phrases, biases = np.zeros((4, words * table.longest), np.int32)
    by_end = np.zeros(words + 1, np.int64)
    spans = Spans(starts, ends, phrases, biases, by_end, NO_DISTANCES, *_ANY_ORDER)
    _match(table, sentences, spans, np.empty(table.longest + 1, np.int64))
    return Spans._make((*(column[: by_end[-1]] for column in spans[:4]), *spans[4:]))


def spans_of(matches: Matches) -> Spans:
    order = (matches.order.needs.values, matches.order.zones.values) if matches.order else _ANY_ORDER
    return Spans._make((*matches.spans.values.T.copy(), matches.by_end, matches.distances.values, *order))


@inline
def child_of(table: PhraseTable, node: int, word: int) -> int:
    first = int64(table.children[node])
    size = table.children[node + 1] - first
    while size > 1:
        half = size >> 1
        first += half * (table.words[first + half] <= word)
        size -= half
    return first if size and table.words[first] == word else NO_NODE


@lean_kernel
def _match(table: PhraseTable, sentences: Ragged, spans: Spans, nodes: np.ndarray) -> None:
    """`nodes[i]` is the trie node of the last `i + 1` words."""
    count = 0
    for sentence in range(len(sentences.offsets) - 1):
        offset = sentences.offsets[sentence]
        for end in range(1, sentences.offsets[sentence + 1] - offset + 1):
            word = sentences.values[offset + end - 1]
            node = int64(word)
            for length in range(1, min(end, table.longest) + 1):
                shorter, nodes[length - 1] = nodes[length - 1], node
                if node != NO_NODE and (length == 1 or table.options[node] < table.options[node + 1]):
                    spans.starts[count], spans.ends[count], spans.phrases[count] = end - length, end, node
                    count += 1
                if length < min(end, table.longest):
                    node = child_of(table, shorter, word) if shorter != NO_NODE else NO_NODE
            spans.by_end[offset + end] = count
