"""The search, for sentences of word ids and for lattices."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..formats.lattices import Lattices
from ..kernels.interface import Backend, Beam, Graphs
from ..kernels.scoring import COPY_SCORE, scoring_of
from ..model.model import Model
from ..ragged import Ragged, offsets_of
from .derivations import Source, concatenate_rows, known, measure, words_of_arcs
from .effort import CANDIDATES_PER_HYPOTHESIS, DEFAULT_BEAM, MAX_BEAM, MAX_HYPOTHESES, MAX_LISTED_WORDS
from .lattices import MatchedLattices, match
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

    def match(self, lattices: Lattices, ids: np.ndarray) -> MatchedLattices:
        """`ids` has the model's id for each word of the lattices' vocabulary."""
        return match(
            self.model, self._scoring, lattices, ids, _effort(max(self.beam, DEFAULT_BEAM)).candidates
        )

    def best(self, sentences: Ragged) -> Ragged:
        """The words of each sentence's best translation."""
        arcs, _ = self._search(sentences, self.beam, False)
        return concatenate_rows(words_of_arcs(self.model.table, sentences, arcs), arcs.offsets)

    def nbest(self, sentences: Source, n: int) -> Entries:
        """`n` distinct translations of each sentence, or all that the model can make.

        A lattice that has a path without words gets that too, as its last entry.
        """
        if not sentences.rows:
            return Entries(
                Ragged.from_lists([]), np.zeros((0, len(self.model.weights))), np.zeros(0), offsets_of([])
            )
        graphs, paths = zip(*self._enumerate(sentences, n, self.beam), strict=True)
        if isinstance(sentences, MatchedLattices):
            paths = tuple(map(_with_silence, paths, sentences.silences[:, 0]))
        arcs = Ragged.from_lengths(np.concatenate(graphs), [len(graph) for graph in graphs])
        for own, first_arc in zip(paths, arcs.offsets, strict=False):
            own.values[:] += first_arc
        joined, sizes = Ragged.concatenate(paths), [own.rows for own in paths]
        phrases = words_of_arcs(self.model.table, sentences, arcs).take(joined.values)
        words = concatenate_rows(phrases, joined.offsets)
        owners = np.repeat(np.arange(sentences.rows), sizes)
        features, copies = measure(self.model, sentences, arcs, joined, owners, words)
        return Entries(words, features, copies * COPY_SCORE * self.model.unknown_weight, offsets_of(sizes))

    def _search(self, sentences: Source, beam: int, keep_losers: bool) -> Graphs:
        given = sentences.matches if isinstance(sentences, MatchedLattices) else known(self.model, sentences)
        return self.backend.search(given, self._scoring, _effort(beam), keep_losers)

    def _enumerate(self, sentences: Source, n: int, beam: int) -> list[tuple[np.ndarray, Ragged]]:
        """Each sentence's graph and paths. Those with too few paths are searched again, more widely."""
        arcs, pruned = self._search(sentences, beam, n > 1)
        words = words_of_arcs(self.model.table, sentences, arcs)
        found = []
        for start, end in pairwise(arcs.offsets):
            graph = arcs.values[start:end]
            found.append((graph, distinct_paths(graph, words.slice(start, end), n)))
        wider = 4 * beam
        too_few = np.array([paths.rows < n for _, paths in found])
        again = np.flatnonzero(too_few & pruned & (wider * sentences.lengths <= MAX_HYPOTHESES))
        if len(again) and wider <= MAX_BEAM:
            for index, result in zip(again, self._enumerate(sentences.take(again), n, wider), strict=True):
                found[index] = result
        return found


def _with_silence(paths: Ragged, silence: float) -> Ragged:
    """The search finds no path without spans, unless there is no other."""
    missing = len(paths.values) and not np.isnan(silence)
    return Ragged(paths.values, np.append(paths.offsets, paths.offsets[-1])) if missing else paths


def _effort(beam: int) -> Beam:
    return Beam(beam, CANDIDATES_PER_HYPOTHESIS * beam)
