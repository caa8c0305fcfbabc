"""From paths through search graphs to their words and feature values."""

from typing import NamedTuple

import numpy as np

from ..jit import kernel, lean_kernel
from ..kernels.cpu.coverage import NO_START, cover, distortion_of, orientation_of
from ..kernels.interface import COPY, END, NO_DISTANCES, OPTION, SPAN, START
from ..model.features import Kind
from ..model.model import Model
from ..model.ngram_score import score_sentences
from ..model.phrases import ORIENTATIONS, PhraseTable
from ..ragged import Ragged
from .guided import GuidedSentences, known
from .lattices import MatchedLattices

Source = Ragged | GuidedSentences | MatchedLattices
"""Sentences of word ids, without or with guidance; or lattices."""


class Choices(NamedTuple):
    """The arcs of each sentence, whose OPTION is a row of `table` or a COPY.

    shown: the table's targets as they go to the output, if that differs.
    unknown: for each arc, whether it copies or drops a word.
    """

    source: Source
    table: PhraseTable
    arcs: Ragged
    shown: Ragged | None
    unknown: np.ndarray

    def words(self, shown: bool = False) -> Ragged:
        """The target words of each arc."""
        source, targets = self.source, (shown and self.shown) or self.table.targets
        if isinstance(source, MatchedLattices):
            return Ragged(*_spell(targets, source.copies, SPAN, self.arcs))
        sentences = source if isinstance(source, Ragged) else source.sentences
        return Ragged(*_spell(targets, sentences, START, self.arcs))

    def along(self, paths: Ragged, shown: bool = False) -> Ragged:
        """The target words of each row of arc numbers."""
        return self.words(shown).take(paths.values).grouped(paths.offsets)


class _Totals(NamedTuple):
    """Sums over each path's phrases."""

    scores: np.ndarray
    reordering: np.ndarray
    distortion: np.ndarray
    copies: np.ndarray


def choices_of(table: PhraseTable, source: Source, arcs: Ragged) -> Choices:
    """Guided sentences get a table of just the options that they use, the model's and the supplied ones."""
    options = arcs.values[:, OPTION]
    if not isinstance(source, GuidedSentences):
        return Choices(source, table, arcs, None, options == COPY)
    rows, numbers = np.unique(options[options != COPY].astype(np.int64), return_inverse=True)
    own, supplied = rows[rows < len(table.scores)], rows[rows >= len(table.scores)] - len(table.scores)
    targets, more = table.targets.take(own), source.supplied
    used = table._replace(
        targets=Ragged.concatenate([targets, more.targets.take(supplied)]),
        scores=np.concatenate([table.scores[own], more.scores[supplied]]),
        reordering=np.concatenate([table.reordering[own], more.reordering[supplied]]),
        alignments=Ragged.concatenate([table.alignments.take(own), more.alignments.take(supplied)]),
    )
    renumbered, unknown = arcs.values.copy(), options == COPY
    renumbered[~unknown, OPTION] = numbers
    unknown[~unknown] = np.append(np.zeros(len(own), np.bool_), source.dropped[supplied])[numbers]
    shown = Ragged.concatenate([targets, source.shown.take(supplied)])
    return Choices(source, used, arcs._replace(values=renumbered), shown, unknown)


def measure(
    model: Model, choices: Choices, paths: Ragged, owners: np.ndarray, words: Ragged
) -> tuple[np.ndarray, np.ndarray]:
    """The float64 feature matrix of the paths, and how many words each one copies.

    A path is a row of numbers of arcs. It belongs to the sentence in `owners`, and spells `words`.
    """
    source, table, arcs, _, unknown = choices
    shapes = (table.scores.shape[1], table.reordering.shape[1], 1, 1)
    totals = _Totals(*(np.zeros((paths.rows, columns)) for columns in shapes))
    distances = (
        Ragged(NO_DISTANCES, arcs.offsets * 0) if isinstance(source, Ragged) else source.matches.distances
    )
    _add_up(table, model.early_distortion, arcs.values, unknown, paths, distances, owners, totals)
    ids = known(model, words).values
    several = {
        Kind.LM: (
            score_sentences(lm, Ragged(numbers[ids], words.offsets))
            for lm, numbers in zip(model.lms, model.lm_words, strict=True)
        ),
        Kind.PHRASE_TABLE: iter(np.hsplit(totals.scores, np.cumsum([size for *_, size in model.tables]))),
    }
    values = {
        Kind.REORDERING: totals.reordering,
        Kind.DISTORTION: totals.distortion,
        Kind.WORD_PENALTY: -words.lengths,
        Kind.PHRASE_PENALTY: paths.lengths,
    }
    if isinstance(source, MatchedLattices):
        values[Kind.INPUT] = _inputs(source, arcs, paths, owners)
    columns = [
        next(several[kind]) if kind in several else values.get(kind, np.zeros((paths.rows, size)))
        for _, kind, size in model.features
    ]
    return np.column_stack(columns), totals.copies[:, 0]


def _inputs(lattices: MatchedLattices, arcs: Ragged, paths: Ragged, owners: np.ndarray) -> np.ndarray:
    spans = arcs.values[:, SPAN] + np.repeat(lattices.inputs.offsets[:-1], arcs.lengths)
    totals, spoken = lattices.silences[owners], paths.lengths > 0
    totals[spoken] = np.add.reduceat(lattices.inputs.values[spans[paths.values]], paths.offsets[:-1][spoken])
    return totals


@kernel
def _spell(targets: Ragged, copies: Ragged, field: int, arcs: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """An arc's `field` says which of its sentence's `copies` it would take."""
    offsets = np.zeros(len(arcs.values) + 1, np.int64)
    for arc in range(len(arcs.values)):
        option = arcs.values[arc, OPTION]
        length = 1 if option == COPY else targets.offsets[option + 1] - targets.offsets[option]
        offsets[arc + 1] = offsets[arc] + length
    words = np.empty(offsets[-1], np.int32)
    for sentence in range(len(arcs.offsets) - 1):
        for arc in range(arcs.offsets[sentence], arcs.offsets[sentence + 1]):
            option = arcs.values[arc, OPTION]
            if option == COPY:
                words[offsets[arc]] = copies.values[copies.offsets[sentence] + arcs.values[arc, field]]
            else:
                for index in range(offsets[arc + 1] - offsets[arc]):
                    words[offsets[arc] + index] = targets.values[targets.offsets[option] + index]
    return words, offsets


@lean_kernel
def _add_up(
    table: PhraseTable,
    early: bool,
    arcs: np.ndarray,
    unknown: np.ndarray,
    paths: Ragged,
    distances: Ragged,
    owners: np.ndarray,
    totals: _Totals,
) -> None:
    for path in range(len(paths.offsets) - 1):
        first_gap, window, last_start, last_end, last_option = 0, 0, NO_START, 0, COPY
        own = distances.values[distances.offsets[owners[path]] :]
        for arc in paths.values[paths.offsets[path] : paths.offsets[path + 1]]:
            start, end, option = arcs[arc, START], arcs[arc, END], arcs[arc, OPTION]
            totals.distortion[path, 0] -= distortion_of(own, first_gap, last_end, start, end, early)
            totals.copies[path, 0] += unknown[arc]
            if option != COPY:
                for column in range(table.scores.shape[1]):
                    totals.scores[path, column] += table.scores[option, column]
            if table.reordering.shape[1]:
                backward = orientation_of(last_start, last_end, start, end)
                for owner, column in ((option, backward), (np.int32(last_option), ORIENTATIONS + backward)):
                    if owner != COPY:
                        totals.reordering[path, column] += table.reordering[owner, column]
            first_gap, window = cover(first_gap, window, start, end)
            last_start, last_end, last_option = start, end, option
