"""The search on an NVIDIA GPU, for thousands of sentences at once."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

import numpy as np
import torch
from triton import knobs, next_power_of_2

from ...jit import announce_compiling
from ...model.model import Model
from ...ragged import Ragged
from ..interface import ARC_FIELDS, Beam, Graphs, Matches, most_spans
from ..scoring import Scoring
from .future import chart_of
from .options import prepare
from .search import search_chart
from .spans import match
from .tensors import allocate_pool, upload, upload_lms, upload_spans, upload_table
from .workspace import Shape, allocate

MAX_SENTENCES = 65535
"""The most that a grid's second axis takes."""
MAX_WORKSPACE_BYTES = 8 << 30


def _note_compilation(*, cache_hit: bool, **details: object) -> None:
    if not cache_hit:
        announce_compiling()


class GpuBackend:
    """Threads take turns at the device; each prepares its input and reads its graphs while others search.

    In Triton's interpreter, the device is "cpu".
    """

    def __init__(self, model: Model, device: str):
        knobs.compilation.listener = knobs.compilation.listener or _note_compilation
        self._device = device
        self._table, self._lms = upload_table(model, device), upload_lms(model, device)
        self._pool = allocate_pool(model, len(self._lms), device)
        self._longest = model.table.longest
        self._most_options = max(int(np.diff(model.table.options).max()), 1)
        self._lock = threading.Lock()
        self._weighted: tuple[Scoring, Scoring] | None = None
        self.workspace_bytes = MAX_WORKSPACE_BYTES
        if device != "cpu":
            self.workspace_bytes = min(torch.cuda.mem_get_info(device)[0] // 3, MAX_WORKSPACE_BYTES)

    def batch_bytes(self, n: int) -> int:
        return min(1 << 21, (1 << 25) // n)

    def search(self, sentences: Ragged | Matches, scoring: Scoring, beam: Beam, keep_losers: bool) -> Graphs:
        # The rest have no words to cover.
        lengths = sentences.lengths * (sentences.complete if isinstance(sentences, Matches) else 1)
        order, empty = np.argsort(-lengths, kind="stable"), np.count_nonzero(lengths == 0)
        shape = self._shape(sentences, scoring)
        parts = [
            self._search(sentences.take(group), shape, scoring, beam, keep_losers)
            for group in self._groups(order[: len(order) - empty], lengths, shape, beam)
        ]
        no_arcs = Ragged.from_lengths(np.zeros((0, ARC_FIELDS), np.int32), np.zeros(empty, np.int64))
        arcs, pruned = zip(*parts, Graphs(no_arcs, np.zeros(empty, np.bool_)), strict=True)
        places = np.argsort(order)
        return Graphs(Ragged.concatenate(arcs).take(places), np.concatenate(pruned)[places])

    def _shape(self, sentences: Ragged | Matches, scoring: Scoring) -> Shape:
        if isinstance(sentences, Matches):
            reach, (starts, ends) = sentences.reach, sentences.spans.values.T[:2]
            longest, spans = int((ends - starts).max(initial=0)), most_spans(sentences.by_end, reach)
        else:
            reach, longest = max(scoring.distortion_limit, 1), self._longest
            spans = min(2 * reach - 1, int(sentences.lengths.max(initial=0))) * longest
        return Shape(reach, next_power_of_2(longest + 1), spans, min(scoring.table_limit, self._most_options))

    def _groups(
        self, order: np.ndarray, lengths: np.ndarray, shape: Shape, beam: Beam
    ) -> Iterator[np.ndarray]:
        """Cut the ordered sentences into runs whose buffers fit the workspace."""
        one = allocate(1, beam, shape, self._lms, "meta")
        sentence_bytes = sum(item.nbytes for part in one[:-1] for item in part if torch.is_tensor(item))
        word_bytes = 32 * (beam.candidates + self._longest) + 10 * shape.reach
        while len(order):
            needed = np.cumsum(sentence_bytes + word_bytes * lengths[order[:MAX_SENTENCES]])
            count = max(int(np.searchsorted(needed, self.workspace_bytes)), 1)
            yield order[:count]
            order = order[count:]

    def _search(
        self, sentences: Ragged | Matches, shape: Shape, scoring: Scoring, beam: Beam, keep_losers: bool
    ) -> Graphs:
        lengths, device = sentences.lengths, self._device
        positions = (np.arange(lengths.sum()) - np.repeat(sentences.offsets[:-1], lengths)).astype(np.int32)
        words_left = np.repeat(lengths.astype(np.int32), lengths) - positions
        with self._lock, self._on_device():
            weights = self._weights(scoring)
            offsets, remaining = upload(sentences.offsets, device), upload(words_left, device)
            if isinstance(sentences, Matches):
                spans = upload_spans(sentences, device)
            else:
                words = upload(sentences.values, device)
                spans = match(self._table, self._longest, words, upload(positions, device), remaining)
            try:
                prepare(self._table, self._lms, weights, spans, self._pool)
            except BaseException:
                self._weighted = None  # Phrases may have been claimed and not prepared.
                raise
            chart = chart_of(offsets, remaining, spans, self._pool, shape.reach, shape.ring)
            work = allocate(len(lengths), beam, shape, self._lms, device)
            return search_chart(chart, lengths, self._pool, self._lms, weights, work, keep_losers)

    def _on_device(self) -> AbstractContextManager:
        return nullcontext() if self._device == "cpu" else torch.cuda.device(self._device)

    def _weights(self, scoring: Scoring) -> Scoring:
        """Every field as a tensor, so that new weights compile nothing. They make all options stale."""
        if self._weighted is None or self._weighted[0] is not scoring:
            fields = (np.int64(field) if isinstance(field, int) else field for field in scoring)
            tensors = Scoring._make(upload(np.asarray(field), self._device) for field in fields)
            self._weighted = scoring, tensors
            self._pool.claimed.zero_()
        return self._weighted[1]
