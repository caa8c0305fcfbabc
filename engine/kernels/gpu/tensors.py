"""A model and a batch on the device. Kernels see each tensor as a pointer to its first element."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...model.model import Model
from ...model.phrases import ORIENTATIONS
from ..interface import Matches
from ..scoring import searched_lms


class Table(NamedTuple):
    """See `PhraseTable`."""

    words: Tensor
    children: Tensor
    options: Tensor
    target_words: Tensor
    target_offsets: Tensor
    scores: Tensor
    reordering: Tensor


class LM(NamedTuple):
    """See `Automaton`. `numbers` has the LM's number for each word of the model."""

    buckets: Tensor
    unigrams: Tensor
    backoffs: Tensor
    numbers: Tensor
    bucket_count: int


class Pool(NamedTuple):
    """The weighted options of the phrases that have matched. All have a fixed place, so none is allocated.

    For each trie node: whether it is `claimed` for preparing; its first slot, in `firsts`; the `counts` of
        options within the table limit; the best of their `estimates`; and `bounds`, the best `totals`.
    For each slot: before the table limit, the estimate in `drafts`. After it: the table's `rows`,
        `first_steps` and `lengths`; and by orientation, `totals` (estimate plus backward reordering score)
        and `forward` scores.
    steps: int32 [steps, LMs, 3]: a word, the state before it and its score, all without context. After each
        option's words comes NONE with the final state. Those of copies start at `copy_steps`.
    """

    claimed: Tensor
    firsts: Tensor
    counts: Tensor
    estimates: Tensor
    bounds: Tensor
    drafts: Tensor
    rows: Tensor
    first_steps: Tensor
    lengths: Tensor
    totals: Tensor
    forward: Tensor
    steps: Tensor
    words: int
    copy_steps: int


class Spans(NamedTuple):
    """Those that end after word `i` of the batch run from `by_end[i]` to `by_end[i + 1]`.

    For `biases`, the weighted input scores, and `distances`, see `Matches`. Sentences have no distances.
    """

    starts: Tensor
    ends: Tensor
    phrases: Tensor
    biases: Tensor
    by_end: Tensor
    distances: Tensor | None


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


def upload_table(model: Model, device: str) -> Table:
    table = model.table
    arrays = (table.words, table.children, table.options, *table.targets, table.scores, table.reordering)
    return Table(*(upload(array, device) for array in arrays))


def upload_lms(model: Model, device: str) -> tuple[LM, ...]:
    return tuple(
        LM._make((*(upload(array, device) for array in (*automaton, numbers)), len(automaton.buckets)))
        for automaton, numbers in zip(*searched_lms(model), strict=True)
    )


def upload_spans(matches: Matches, device: str) -> Spans:
    arrays = *matches.spans.values.T, matches.by_end.astype(np.int32), matches.distances.values
    return Spans._make(upload(array, device) for array in arrays)


def allocate_pool(model: Model, lms: int, device: str) -> Pool:
    def empty(*shape: int, dtype: torch.dtype = torch.int32) -> Tensor:
        return torch.empty(shape, dtype=dtype, device=device)

    nodes, words, options = len(model.table.words), len(model.vocabulary), len(model.table.scores)
    slots, copy_steps = options + words, len(model.table.targets.values) + options
    return Pool(
        claimed=empty(nodes).zero_(),
        firsts=empty(nodes),
        counts=empty(nodes),
        estimates=empty(nodes),
        bounds=empty(nodes, ORIENTATIONS),
        drafts=empty(slots),
        rows=empty(slots),
        first_steps=empty(slots, dtype=torch.int64),
        lengths=empty(slots),
        totals=empty(slots, ORIENTATIONS),
        forward=empty(slots, ORIENTATIONS),
        steps=empty(copy_steps + 2 * words, lms, 3),
        words=words,
        copy_steps=copy_steps,
    )
