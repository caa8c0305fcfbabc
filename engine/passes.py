"""The work on one batch of text: tokenising, the search, rescoring and detokenising."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from .batches import Batch
from .errors import InputError
from .formats.nbest import format_nbest
from .model.vocabulary import Encoded, encode
from .search.candidates import Candidates
from .search.decoder import Decoder
from .search.effort import MAX_NBEST
from .search.lists import NBest
from .search.rescoring import Rescorer

if TYPE_CHECKING:
    from .text.pipeline import Pipeline

MAX_RESCORED_WORDS = 1 << 20
"""A sentence's words times the entries that the second pass wants for it."""


@dataclass(frozen=True)
class Passes:
    """Without a `rescorer` there is one pass, and without a `pipeline` text is tokens."""

    decoder: Decoder
    rescorer: Rescorer | None
    pipeline: "Pipeline | None"
    restore_before: "Passes | None" = None
    restore_after: "Passes | None" = None

    def batch_bytes(self, n: int) -> int:
        """How much text to take at a time, to give `n` translations of each sentence."""
        if not 1 <= n <= MAX_NBEST:
            raise InputError(f"an n-best list must have from 1 to {MAX_NBEST:,} entries, not {n}")
        return self.decoder.backend.batch_bytes(max(n, self.rescorer.nbest if self.rescorer else 1))

    def best(self, batch: Batch) -> bytes:
        source = self._encode(batch, 1)
        if self.rescorer:
            return self._candidates(source, 1).top(1).block
        return self._finish(source.decode(self.decoder.best(source.sentences)))

    def candidates(self, batch: Batch, n: int) -> Candidates:
        return self._candidates(self._encode(batch, n), n)

    def nbest(self, batch: Batch, n: int) -> NBest:
        # Distinct tokens can give equal raw text ("the" and "The" at the start), so ask for some to spare.
        return self._lists(self._encode(batch, n), n, n + n // 4 if self.pipeline else n)

    def nbest_lines(self, batch: Batch, n: int) -> bytes:
        lists = self.nbest(batch, n)
        ids = batch.lines_before + np.arange(len(lists))
        names = [(feature.name, feature.size) for feature in lists.layout]
        return format_nbest(ids, lists.sizes, lists.block, names, lists.features, lists.scores)

    def _encode(self, batch: Batch, n: int) -> Encoded:
        text = self.restore_before.best(batch) if self.restore_before else batch.block
        tokens = self.pipeline.preprocess(text) if self.pipeline else text
        source = encode(self.decoder.model.vocabulary, tokens)
        lengths, limit = source.sentences.lengths, self.decoder.longest(n)
        for line in np.flatnonzero(lengths > limit)[:1].tolist():
            message = f"it has {lengths[line]:,} words, and the limit is {limit:,} at this beam and list size"
            raise InputError(f"{message}; put one sentence on each line", line=batch.lines_before + line + 1)
        return source

    def _finish(self, tokens: bytes) -> bytes:
        text = self.pipeline.postprocess(tokens) if self.pipeline else tokens
        return self.restore_after.best(Batch(text, 0)) if self.restore_after else text

    def _lists(self, source: Encoded, n: int, asked: int) -> NBest:
        finished = self._candidates(source, asked).top(asked)
        lists = finished.best(n)
        short = np.flatnonzero((lists.sizes < n) & (finished.sizes == asked))
        if not len(short) or asked >= 16 * n:
            return lists
        longer = self._lists(replace(source, sentences=source.sentences.take(short)), n, 2 * asked)
        order = np.arange(len(lists))
        order[short] = len(lists) + np.arange(len(short))
        return NBest.concatenate([lists, longer]).take(order)

    def _candidates(self, source: Encoded, at_least: int) -> Candidates:
        if not self.rescorer or not source.sentences.rows:
            lists = self._search(source, at_least)
        else:
            # Very long lines get shorter lists, by their own length and not by their neighbours'.
            affordable = MAX_RESCORED_WORDS // np.maximum(source.sentences.lengths, 1)
            sizes = np.maximum(np.minimum(affordable, self.rescorer.nbest), at_least)
            runs = pairwise([*np.flatnonzero(np.diff(sizes, prepend=0)), len(sizes)])
            parts = ((source.sentences.slice(start, end), int(sizes[start])) for start, end in runs)
            lists = Candidates.concatenate(
                [self._search(replace(source, sentences=run), n) for run, n in parts]
            )
        return self.rescorer(lists) if self.rescorer else lists

    def _search(self, source: Encoded, n: int) -> Candidates:
        words, features, fixed, offsets = self.decoder.nbest(source.sentences, n)
        model, entries = self.decoder.model, replace(source, sentences=words)
        return Candidates(entries, features, fixed, offsets, model.features, model.weights, self._finish)
