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
from .lattices import MatchedLattices

Source = Ragged | MatchedLattices
"""Sentences of word ids, or lattices."""


class _Totals(NamedTuple):
    """Sums over each path's phrases."""

    scores: np.ndarray
    reordering: np.ndarray
    distortion: np.ndarray
    copies: np.ndarray


def words_of_arcs(table: PhraseTable, source: Source, arcs: Ragged) -> Ragged:
    """The target words of each arc of each sentence."""
    copies, field = (source, START) if isinstance(source, Ragged) else (source.copies, SPAN)
    return Ragged(*_spell(table.targets, copies, field, arcs))


def concatenate_rows(rows: Ragged, groups: np.ndarray) -> Ragged:
    """One row for each run of rows from `groups[i]` to `groups[i + 1]`."""
    return Ragged(rows.values, rows.offsets[groups])


def known(model: Model, sentences: Ragged) -> Ragged:
    """The sentences with word 0 for every word outside the vocabulary."""
    return sentences._replace(values=sentences.values * (sentences.values < len(model.vocabulary)))


def measure(
    model: Model, source: Source, arcs: Ragged, paths: Ragged, owners: np.ndarray, words: Ragged
) -> tuple[np.ndarray, np.ndarray]:
    """The float64 feature matrix of the paths, and how many words each one copies.

    A path is a row of numbers in `arcs.values`. It belongs to the sentence in `owners`, and spells `words`.
    """
    table = model.table
    shapes = (table.scores.shape[1], table.reordering.shape[1], 1, 1)
    totals = _Totals(*(np.zeros((paths.rows, columns)) for columns in shapes))
    distances = (
        Ragged(NO_DISTANCES, source.offsets * 0) if isinstance(source, Ragged) else source.matches.distances
    )
    _add_up(table, model.early_distortion, arcs.values, paths, distances, owners, totals)
    ids = known(model, words).values
    lm_scores = (
        score_sentences(lm, Ragged(numbers[ids], words.offsets))
        for lm, numbers in zip(model.lms, model.lm_words, strict=True)
    )
    values = {
        Kind.PHRASE_TABLE: totals.scores,
        Kind.REORDERING: totals.reordering,
        Kind.DISTORTION: totals.distortion,
        Kind.WORD_PENALTY: -words.lengths,
        Kind.PHRASE_PENALTY: paths.lengths,
    }
    if isinstance(source, MatchedLattices):
        values[Kind.INPUT] = _inputs(source, arcs, paths, owners)
    columns = [
        next(lm_scores) if kind == Kind.LM else values.get(kind, np.zeros((paths.rows, size)))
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
            if option == COPY:
                totals.copies[path, 0] += 1
            else:
                for column in range(table.scores.shape[1]):
                    totals.scores[path, column] += table.scores[option, column]
            if table.reordering.shape[1]:
                backward = orientation_of(last_start, last_end, start, end)
                for owner, column in ((option, backward), (np.int32(last_option), ORIENTATIONS + backward)):
                    if owner != COPY:
                        totals.reordering[path, column] += table.reordering[owner, column]
            first_gap, window = cover(first_gap, window, start, end)
            last_start, last_end, last_option = start, end, option
