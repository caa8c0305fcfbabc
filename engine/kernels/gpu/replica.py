"""A model on one GPU, and the launches that search a batch with it."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np
import torch

from ...model.model import Model
from ...ragged import Ragged, offsets_of
from ..interface import Beam, Graphs, Matches
from ..scoring import Scoring
from . import search
from .future import chart_of
from .options import prepare, prepare_supplied
from .pool import Extent, Pool, allocate_pool, extent_of
from .spans import match
from .tensors import upload, upload_lms, upload_spans, upload_table
from .turns import LAUNCHING
from .workspace import Shape, allocate, allocate_trail

SPARE = Extent(1 << 18, 1 << 18, 1 << 20)
"""The pool grows if a batch supplies more."""


class Replica:
    """Threads may share it, each on a stream of its own. LAUNCHING guards the pool too."""

    def __init__(self, model: Model, device: str):
        self.device, self._model, self._spare = device, model, SPARE
        self._table, self._lms = upload_table(model.table, device), upload_lms(model, device)
        self._pool = self._new_pool(SPARE)
        self._scoring: Scoring | None = None
        self._pool_ready = torch.cuda.Event() if device.startswith("cuda") else None
        self._processors = (
            torch.cuda.get_device_properties(device).multi_processor_count if self._pool_ready else 1
        )

    @property
    def tensors(self) -> tuple:
        return self._table, self._lms, self._pool

    def search(
        self,
        sentences: Ragged | Matches,
        shape: Shape,
        scoring: Scoring,
        beam: Beam,
        keep_losers: bool,
        rooms: int,
    ) -> Graphs:
        """No sentence is empty. At most `rooms` of them are searched at once."""
        lengths, device = sentences.lengths, self.device
        positions = (np.arange(lengths.sum()) - np.repeat(sentences.offsets[:-1], lengths)).astype(np.int32)
        words_left = np.repeat(lengths.astype(np.int32), lengths) - positions
        offsets, remaining = upload(sentences.offsets, device), upload(words_left, device)
        supplied, spare = None, Extent(0, 0, 0)
        if isinstance(sentences, Matches):
            spans = upload_spans(sentences, device)
            if sentences.supplied and len(sentences.supplied.scores):
                supplied, spare = upload_table(sentences.supplied, device), extent_of(sentences.supplied)
        else:
            words, places = upload(sentences.values, device), upload(positions, device)
            with LAUNCHING:
                spans = match(self._table, self._model.table.longest, words, places, remaining)
        rooms = min(rooms, len(lengths), self._processors * search.TILING.programs_per_processor)
        work = allocate(rooms, beam, shape, len(self._lms), device)
        trail = allocate_trail(len(lengths), len(positions), beam, keep_losers, device)
        with LAUNCHING:
            with self._changing_pool():
                weights = self._weights(scoring, spare)
                prepare(self._table, self._lms, weights, spans, self._pool)
                if supplied:
                    own = extent_of(self._model.table, len(self._model.vocabulary))
                    prepare_supplied(supplied, self._lms, weights, self._pool, own, len(self._table.scores))
            # The next batch may overwrite supplied phrases, so it must wait for their search too.
            with self._changing_pool() if supplied else nullcontext():
                chart = chart_of(offsets, remaining, spans, self._pool, shape.reach, shape.ring)
                search.search_chart(chart, self._pool, self._lms, weights, work, trail, keep_losers)
        arcs = trail.arcs[trail.useful].cpu().numpy()
        by_stack = offsets_of(trail.useful.sum(1, dtype=torch.int32).cpu().numpy())
        return Graphs(Ragged(arcs, by_stack[sentences.offsets]), trail.pruned.bool().cpu().numpy())

    def _new_pool(self, spare: Extent) -> Pool:
        return allocate_pool(
            self._model.table, len(self._model.vocabulary), len(self._lms), spare, self.device
        )

    @contextmanager
    def _changing_pool(self) -> Iterator[None]:
        """What is queued inside runs after what other streams have queued inside."""
        if self._pool_ready:
            self._pool_ready.wait()
        try:
            yield
        except BaseException:
            self._scoring = None  # Phrases may have been claimed and not prepared.
            raise
        if self._pool_ready:
            self._pool_ready.record()

    def _weights(self, scoring: Scoring, spare: Extent) -> Scoring:
        """Every field as a tensor, so that new weights compile nothing. They, or growth, empty the pool."""
        cramped = any(map(operator.gt, spare, self._spare))
        if self._scoring is not scoring or cramped:
            if self._pool_ready:
                torch.cuda.synchronize(self.device)  # Other streams may still read the pool.
            if cramped:
                spare = Extent._make(np.maximum(2 * np.array(spare), self._spare).tolist())
                self._pool, self._spare = self._new_pool(spare), spare
            fields = (np.int64(field) if isinstance(field, int) else field for field in scoring)
            tensors = Scoring._make(upload(np.asarray(field), self.device) for field in fields)
            self._pool.claimed.zero_()
            self._scoring, self._weighted = scoring, tensors
        return self._weighted
