"""The search, for sentences of word ids."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..kernels.interface import Backend, Beam
from ..kernels.scoring import COPY_SCORE, scoring_of
from ..model.model import Model
from ..ragged import Ragged, offsets_of
from .derivations import concatenate_rows, known, measure, words_of_arcs
from .effort import CANDIDATES_PER_HYPOTHESIS, MAX_BEAM, MAX_HYPOTHESES, MAX_LISTED_WORDS
from .nbest import distinct_paths


class Entries(NamedTuple):
    """The entries of sentence `i` are the rows from `offsets[i]` to `offsets[i + 1]`."""

    words: Ragged
    features: np.ndarray
    fixed: np.ndarray
    offsets: np.ndarray


class Decoder:
    """One model's weights on a back end that holds its tensors. Threads may share it."""

    def __init__(self, model: Model, backend: Backend, beam: int):
        if not 1 <= beam <= MAX_BEAM:
            raise InputError(f"the beam must be from 1 to {MAX_BEAM:,}, not {beam}")
        self.model = model
        self.backend = backend
        self.beam = beam
        self._scoring = scoring_of(model)

    def longest(self, n: int) -> int:
        """The most words that a sentence may have."""
        return min(MAX_HYPOTHESES // self.beam, MAX_LISTED_WORDS // n)

    def best(self, sentences: Ragged) -> Ragged:
        """The words of each sentence's best translation."""
        arcs, _ = self.backend.search(known(self.model, sentences), self._scoring, _effort(self.beam), False)
        return concatenate_rows(words_of_arcs(self.model.table, sentences, arcs), arcs.offsets)

    def nbest(self, sentences: Ragged, n: int) -> Entries:
        """`n` distinct translations of each sentence, or all that the model can make."""
        if not sentences.rows:
            return Entries(sentences, np.zeros((0, len(self.model.weights))), np.zeros(0), sentences.offsets)
        graphs, paths = zip(*self._enumerate(sentences, n, self.beam), strict=True)
        arcs = Ragged.from_lengths(np.concatenate(graphs), [len(graph) for graph in graphs])
        for own, first_arc in zip(paths, arcs.offsets, strict=False):
            own.values[:] += first_arc
        joined = Ragged.concatenate(paths)
        phrases = words_of_arcs(self.model.table, sentences, arcs).take(joined.values)
        words = concatenate_rows(phrases, joined.offsets)
        features, copies = measure(self.model, arcs.values, joined, words)
        fixed = copies * COPY_SCORE * self.model.unknown_weight
        return Entries(words, features, fixed, offsets_of([own.rows for own in paths]))

    def _enumerate(self, sentences: Ragged, n: int, beam: int) -> list[tuple[np.ndarray, Ragged]]:
        """Each sentence's graph and paths. Those with too few paths are searched again, more widely."""
        arcs, pruned = self.backend.search(known(self.model, sentences), self._scoring, _effort(beam), n > 1)
        words = words_of_arcs(self.model.table, sentences, arcs)
        found = [
            (
                arcs.row(index),
                distinct_paths(arcs.row(index), words.slice(*arcs.offsets[index : index + 2]), n),
            )
            for index in range(sentences.rows)
        ]
        wider = 4 * beam
        too_few = np.array([paths.rows < n for _, paths in found])
        again = np.flatnonzero(too_few & pruned & (wider * sentences.lengths <= MAX_HYPOTHESES))
        if len(again) and wider <= MAX_BEAM:
            for index, result in zip(again, self._enumerate(sentences.take(again), n, wider), strict=True):
                found[index] = result
        return found


def _effort(beam: int) -> Beam:
    return Beam(beam, CANDIDATES_PER_HYPOTHESIS * beam)
