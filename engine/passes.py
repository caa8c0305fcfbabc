"""The work on one batch of input: tokenising, the search, rescoring and detokenising."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from .batches import Batch
from .errors import check_choice
from .formats.nbest import format_nbest
from .inputs import Input
from .model.model import Model
from .model.second_pass import check_list_size
from .model.vocabulary import Encoded, count_translations, usual_units
from .ragged import Ragged
from .search.candidates import Candidates
from .search.decoder import Decoder
from .search.derivations import Source
from .search.json_lines import json_lines
from .search.lattices import MatchedLattices
from .search.lists import NBest
from .search.rescoring import Rescorer

if TYPE_CHECKING:
    from .text.pipeline import Pipeline

MAX_RESCORED_WORDS = 1 << 20
"""A sentence's words times the entries that the second pass wants for it."""

Work = Callable[["Passes", Any], Any]
"""A method of `Passes` for one batch. It is not bound, so that it can be sent to another process."""


def pipeline_of(model: Model) -> "Pipeline | None":
    if model.text is None:
        return None
    from .text.pipeline import Pipeline  # sacremoses is slow to import

    return Pipeline(model.text, partial(count_translations, model), usual_units(model))


@dataclass(frozen=True)
class Passes:
    """Without a `rescorer` there is one pass, and without a `pipeline` text is tokens.

    `traced` lists say how each entry was made.
    """

    decoder: Decoder
    rescorer: Rescorer | None
    pipeline: "Pipeline | None"
    input: Input
    restore_before: "Passes | None" = None
    restore_after: "Passes | None" = None
    traced: bool = False

    def with_model(self, model: Model) -> "Passes":
        """For a model that differs only in its weights."""
        decoder = Decoder(model, self.decoder.backend, self.decoder.beam)
        return replace(self, decoder=decoder, rescorer=self.rescorer and replace(self.rescorer, model=model))

    def batch_bytes(self, n: int) -> int:
        """How much text to take at a time, to give `n` translations of each sentence."""
        check_list_size(n)
        return self.decoder.backend.batch_bytes(max(n, self.rescorer.nbest if self.rescorer else 1))

    @staticmethod
    def writer(format: str, n: int | None) -> Work:
        """The function from a batch to its lines of output, with lists of `n` entries if that is given."""
        check_choice("output format", format, ("text", "jsonl"))
        if format == "jsonl":
            return partial(Passes.json_lines, n=n or 1)
        return Passes.best if n is None else partial(Passes.nbest_lines, n=n)

    def best(self, batch: Any) -> bytes:
        source, words = self._read(batch, 1)
        # A lattice's path without words competes only in its list.
        if self.rescorer or isinstance(source, MatchedLattices):
            return self._candidates(source, words, 1).top(1).block
        return self._finish(words.decode(self.decoder.best(source)))

    def candidates(self, batch: Any, n: int) -> Candidates:
        return self._candidates(*self._read(batch, n), n)

    def nbest(self, batch: Any, n: int) -> NBest:
        # Distinct tokens can give equal raw text ("the" and "The" at the start), so ask for some to spare.
        return self._lists(*self._read(batch, n), n, n + n // 4 if self.pipeline else n)

    def traced_nbest(self, batch: Any, n: int) -> NBest:
        return replace(self, traced=True).nbest(batch, n)

    def nbest_lines(self, batch: Any, n: int) -> bytes:
        lists = self.nbest(batch, n)
        ids = self.input.first_number(batch) + np.arange(len(lists))
        names = [(feature.name, feature.size) for feature in lists.layout]
        return format_nbest(ids, lists.sizes, lists.block, names, lists.features, lists.scores)

    def json_lines(self, batch: Any, n: int) -> bytes:
        lists = self.traced_nbest(batch, n)
        ids = self.input.first_number(batch) + np.repeat(np.arange(len(lists)), lists.sizes)
        return json_lines(ids, lists)

    def _read(self, batch: Any, n: int) -> tuple[Source, Encoded]:
        if self.restore_before:
            batch = batch._replace(block=self.restore_before.best(batch))
        preprocess = self.pipeline.preprocess if self.pipeline else None
        return self.input.read(batch, self.decoder, preprocess, self.decoder.longest(n))

    def _finish(self, tokens: bytes) -> bytes:
        text = self.input.finish(self.pipeline.postprocess(tokens)) if self.pipeline else tokens
        return self.restore_after.best(Batch(text, 0)) if self.restore_after else text

    def _lists(self, source: Source, words: Encoded, n: int, asked: int) -> NBest:
        found = self._candidates(source, words, asked)
        if not (self.pipeline or isinstance(source, MatchedLattices)):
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
        found = self.decoder.nbest(source, n, partial(self._tokens, words) if self.traced else None)
        return Candidates(
            replace(words, sentences=found.words),
            found.features,
            found.fixed,
            found.offsets,
            *self.decoder.model.weighted,
            finish=self._finish,
            shown=found.shown and replace(words, sentences=found.shown),
            traces=found.traces,
        )

    def _tokens(self, words: Encoded, sentences: Ragged) -> bytes:
        """Those of raw text are given without the model's escapes."""
        if not self.pipeline:
            return words.decode(sentences)
        from .text.rules import unescape

        return unescape(words.decode(sentences))
