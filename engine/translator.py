"""Text in, text out."""

import copy
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .batches import Batch, batches_of, blocks_as_they_come
from .errors import InputError
from .files import block_of, lines_of, open_output, read_blocks
from .formats.nbest import format_nbest
from .formats.sgml import format_translations, open_source
from .kernels.devices import open_backend
from .model.folder import load_model
from .model.model import Model
from .model.vocabulary import Encoded, count_translations, encode
from .search.decoder import Decoder
from .search.effort import DEFAULT_BEAM, MAX_NBEST
from .search.lists import NBest
from .threads import ordered_map, thread_count

T = TypeVar("T")


class Translator:
    """Translates with one model. It never changes, so threads may share it.

    Args:
        model: a model folder, or a model in memory.
        device: auto, cpu, cuda or cuda:N. The output is the same on all of them.
        threads: how many cores to use; all by default.
        beam: how many hypotheses each step of the search keeps.
        tokenized: take and give the model's own tokens, with no text processing on either side.
    """

    def __init__(
        self,
        model: str | Path | Model,
        *,
        device: str = "auto",
        threads: int | None = None,
        beam: int = DEFAULT_BEAM,
        tokenized: bool = False,
    ):
        model = model if isinstance(model, Model) else load_model(model)
        self.threads = thread_count(threads)
        self._decoder = Decoder(model, open_backend(model, device), beam)
        self._pipeline = None
        if model.text and not tokenized:
            from .text.pipeline import Pipeline  # sacremoses is slow to import

            self._pipeline = Pipeline(model.text, partial(count_translations, model))

    @property
    def model(self) -> Model:
        return self._decoder.model

    def with_weights(self, weights: ArrayLike) -> "Translator":
        """A translator with other weights, one for each feature column. Nothing is loaded again."""
        weights = np.array(weights, np.float64)
        if weights.shape != self.model.weights.shape or not np.isfinite(weights).all():
            raise InputError(f"the model needs {len(self.model.weights)} finite weights, not {weights}")
        other = copy.copy(self)
        other._decoder = Decoder(
            replace(self.model, weights=weights), self._decoder.backend, self._decoder.beam
        )
        return other

    def translate(self, sentences: Iterable[str]) -> list[str]:
        """One translation for each sentence."""
        return lines_of(b"".join(self._map(self._best, block_of(_lines(sentences)), 1)))

    def stream(self, sentences: Iterable[str]) -> Iterator[str]:
        """Translate in constant memory, and without waiting for more input than has come.

        Another thread reads `sentences`, some way ahead of the results.
        """
        size = self._batch_bytes(1)
        batches = batches_of(blocks_as_they_come(_lines(sentences), size), 2 * size)
        return chain.from_iterable(map(lines_of, ordered_map(self._best, batches, self.threads)))

    def nbest(self, sentences: Iterable[str], n: int = 100) -> NBest:
        """The `n` best distinct translations of each sentence, or all that the model can make."""
        return NBest.concatenate(self._map(partial(self._nbest, n=n), block_of(_lines(sentences)), n))

    def translate_file(
        self,
        source: str | Path | None = None,
        target: str | Path | None = None,
        *,
        nbest: int | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        """Stream from one file to another; None is a standard stream. A NIST source set gives a NIST set.

        With `nbest`, write lists of that size in Moses's format. `progress` gets the share that is read.
        """
        size = self._batch_bytes(1 if nbest is None else nbest)
        work = self._best if nbest is None else partial(self._nbest_lines, n=nbest)
        with open_output(target) as output:
            test_set, blocks = open_source(read_blocks(source, size, progress), source)
            results = ordered_map(partial(_in_file, source, work), batches_of(blocks, 2 * size), self.threads)
            if test_set and nbest is None:
                language = self.model.text.target_lang if self.model.text else "any"
                results = iter([format_translations(test_set, b"".join(results), language)])
            for block in results:
                output.write(block)
                output.flush()

    def _batch_bytes(self, n: int) -> int:
        if not 1 <= n <= MAX_NBEST:
            raise InputError(f"an n-best list must have from 1 to {MAX_NBEST:,} entries, not {n}")
        return self._decoder.backend.batch_bytes(n)

    def _map(self, work: Callable[[Batch], T], block: bytes, n: int) -> list[T]:
        first, *others = list(batches_of([block], self._batch_bytes(n))) or [Batch(b"", 0)]
        return list(ordered_map(work, [first, *others], self.threads)) if others else [work(first)]

    def _encode(self, batch: Batch, n: int) -> Encoded:
        tokens = self._pipeline.preprocess(batch.block) if self._pipeline else batch.block
        source = encode(self.model.vocabulary, tokens)
        lengths, limit = source.sentences.lengths, self._decoder.longest(n)
        for line in np.flatnonzero(lengths > limit)[:1].tolist():
            message = f"it has {lengths[line]:,} words, and the limit is {limit:,} at this beam and list size"
            raise InputError(f"{message}; put one sentence on each line", line=batch.lines_before + line + 1)
        return source

    def _finish(self, tokens: bytes) -> bytes:
        return self._pipeline.postprocess(tokens) if self._pipeline else tokens

    def _best(self, batch: Batch) -> bytes:
        source = self._encode(batch, 1)
        return self._finish(source.decode(self._decoder.best(source.sentences)))

    def _nbest(self, batch: Batch, n: int) -> NBest:
        # Distinct tokens can give equal raw text ("the" and "The" at the start), so ask for some to spare.
        return self._lists(self._encode(batch, n), n, n + n // 4 if self._pipeline else n)

    def _lists(self, source: Encoded, n: int, asked: int) -> NBest:
        words, features, fixed, offsets = self._decoder.nbest(source.sentences, asked)
        scores = (features * self.model.weights).sum(axis=1) + fixed
        numbers = features.astype(np.float32), fixed.astype(np.float32), scores
        lists = NBest(self._finish(source.decode(words)), *numbers, offsets, self.model.features).best(n)
        short = np.flatnonzero((lists.sizes < n) & (np.diff(offsets) == asked))
        if not len(short) or asked >= 16 * n:
            return lists
        longer = self._lists(replace(source, sentences=source.sentences.take(short)), n, 2 * asked)
        order = np.arange(len(lists))
        order[short] = len(lists) + np.arange(len(short))
        return NBest.concatenate([lists, longer]).take(order)

    def _nbest_lines(self, batch: Batch, n: int) -> bytes:
        lists = self._nbest(batch, n)
        names = [(feature.name, feature.size) for feature in lists.layout]
        return format_nbest(batch.lines_before, lists.sizes, lists.block, names, lists.features, lists.scores)


def _lines(sentences: Iterable[str]) -> Iterable[str]:
    if isinstance(sentences, str):
        raise TypeError("expected a list of sentences, not one string; put it in a list")
    return sentences


def _in_file(path: str | Path | None, work: Callable[[Batch], bytes], batch: Batch) -> bytes:
    """Do the work, and add the file's name to what is said about one of its lines."""
    try:
        return work(batch)
    except InputError as error:
        raise InputError(error.message, path or "standard input", error.line) from None
