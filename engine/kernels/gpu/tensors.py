"""A model and a batch on the device. Kernels see each tensor as a pointer to its first element."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...model.model import Model
from ...model.phrases import PhraseTable
from ..interface import Matches
from ..scoring import searched_lms


class Table(NamedTuple):
    """See `PhraseTable`. One table has no `origins`."""

    words: Tensor
    children: Tensor
    options: Tensor
    target_words: Tensor
    target_offsets: Tensor
    scores: Tensor
    reordering: Tensor
    origins: Tensor | None


class LM(NamedTuple):
    """See `Automaton`. `numbers` has the LM's number for each word of the model."""

    buckets: Tensor
    unigrams: Tensor
    backoffs: Tensor
    numbers: Tensor
    bucket_count: int


class Spans(NamedTuple):
    """Those that end after word `i` of the batch run from `by_end[i]` to `by_end[i + 1]`.

    For `biases`, the weighted input scores, and `distances`, see `Matches`; for `needs` and `zones`, `Order`.
    Only lattices have distances. `zone_columns` is that tensor's width.
    """

    starts: Tensor
    ends: Tensor
    phrases: Tensor
    biases: Tensor
    by_end: Tensor
    distances: Tensor | None = None
    needs: Tensor | None = None
    zones: Tensor | None = None
    zone_columns: Tensor | None = None


class Chart(NamedTuple):
    """All that the search knows of its input.

    offsets: where each sentence starts in the batch.
    future: int64 [words, reach + 1]: the best estimate for so many words from here; last, for the rest.
    """

    offsets: Tensor
    spans: Spans
    future: Tensor


def upload(array: np.ndarray, device: str) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(array)).to(device)


def upload_table(table: PhraseTable, device: str) -> Table:
    arrays = (table.words, table.children, table.options, *table.targets, table.scores, table.reordering)
    origins = upload(table.origins, device) if len(table.origins) else None
    return Table._make((*(upload(array, device) for array in arrays), origins))


def upload_lms(model: Model, device: str) -> tuple[LM, ...]:
    return tuple(
        LM._make((*(upload(array, device) for array in (*automaton, numbers)), len(automaton.buckets)))
        for automaton, numbers in zip(*searched_lms(model), strict=True)
    )


def upload_spans(matches: Matches, device: str) -> Spans:
    arrays: list[np.ndarray | None] = [*matches.spans.values.T, matches.by_end.astype(np.int32)]
    arrays.append(matches.distances.values if matches.reach else None)
    if order := matches.order:
        arrays += [order.needs.values, order.zones.values, np.array(order.zones.values.shape[1:], np.int32)]
    return Spans(*(None if array is None else upload(array, device) for array in arrays))  # type: ignore[arg-type]
