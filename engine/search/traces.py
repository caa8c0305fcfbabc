"""How entries were made: their phrases, their word alignment, and the words that the model lacked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..kernels.interface import COPY, END, OPTION, SPAN, START
from ..model.model import Model
from ..model.phrases import PhraseTable
from ..ragged import Ragged, offsets_of
from ..strings import lines_in
from .derivations import Choices
from .guided import GuidedSentences
from .lattices import MatchedLattices

Spell = Callable[[Ragged], bytes]
"""From rows of word ids to lines of tokens."""


class Traces(NamedTuple):
    """Each array has a row for each entry. Positions count tokens from 0.

    sources, targets: the bytes of a line of tokens. A lattice's source is the path that was taken.
    phrases: int32 [phrases, 5], in target order: the start and end in the source, those in the target, and
        1 for a word that has no translation.
    links: int32 [links, 2]: source position, target position.
    """

    sources: Ragged
    targets: Ragged
    phrases: Ragged
    links: Ragged

    @staticmethod
    def concatenate(parts: Sequence["Traces | None"]) -> "Traces | None":
        given = [part for part in parts if part]
        return Traces._make(map(Ragged.concatenate, zip(*given, strict=True))) if given else None

    def take(self, entries: np.ndarray) -> "Traces":
        return Traces._make(column.take(entries) for column in self)


def trace(model: Model, choices: Choices, paths: Ragged, owners: np.ndarray, spell: Spell) -> Traces:
    """For `paths` and `owners`, see `measure`."""
    steps, targets = choices.arcs.values[paths.values], choices.words().take(paths.values)
    source, starts, ends = choices.source, steps[:, START], steps[:, END]
    if isinstance(source, MatchedLattices):
        spans = steps[:, SPAN] + np.repeat(source.copies.offsets[owners], paths.lengths)
        order = np.lexsort((starts, paths.owners))
        heard = _words_of_spans(model.table, source, spans[order])
        starts[order], ends[order] = _places(heard, paths)
        sentences = heard.grouped(paths.offsets)
    else:
        sentences = (source.sentences if isinstance(source, GuidedSentences) else source).take(owners)
    phrases = np.column_stack([starts, ends, *_places(targets, paths), choices.unknown[paths.values]])
    links = _links(choices.table, steps[:, OPTION])
    moved = links.values + np.repeat(phrases[:, [0, 2]], links.lengths, axis=0)
    return Traces(
        lines_in(spell(sentences)),
        lines_in(spell(targets.grouped(paths.offsets))),
        Ragged(phrases.astype(np.int32), paths.offsets),
        Ragged(moved.astype(np.int32), links.offsets).grouped(paths.offsets),
    )


def _places(phrases: Ragged, paths: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """Where each phrase starts and ends among the words of its path."""
    before = np.repeat(phrases.offsets[paths.offsets[:-1]], paths.lengths)
    return phrases.offsets[:-1] - before, phrases.offsets[1:] - before


def _links(table: PhraseTable, options: np.ndarray) -> Ragged:
    listed = options != COPY
    of_a_copy = Ragged(np.zeros((1, 2), np.uint8), offsets_of([1]))
    links = Ragged.concatenate([of_a_copy, table.alignments.take(options[listed].astype(np.int64))])
    return links.take(np.cumsum(listed) * listed)


def _words_of_spans(table: PhraseTable, lattices: MatchedLattices, spans: np.ndarray) -> Ragged:
    """Climbs the trie from each span's node."""
    nodes, copies = lattices.matches.spans.values[spans, 2], lattices.copies.values[spans]
    words, climbing = np.full((len(spans), table.longest), -1, np.int32), np.arange(len(spans))
    for column in reversed(range(table.longest)):
        words[climbing, column] = table.words[nodes]
        parents = np.searchsorted(table.children, nodes, "right").astype(np.int32) - 1
        climbing, nodes = climbing[parents >= 0], parents[parents >= 0]
    words[copies > 0, -1] = copies[copies > 0]
    return Ragged.from_lengths(words[words >= 0], (words >= 0).sum(axis=1))
