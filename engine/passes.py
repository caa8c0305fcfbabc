"""The work on one batch of input: tokenising, the search, rescoring and detokenising."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from .batches import Batch
from .formats.nbest import format_nbest
from .inputs import Input
from .model.model import Model
from .model.second_pass import check_list_size
from .model.vocabulary import Encoded, count_translations
from .ragged import Ragged
from .search.candidates import Candidates
from .search.decoder import Decoder
from .search.derivations import Source
from .search.lists import NBest
from .search.rescoring import Rescorer

if TYPE_CHECKING:
    from .text.pipeline import Pipeline

MAX_RESCORED_WORDS = 1 << 20
"""A sentence's words times the entries that the second pass wants for it."""


def pipeline_of(model: Model) -> "Pipeline | None":
    if model.text is None:
        return None
    from .text.pipeline import Pipeline  # sacremoses is slow to import

    return Pipeline(model.text, partial(count_translations, model))


@dataclass(frozen=True)
class Passes:
    """Without a `rescorer` there is one pass, and without a `pipeline` text is tokens."""

    decoder: Decoder
    rescorer: Rescorer | None
    pipeline: "Pipeline | None"
    input: Input
    restore_before: "Passes | None" = None
    restore_after: "Passes | None" = None

    def batch_bytes(self, n: int) -> int:
        """How much text to take at a time, to give `n` translations of each sentence."""
        check_list_size(n)
        return self.decoder.backend.batch_bytes(max(n, self.rescorer.nbest if self.rescorer else 1))

    def best(self, batch: Any) -> bytes:
        source, words = self._read(batch, 1)
        # A lattice's path without words competes only in its list.
        if self.rescorer or not isinstance(source, Ragged):
            return self._candidates(source, words, 1).top(1).block
        return self._finish(words.decode(self.decoder.best(source)))

    def candidates(self, batch: Any, n: int) -> Candidates:
        return self._candidates(*self._read(batch, n), n)

    def nbest(self, batch: Any, n: int) -> NBest:
        # Distinct tokens can give equal raw text ("the" and "The" at the start), so ask for some to spare.
        return self._lists(*self._read(batch, n), n, n + n // 4 if self.pipeline else n)

    def nbest_lines(self, batch: Any, n: int) -> bytes:
        lists = self.nbest(batch, n)
        ids = self.input.first_number(batch) + np.arange(len(lists))
        names = [(feature.name, feature.size) for feature in lists.layout]
        return format_nbest(ids, lists.sizes, lists.block, names, lists.features, lists.scores)

    def _read(self, batch: Any, n: int) -> tuple[Source, Encoded]:
        if self.restore_before:
            batch = batch._replace(block=self.restore_before.best(batch))
        preprocess = self.pipeline.preprocess if self.pipeline else None
        return self.input.read(batch, self.decoder, preprocess, self.decoder.longest(n))

    def _finish(self, tokens: bytes) -> bytes:
        text = self.pipeline.postprocess(tokens) if self.pipeline else tokens
        return self.restore_after.best(Batch(text, 0)) if self.restore_after else text

    def _lists(self, source: Source, words: Encoded, n: int, asked: int) -> NBest:
        found = self._candidates(source, words, asked)
        if isinstance(source, Ragged) and not self.pipeline:
            return found.top(n)
        finished = found.top(asked + 1)
        lists = finished.best(n)
        short = np.flatnonzero((lists.sizes < n) & (finished.sizes >= asked))
        if not len(short) or asked >= 16 * n:
            return lists
        longer = self._lists(source.take(short), words, n, 2 * asked)
        order = np.arange(len(lists))
        order[short] = len(lists) + np.arange(len(short))
        return NBest.concatenate([lists, longer]).take(order)

    def _candidates(self, source: Source, words: Encoded, at_least: int) -> Candidates:
        if not self.rescorer or not source.rows:
            lists = self._search(source, words, at_least)
        else:
            # Very long lines get shorter lists, by their own length and not by their neighbours'.
            affordable = MAX_RESCORED_WORDS // np.maximum(source.lengths, 1)
            sizes = np.maximum(np.minimum(affordable, self.rescorer.nbest), at_least)
            runs = pairwise([*np.flatnonzero(np.diff(sizes, prepend=0)), len(sizes)])
            parts = [self._search(source.slice(start, end), words, int(sizes[start])) for start, end in runs]
            lists = Candidates.concatenate(parts)
        return self.rescorer(lists) if self.rescorer else lists

    def _search(self, source: Source, words: Encoded, n: int) -> Candidates:
        translations, features, fixed, offsets = self.decoder.nbest(source, n)
        model, entries = self.decoder.model, replace(words, sentences=translations)
        return Candidates(entries, features, fixed, offsets, model.features, model.weights, self._finish)
