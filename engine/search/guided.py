"""Sentences with supplied translations, zones and walls, as the search takes them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numba import int64

from ..jit import inline, lean_kernel
from ..kernels.cpu.spans import NO_NODE, child_of, match
from ..kernels.interface import Matches
from ..kernels.scoring import Scoring
from ..model.model import Model
from ..model.phrases import PhraseTable
from ..ragged import Ragged, offsets_of
from .order import order_of

EXCLUSIVE, INCLUSIVE, DROPPED = range(3)
"""An offer shuts out all but exclusive ones; competes with the table; or takes the place of a copy."""


class Offers(NamedTuple):
    """Supplied translations for some spans. Where exclusive spans overlap, the inner ones fill the outer.

    spans: int64 [offers, 2]: start and end, as positions in the batch.
    sizes: how many options each has; at least one.
    logs: for each option, its log probability.
    """

    spans: np.ndarray
    kinds: np.ndarray
    sizes: np.ndarray
    logs: np.ndarray


class Guidance(NamedTuple):
    """`targets` has the words of each offered option, and `shown` those that go to the output instead.

    For `zones` and `walls`, see `order_of`.
    """

    offers: Offers
    targets: Ragged
    shown: Ragged
    zones: np.ndarray
    walls: np.ndarray


@dataclass(frozen=True)
class GuidedSentences:
    """It can be measured, cut and reordered like its `sentences`.

    supplied: that of the `matches`, but with the true ids of words outside the vocabulary.
    shown, dropped: for each of its options, the words for the output, and whether it counts as a copy.
    """

    sentences: Ragged
    matches: Matches
    supplied: PhraseTable
    shown: Ragged
    dropped: np.ndarray

    @property
    def rows(self) -> int:
        return self.sentences.rows

    @property
    def lengths(self) -> np.ndarray:
        return self.sentences.lengths

    def take(self, rows: np.ndarray) -> "GuidedSentences":
        return replace(self, sentences=self.sentences.take(rows), matches=self.matches.take(rows))

    def slice(self, start: int, stop: int) -> "GuidedSentences":
        return self.take(np.arange(start, stop))


def guide(model: Model, scoring: Scoring, sentences: Ragged, guidance: Guidance) -> GuidedSentences:
    """A sentence without guidance gets the spans that a back end would find, in the same order."""
    offsets, offers, words = sentences.offsets, guidance.offers, known(model, sentences)
    spans = _spans(model.table, words, offers, scoring.copy)
    by_sentence = np.searchsorted(spans[:, 1], offsets, "right")
    order = None
    if len(guidance.zones) or len(guidance.walls):
        order = order_of(Ragged(spans, by_sentence), offsets, *guidance[-2:], model.distortion_limit)
    spans[:, :2] -= np.repeat(offsets[:-1], np.diff(by_sentence))[:, None]
    supplied = _supplied(model, words.values, offers, guidance.targets)
    matches = Matches(
        Ragged(spans.astype(np.int32), by_sentence),
        Ragged(np.zeros((offsets[-1], 0), np.uint8), offsets),
        supplied._replace(targets=known(model, supplied.targets)) if len(offers.spans) else None,
        order,
    )
    dropped = np.repeat(offers.kinds == DROPPED, offers.sizes)
    return GuidedSentences(sentences, matches, supplied, guidance.shown, dropped)


def known(model: Model, sentences: Ragged) -> Ragged:
    """The sentences with word 0 for every word outside the vocabulary."""
    return sentences._replace(values=sentences.values * (sentences.values < len(model.vocabulary)))


def inside(spans: np.ndarray, words: int) -> np.ndarray:
    """For each word, whether one of the spans holds it."""
    changes = np.bincount(spans[:, 0], None, words + 1) - np.bincount(spans[:, 1], None, words + 1)
    return np.cumsum(changes[:-1]) > 0


def _spans(table: PhraseTable, words: Ragged, offers: Offers, copy_score: int) -> np.ndarray:
    """As in `Matches`, but int64, and with positions in the batch."""
    found, count = match(table, words), len(words.values)
    ends = np.repeat(np.arange(1, count + 1), np.diff(found.by_end))
    own = np.column_stack([ends - (found.ends - found.starts), ends, found.phrases, found.biases])
    numbers = len(table.words) + np.arange(len(offers.spans))
    offered = np.column_stack([offers.spans, numbers, copy_score * (offers.kinds == DROPPED)])

    # As in Moses, a word is copied only if nothing translates it alone.
    alone = inside(offers.spans[offers.spans[:, 1] - offers.spans[:, 0] == 1], count)
    copied = table.options[found.phrases] == table.options[found.phrases + 1]
    own, exclusive = own[~(copied & alone[own[:, 0]])], offers.kinds == EXCLUSIVE
    spans = np.concatenate([own, offered[~exclusive]])
    taken = offsets_of(inside(offers.spans[exclusive], count))
    spans = np.concatenate([spans[taken[spans[:, 0]] == taken[spans[:, 1]]], offered[exclusive]])
    return spans[np.argsort(spans[:, 1], kind="stable")]


def _supplied(model: Model, words: np.ndarray, offers: Offers, targets: Ragged) -> PhraseTable:
    """As in Moses, the first table's columns share the probability, and a known pair keeps its reordering."""
    table, columns, no_trie = model.table, model.tables[0].size, np.zeros(0, np.int32)
    scores = np.zeros((targets.rows, table.scores.shape[1]), np.float32)
    scores[:, :columns] = offers.logs[:, None] / columns
    reordering = np.zeros((targets.rows, table.reordering.shape[1]), np.float32)
    _find_reordering(table, words, np.repeat(offers.spans, offers.sizes, axis=0), targets, reordering)
    no_links = Ragged(np.zeros((0, 2), np.uint8), np.zeros(targets.rows + 1, np.int64))
    options = offsets_of(offers.sizes).astype(np.int32)
    return PhraseTable(no_trie, no_trie, options, targets, scores, reordering, no_links, 1)


@inline
def _same_row(one: Ragged, row: int, other: Ragged, other_row: int) -> bool:
    first, other_first = one.offsets[row], other.offsets[other_row]
    length, agreed = one.offsets[row + 1] - first, 0
    if length != other.offsets[other_row + 1] - other_first:
        return False
    while agreed < length and one.values[first + agreed] == other.values[other_first + agreed]:
        agreed += 1
    return agreed == length


@lean_kernel
def _find_reordering(
    table: PhraseTable, words: np.ndarray, spans: np.ndarray, targets: Ragged, reordering: np.ndarray
) -> None:
    for option in range(len(spans)):
        node = int64(words[spans[option, 0]])
        for position in range(spans[option, 0] + 1, spans[option, 1]):
            node = child_of(table, node, words[position]) if node != NO_NODE else NO_NODE
        if node == NO_NODE:
            continue
        for row in range(table.options[node], table.options[node + 1]):
            if _same_row(table.targets, row, targets, option):
                for column in range(reordering.shape[1]):
                    reordering[option, column] = table.reordering[row, column]
                break
