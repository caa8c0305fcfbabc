"""The stretches of input that the phrase table can translate."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from .constants import NONE
from .selection import any_lane, position_of
from .tensors import Spans, Table

LANES = 128


def match(table: Table, longest: int, words: Tensor, positions: Tensor, remaining: Tensor) -> Spans:
    """Each word comes with its position in its sentence, and the number of words from it to the end."""
    nodes = torch.full((len(words), longest), NONE.value, dtype=torch.int32, device=words.device)
    _walk_trie[(triton.cdiv(len(words), LANES),)](table, words, remaining, nodes, len(words), longest, LANES)
    totals = torch.cumsum((nodes >= 0).view(-1), 0, dtype=torch.int32)
    by_end = torch.cat([totals.new_zeros(1), totals[longest - 1 :: longest]])
    spans = Spans(*(torch.zeros_like(totals) for _ in range(4)), by_end=by_end)  # type: ignore[misc]
    _pack[(triton.cdiv(len(totals), LANES),)](nodes, totals, positions, spans, len(totals), longest, LANES)
    return spans


@triton.jit(do_not_specialize=["size"])
def _walk_trie(
    table: Table,
    words: tl.tensor,
    remaining: tl.tensor,
    nodes: tl.tensor,
    size: int,
    LONGEST: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """One lane follows the phrases from one word, and notes them in `nodes[last word, length - 1]`."""
    start = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    room = tl.minimum(tl.load(remaining + start, mask=start < size, other=0), LONGEST)
    node = tl.load(words + start, mask=start < size, other=0)
    tl.store(nodes + start * LONGEST, node, mask=start < size)
    length, active = 1, room > 1
    busy = any_lane(active)
    while busy:
        first = tl.load(table.children + node, mask=active, other=0)
        children = tl.load(table.children + node + 1, mask=active, other=0) - first
        node = position_of(
            table.words, first, children, tl.load(words + start + length, mask=active, other=0)
        )
        active &= node != NONE
        first = tl.load(table.options + node, mask=active, other=0)
        has_options = first < tl.load(table.options + node + 1, mask=active, other=0)
        tl.store(nodes + (start + length) * LONGEST + length, node, mask=has_options)
        length += 1
        active &= length < room
        busy = any_lane(active)


@triton.jit(do_not_specialize=["size"])
def _pack(
    nodes: tl.tensor,
    totals: tl.tensor,
    positions: tl.tensor,
    spans: Spans,
    size: int,
    LONGEST: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """One lane moves one cell of `nodes` to its place among the spans."""
    cell = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    node = tl.load(nodes + cell, mask=cell < size, other=NONE)
    present = node != NONE
    span = tl.load(totals + cell, mask=present, other=0) - 1
    end = tl.load(positions + cell // LONGEST, mask=present, other=0) + 1
    tl.store(spans.starts + span, end - 1 - (cell % LONGEST).to(tl.int32), mask=present)
    tl.store(spans.ends + span, end, mask=present)
    tl.store(spans.phrases + span, node, mask=present)
