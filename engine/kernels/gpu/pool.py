"""Where the weighted options lie on the device."""

from typing import NamedTuple

import torch
from torch import Tensor

from ...model.phrases import ORIENTATIONS, PhraseTable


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


class Extent(NamedTuple):
    """The room that a table takes in a pool."""

    phrases: int
    slots: int
    steps: int


def extent_of(table: PhraseTable, words: int = 0) -> Extent:
    """With room to copy so many `words`."""
    options = len(table.scores)
    return Extent(len(table.options) - 1, options + words, len(table.targets.values) + options + 2 * words)


def allocate_pool(table: PhraseTable, words: int, lms: int, spare: Extent, device: str) -> Pool:
    """The `spare` room at its end is for the phrases that a batch supplies."""

    def empty(*shape: int, dtype: torch.dtype = torch.int32) -> Tensor:
        return torch.empty(shape, dtype=dtype, device=device)

    own = extent_of(table, words)
    nodes, slots, steps = map(sum, zip(own, spare, strict=True))
    return Pool(
        claimed=empty(own.phrases).zero_(),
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
        steps=empty(steps, lms, 3),
        words=words,
        copy_steps=own.steps - 2 * words,
    )


def spare_part(pool: Pool, own: Extent) -> Pool:
    """A pool of its own, without copies, in the room after the model's options."""
    by_phrase = {
        name: getattr(pool, name)[own.phrases :] for name in ("firsts", "counts", "estimates", "bounds")
    }
    names = "drafts", "rows", "first_steps", "lengths", "totals", "forward"
    by_slot = {name: getattr(pool, name)[own.slots :] for name in names}
    return pool._replace(**by_phrase, **by_slot, steps=pool.steps[own.steps :], words=0, copy_steps=0)
