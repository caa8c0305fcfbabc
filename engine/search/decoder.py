"""The search, for sentences of word ids and for lattices."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..formats.lattices import Lattices
from ..kernels.interface import Backend, Beam, Graphs
from ..kernels.scoring import COPY_SCORE, scoring_of
from ..model.model import Model
from ..ragged import Ragged, offsets_of
from .derivations import Source, choices_of, measure
from .effort import CANDIDATES_PER_HYPOTHESIS, DEFAULT_BEAM, MAX_BEAM, MAX_HYPOTHESES, MAX_LISTED_WORDS
from .guided import Guidance, GuidedSentences, guide, known
from .lattices import MatchedLattices, match
from .nbest import Paths, distinct_paths
from .traces import Spell, Traces, trace


class Entries(NamedTuple):
    """The entries of sentence `i` are the rows from `offsets[i]` to `offsets[i + 1]`.

    shown: the words for the output, if they differ from those that were scored.
    """

    words: Ragged
    features: np.ndarray
    fixed: np.ndarray
    offsets: np.ndarray
    shown: Ragged | None = None
    traces: Traces | None = None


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

    def guide(self, sentences: Ragged, guidance: Guidance) -> GuidedSentences:
        return guide(self.model, self._scoring, sentences, guidance)

    def best(self, sentences: Ragged | GuidedSentences) -> Ragged:
        """The words of each sentence's best translation, for the output."""
        arcs, _ = self._search(sentences, self.beam, False)
        return choices_of(self.model.table, sentences, arcs).words(shown=True).grouped(arcs.offsets)

    def nbest(self, sentences: Source, n: int, spell: Spell | None = None) -> Entries:
        """`n` distinct translations of each sentence, or all that the model can make.

        A lattice that has a path without words gets that too, as its last entry.
        With `spell`, the entries are traced.
        """
        if not sentences.rows:
            empty, columns = Ragged.from_lists([]), len(self.model.weights)
            traces = spell and Traces(empty, empty, empty, empty)
            return Entries(empty, np.zeros((0, columns)), np.zeros(0), offsets_of([]), None, traces)
        paths = self._enumerate(sentences, n, self.beam)
        # The search finds a silent path only if there is no other.
        if isinstance(sentences, MatchedLattices):
            paths = paths.with_empty(~np.isnan(sentences.silences[:, 0]))
        arcs, joined, sizes = paths.graphs, paths.in_batch(), np.diff(paths.offsets)
        choices = choices_of(self.model.table, sentences, arcs)
        words = choices.along(joined)
        owners = np.repeat(np.arange(sentences.rows), sizes)
        features, copies = measure(self.model, choices, joined, owners, words)
        fixed = copies * COPY_SCORE * self.model.unknown_weight
        shown = choices.shown and choices.along(joined, shown=True)
        traces = spell and trace(self.model, choices, joined, owners, spell)
        return Entries(words, features, fixed, offsets_of(sizes), shown, traces)

    def _search(self, sentences: Source, beam: int, keep_losers: bool) -> Graphs:
        given = known(self.model, sentences) if isinstance(sentences, Ragged) else sentences.matches
        return self.backend.search(given, self._scoring, _effort(beam), keep_losers)

    def _enumerate(self, sentences: Source, n: int, beam: int) -> Paths:
        """Sentences with too few paths are searched again, more widely."""
        arcs, pruned = self._search(sentences, beam, n > 1)
        paths = distinct_paths(arcs, choices_of(self.model.table, sentences, arcs).words(), n)
        wider, too_few = 4 * beam, np.diff(paths.offsets) < n
        again = np.flatnonzero(too_few & pruned & (wider * sentences.lengths <= MAX_HYPOTHESES))
        if len(again) and wider <= MAX_BEAM:
            return paths.replaced(again, self._enumerate(sentences.take(again), n, wider))
        return paths


def _effort(beam: int) -> Beam:
    return Beam(beam, CANDIDATES_PER_HYPOTHESIS * beam)
