"""Weighting the options of the phrases that match for the first time, and cutting them to the table limit."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from ..scoring import LIMIT, Scoring
from .constants import ABSENT, COPY, NONE, ORIENTATIONS, ROOT
from .lm import lm_step, weigh
from .pool import Extent, Pool, spare_part
from .selection import admit, clamp, cutoff
from .tensors import LM, Spans, Table

LANES = 32
PROGRAMS = 8192


def prepare(table: Table, lms: tuple[LM, ...], scoring: Scoring, spans: Spans, pool: Pool) -> None:
    """Those of the spans' phrases that are the model's own."""
    fresh, count = torch.empty_like(spans.phrases), spans.phrases.new_zeros(1)
    size, nodes = spans.by_end[-1:].clone(), len(pool.claimed)
    _claim[(triton.cdiv(len(fresh), 128),)](spans.phrases, size, pool.claimed, nodes, fresh, count, 128)
    _prepare(table, lms, scoring, pool, fresh, count)


def prepare_supplied(
    supplied: Table, lms: tuple[LM, ...], scoring: Scoring, pool: Pool, own: Extent, rows: int
) -> None:
    """All of them, after the model's `own` room in the pool. Their options get numbers after its `rows`."""
    part, phrases, options = spare_part(pool, own), len(supplied.options) - 1, len(supplied.scores)
    fresh = torch.arange(phrases, dtype=torch.int32, device=pool.firsts.device)
    unlimited = scoring._replace(table_limit=fresh.new_full((1,), LIMIT, dtype=torch.int64))  # type: ignore[arg-type]
    _prepare(supplied, lms, unlimited, part, fresh, fresh.new_full((1,), phrases))
    part.firsts[:phrases] += own.slots
    part.first_steps[:options] += own.steps
    part.rows[:options] += rows


def _prepare(
    table: Table, lms: tuple[LM, ...], scoring: Scoring, pool: Pool, fresh: Tensor, count: Tensor
) -> None:
    """Only the device knows how many phrases are fresh, so a fixed number of programs share them out."""
    grid = (min(len(fresh), PROGRAMS),)
    _draft[grid](table, lms, scoring, pool, fresh, count, len(scoring.table), LANES, num_warps=1)
    reorders = len(scoring.reordering) > 0
    # Left to choose its own limit, the assembler spills.
    _keep[grid](table, scoring, pool, fresh, count, reorders, LANES, num_warps=1, maxnreg=128)


@triton.jit(do_not_specialize=["nodes"])
def _claim(
    phrases: tl.tensor,
    size: tl.tensor,
    claimed: tl.tensor,
    nodes: int,
    fresh: tl.tensor,
    count: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    """List each unprepared phrase once. Their order varies from run to run, but nothing depends on it."""
    span = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    node = tl.load(phrases + span, mask=span < tl.load(size), other=nodes)
    new = (node < nodes) & (tl.atomic_xchg(claimed + node, 1, mask=node < nodes, sem="relaxed") == 0)
    place = tl.atomic_add(count + tl.zeros_like(span), 1, mask=new, sem="relaxed")
    tl.store(fresh + place, node, mask=new)


@triton.jit
def _range_of(table: Table, pool: Pool, node: tl.tensor) -> tl.tuple:
    """The node's first row, its first slot and its number of options. Each word has a spare slot for COPY."""
    row = tl.load(table.options + node).to(tl.int64)
    size = tl.load(table.options + node + 1) - row
    return tl.where(size > 0, row, COPY), row + tl.minimum(node, pool.words), tl.maximum(size, 1).to(tl.int32)


@triton.jit
def _extent(table: Table, pool: Pool, node: tl.tensor, row: tl.tensor, present: tl.tensor) -> tl.tuple:
    """Of each option: its first word in the table, its first step, and its length."""
    listed = present & (row != COPY)
    first_word = tl.load(table.target_offsets + row, mask=listed, other=0)
    length = tl.load(table.target_offsets + row + 1, mask=listed, other=1) - first_word
    return first_word, tl.where(listed, first_word + row, pool.copy_steps + 2 * node), length


@triton.jit
def _score_alone(
    table: Table,
    lms: tl.tuple,
    number: tl.constexpr,
    weight: tl.tensor,
    pool: Pool,
    node: tl.tensor,
    row: tl.tensor,
    present: tl.tensor,
) -> tl.tensor:
    """Write each option's steps for LM `number`, and return the sum of their scores."""
    first_word, first_step, length = _extent(table, pool, node, row, present)
    state = tl.zeros_like(row) + ROOT
    total = tl.zeros_like(row)
    index, longest = 0, tl.max(tl.where(present, length, 0))
    while index <= longest:
        active = present & (index < length)
        word = tl.load(table.target_words + first_word + index, mask=active & (row != COPY), other=0)
        word = tl.load(lms[number].numbers + tl.where(row == COPY, node, word), mask=active, other=NONE)
        score, following = lm_step(lms[number], state, word.to(tl.int64), active)
        weighted = clamp(weigh(weight, score))
        step, written = (
            pool.steps + ((first_step + index) * len(lms) + number) * 3,
            present & (index <= length),
        )
        tl.store(step, word, mask=written)
        tl.store(step + 1, state.to(tl.int32), mask=written)
        tl.store(step + 2, weighted, mask=written)
        total += weighted
        state = following
        index += 1
    return total


@triton.jit
def _draft(
    table: Table,
    lms: tl.tuple,
    scoring: Scoring,
    pool: Pool,
    fresh: tl.tensor,
    count: tl.tensor,
    SCORES: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """One program takes one fresh phrase at a time; one lane gives one option its steps and estimate."""
    turn = tl.program_id(0)
    while turn < tl.load(count):
        node = tl.load(fresh + turn).to(tl.int64)
        first_row, first_slot, size = _range_of(table, pool, node)
        start = 0
        while start < size:
            lanes = start + tl.arange(0, BLOCK)
            row, present = first_row + lanes, lanes < size
            total = (
                tl.load(scoring.phrase) + tl.load(scoring.word) * _extent(table, pool, node, row, present)[2]
            )
            total += tl.where(row == COPY, tl.load(scoring.copy), 0)
            for number in tl.static_range(len(lms)):
                total += _score_alone(
                    table, lms, number, tl.load(scoring.lms + number), pool, node, row, present
                )
            for column in range(SCORES):
                value = tl.load(table.scores + row * SCORES + column, mask=present & (row != COPY), other=0.0)
                total += weigh(tl.load(scoring.table + column), value)
            tl.store(pool.drafts + first_slot + lanes, clamp(total), mask=present)
            start += BLOCK
        turn += tl.num_programs(0)


@triton.jit
def _reordering(
    table: Table,
    scoring: Scoring,
    row: tl.tensor,
    kept: tl.tensor,
    first: tl.constexpr,
    REORDERS: tl.constexpr,
) -> tl.tensor:
    """int32 [options, 4]: the three weighted scores from column `first` on, and one of padding."""
    orientation = tl.arange(0, 4)[None, :]
    scores = tl.zeros([row.shape[0], 4], tl.int32)
    if REORDERS:
        listed = (kept & (row != COPY))[:, None] & (orientation < ORIENTATIONS)
        cells = table.reordering + row[:, None] * (2 * ORIENTATIONS) + first + orientation
        weights = tl.load(
            scoring.reordering + first + orientation, mask=orientation < ORIENTATIONS, other=0.0
        )
        scores = weigh(weights, tl.load(cells, mask=listed, other=0.0)).to(tl.int32)
    return scores


@triton.jit
def _run_of(
    table: Table,
    scoring: Scoring,
    first_row: tl.tensor,
    start: tl.tensor,
    size: tl.tensor,
    BLOCK: tl.constexpr,
) -> tl.tuple:
    """Where the options of the table that has the one at `start` end, and that table's limit."""
    end, limit = size, tl.load(scoring.table_limit).to(tl.int32)
    if table.origins is not None:  # noqa: SIM102 (the compiler settles this one)
        if first_row != COPY:
            origin = tl.load(table.origins + first_row + start)
            limit = tl.load(scoring.table_limits + origin.to(tl.int32))
            first, end = start, start
            while first < size:
                lanes = first + tl.arange(0, BLOCK)
                origins = tl.load(table.origins + first_row + lanes, mask=lanes < size, other=0)
                end += tl.sum(((lanes < size) & (origins == origin)).to(tl.int32))
                first += BLOCK
    return end, limit


@triton.jit
def _place(
    table: Table,
    scoring: Scoring,
    pool: Pool,
    node: tl.tensor,
    row: tl.tensor,
    slot: tl.tensor,
    estimate: tl.tensor,
    kept: tl.tensor,
    REORDERS: tl.constexpr,
) -> tl.tensor:
    """One lane writes one option into its slot. Returns the best total for each orientation."""
    orientation = tl.arange(0, 4)[None, :]
    first_step, length = _extent(table, pool, node, row, kept)[1:]
    tl.store(pool.rows + slot, row.to(tl.int32), mask=kept)
    tl.store(pool.first_steps + slot, first_step, mask=kept)
    tl.store(pool.lengths + slot, length.to(tl.int32), mask=kept)
    cells, written = slot[:, None] * ORIENTATIONS + orientation, kept[:, None] & (orientation < ORIENTATIONS)
    totals = estimate[:, None] + _reordering(table, scoring, row, kept, 0, REORDERS)
    tl.store(pool.totals + cells, totals, mask=written)
    tl.store(
        pool.forward + cells, _reordering(table, scoring, row, kept, ORIENTATIONS, REORDERS), mask=written
    )
    return tl.max(tl.where(written, totals, ABSENT), 0)


@triton.jit
def _keep(
    table: Table,
    scoring: Scoring,
    pool: Pool,
    fresh: tl.tensor,
    count: tl.tensor,
    REORDERS: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """One program takes one fresh phrase at a time, and moves its best options to the front of its slots."""
    orientation = tl.arange(0, 4)
    turn = tl.program_id(0)
    while turn < tl.load(count):
        node = tl.load(fresh + turn).to(tl.int64)
        first_row, first_slot, size = _range_of(table, pool, node)
        bounds, best = tl.full([4], ABSENT, tl.int32), tl.full([], ABSENT, tl.int32)
        start, total = tl.zeros_like(size), 0
        while start < size:
            end, limit = _run_of(table, scoring, first_row, start, size, BLOCK)
            threshold, ties, _, most = cutoff(pool.drafts + first_slot + start, end - start, limit, BLOCK)
            best = tl.maximum(best, most)
            while start < end:
                lanes = start + tl.arange(0, BLOCK)
                estimate = tl.load(pool.drafts + first_slot + lanes, mask=lanes < end, other=ABSENT)
                kept, rank, ties, total = admit(estimate, threshold, ties, total)
                row, slot = first_row + lanes, first_slot + rank
                bounds = tl.maximum(
                    bounds, _place(table, scoring, pool, node, row, slot, estimate, kept, REORDERS)
                )
                start += BLOCK
            start = end
        tl.store(pool.firsts + node, first_slot.to(tl.int32))
        tl.store(pool.counts + node, total)
        tl.store(pool.estimates + node, best)
        tl.store(pool.bounds + node * ORIENTATIONS + orientation, bounds, mask=orientation < ORIENTATIONS)
        turn += tl.num_programs(0)
