"""The search on NVIDIA GPUs: cutting a batch into groups of sentences that fit their memory."""

import logging
from functools import partial

import numpy as np
import torch
from triton import next_power_of_2

from ...errors import InputError
from ...model.model import Model
from ...ragged import Ragged
from ..interface import ARC_FIELDS, Beam, Graphs, Matches, most_spans
from ..scoring import Scoring
from .replica import Replica
from .turns import Turns
from .workspace import Shape, room_bytes

GROUP_BYTES = 1 << 30
MAX_ROOM_BYTES = 8 << 30
"""Kernels find their places in a room with int32 numbers."""

log = logging.getLogger(__name__)


class GpuBackend:
    """Each call goes to the GPU that is free first. `devices` is as for `Turns`.

    A group's rooms may take `group_bytes`, and so may its trail. That is halved whenever a GPU is full.
    """

    def __init__(self, model: Model, devices: str):
        self._turns = Turns(partial(Replica, model), devices, "the model")
        self._longest, self._lms = model.table.longest, max(len(model.lms), 1)
        self._most_options = max(int(np.diff(model.table.options).max()), 1)
        self.group_bytes = GROUP_BYTES

    def batch_bytes(self, n: int) -> int:
        return min(1 << 19, (1 << 23) // n)

    def search(self, sentences: Ragged | Matches, scoring: Scoring, beam: Beam, keep_losers: bool) -> Graphs:
        # The rest have no words to cover.
        lengths = sentences.lengths * (sentences.complete if isinstance(sentences, Matches) else 1)
        order, empty = np.argsort(-lengths, kind="stable"), np.count_nonzero(lengths == 0)
        shape, waiting, parts = self._shape(sentences, scoring), order[: len(order) - empty], []
        width = beam.candidates if keep_losers else beam.hypotheses
        word_bytes = 32 * (width + self._longest) + 10 * shape.reach
        while len(waiting):
            parts.append(self._search_some(sentences, waiting, word_bytes, shape, scoring, beam, keep_losers))
            waiting = waiting[len(parts[-1].pruned) :]
        no_arcs = Ragged.from_lengths(np.zeros((0, ARC_FIELDS), np.int32), np.zeros(empty, np.int64))
        arcs, pruned = zip(*parts, Graphs(no_arcs, np.zeros(empty, np.bool_)), strict=True)
        places = np.argsort(order)
        return Graphs(Ragged.concatenate(arcs).take(places), np.concatenate(pruned)[places])

    def _shape(self, sentences: Ragged | Matches, scoring: Scoring) -> Shape:
        reach, options = max(scoring.distortion_limit, 1), min(scoring.table_limit, self._most_options)
        if isinstance(sentences, Matches):
            reach, (starts, ends) = sentences.reach or reach, sentences.spans.values.T[:2]
            longest, spans = int((ends - starts).max(initial=0)), most_spans(sentences.by_end, reach)
            if sentences.supplied:
                options = int(np.diff(sentences.supplied.options).max(initial=options))
        else:
            longest = self._longest
            spans = min(2 * reach - 1, int(sentences.lengths.max(initial=0))) * longest
        ring = max(next_power_of_2(longest + 1), 16)  # `chart_of` compiles anew for each.
        return Shape(reach, ring, spans, options)

    def _search_some(
        self,
        sentences: Ragged | Matches,
        waiting: np.ndarray,
        word_bytes: int,
        shape: Shape,
        scoring: Scoring,
        beam: Beam,
        keep_losers: bool,
    ) -> Graphs:
        """Search as many of the first `waiting` sentences as fit."""
        needed, room = np.cumsum(word_bytes * sentences.lengths[waiting]), room_bytes(beam, shape, self._lms)
        while room <= MAX_ROOM_BYTES:
            allowed = self.group_bytes
            count, rooms = max(int(np.searchsorted(needed, allowed)), 1), max(allowed // room, 1)
            group = sentences.take(waiting[:count])
            try:
                with self._turns.take() as replica:
                    return replica.search(group, shape, scoring, beam, keep_losers, rooms)
            except torch.OutOfMemoryError:
                if count == 1:
                    break
                tried = max(int(needed[count - 1]), room * min(rooms, count))
                self.group_bytes = min(self.group_bytes, tried // 2)
                log.debug(f"The GPU is full, so groups now take {self.group_bytes:,} bytes.")
        raise InputError(
            f"the GPU lacks the {(needed[0] + room) / 2**20:,.0f} MiB that one sentence needs at this beam; "
            "lower the beam, or choose the device cpu"
        )
