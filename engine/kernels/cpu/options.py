"""The options of the phrases that have matched: weighted, cut to the table limit, and kept for reuse."""

import threading
from typing import NamedTuple

import numpy as np
from numba import int64

from ...intrinsics import LANES, prefetch
from ...jit import inline, lean_kernel
from ...model.ngram import ROOT, Automaton, home_bucket, lm_step
from ...model.phrases import ORIENTATIONS, PhraseTable
from ..interface import COPY
from ..scoring import LIMIT, Scoring
from .selection import best_of, clamp

POOL_OPTIONS = 1 << 21
INDEX_SIZE = 1 << 20
GROUP_OPTIONS = 1024
NO_WORD = -1

PHRASE = np.dtype(
    [
        ("first", "u4"),
        ("count", "u4"),
        ("estimate", "i4"),  # of the best option, LMs without context included
        ("bounds", "i4", ORIENTATIONS),  # likewise, with the backward reordering score
    ]
)
OPTION = np.dtype([("row", "i4"), ("steps", "u4"), ("length", "u4"), ("forward", "i4", ORIENTATIONS)])
STEP = np.dtype([("word", "i4"), ("state", "u4"), ("score", "i4")])
"""An LM's view of a word in a phrase without context: the state before it, and its weighted score."""


class Options(NamedTuple):
    """
    regrets: int32 [ORIENTATIONS * options], by phrase, then orientation: how far each option falls
        short of the bound.
    steps: for each option and each LM in turn, a STEP per word, then one of NO_WORD with the final state.
    """

    phrases: np.ndarray
    options: np.ndarray
    regrets: np.ndarray
    steps: np.ndarray


class Tensors(NamedTuple):
    table: PhraseTable
    lms: tuple[Automaton, ...]
    lm_words: np.ndarray


class _Drafts(NamedTuple):
    """All options of a group of phrases, before the table limit. `firsts` locates each one's steps."""

    firsts: np.ndarray
    estimates: np.ndarray
    steps: np.ndarray
    chosen: np.ndarray


class _Pool:
    """Append-only, so that threads can read it while others write further on.

    The `index` has `node << 32 | place in phrases`, at the trie node modulo its length. A node that loses
    its entry to another is prepared again. An entry for each node would take too long to clear.
    """

    def __init__(self, nodes: int, capacity: np.ndarray):
        phrases, options, steps = self.capacity = capacity
        self.used = np.array([1, 0, 0])
        self.index = np.zeros(min(nodes, INDEX_SIZE), np.int64)
        regrets = np.empty(ORIENTATIONS * options + LANES, np.int32)
        self.arrays = Options(
            np.empty(phrases, PHRASE), np.empty(options, OPTION), regrets, np.empty(steps, STEP)
        )


class OptionCache:
    """Prepares each phrase once for one set of weights. When its pool is full it starts another."""

    def __init__(self, tensors: Tensors, scoring: Scoring):
        self.scoring = scoring
        self._tensors = tensors
        self._lock = threading.Lock()
        self._pool = _Pool(len(tensors.table.words), np.zeros(3, np.int64))

    def look_up(self, phrases: np.ndarray, supplied: PhraseTable | None) -> tuple[Options, np.ndarray]:
        """The options of these trie nodes and `supplied` phrases, and their places in `Options.phrases`."""
        table = self._tensors.table
        if supplied is None:
            return self._look_up(phrases, np.zeros(3, np.int64))[:2]
        tensors, scoring = self._tensors._replace(table=supplied), self.scoring._replace(table_limit=LIMIT)
        own, numbers = phrases < len(table.words), np.arange(len(supplied.options) - 1, dtype=np.int32)
        room, drafts = _plan(tensors, scoring, numbers)
        pool, slots, start = self._look_up(phrases[own], room)
        _prepare(tensors, scoring, numbers, drafts, pool, start.copy())
        pool.options["row"][start[1] : start[1] + room[1]] += len(table.scores)
        places = phrases + np.int32(start[0] - len(table.words))
        places[own] = slots
        return pool, places

    def _look_up(self, nodes: np.ndarray, spare: np.ndarray) -> tuple[Options, np.ndarray, np.ndarray]:
        """Also sets aside room for so many `spare` phrases, options and steps, and says where it starts."""
        with self._lock:
            pool = self._pool
            entries = pool.index[nodes % len(pool.index)]
            places, missing = entries.astype(np.int32), (entries >> 32 != nodes) | (entries == 0)
            new = np.unique(nodes[missing])
            room, drafts = _plan(self._tensors, self.scoring, new)
            if (pool.used + room + spare > pool.capacity).any():
                missing[:], new = True, np.unique(nodes)
                room, drafts = _plan(self._tensors, self.scoring, new)
                usual = np.array([1, 1, 6 * len(self._tensors.lms)]) * POOL_OPTIONS
                pool = self._pool = _Pool(len(pool.index), np.maximum(usual, 2 * (room + spare)))
            start, pool.used = pool.used, pool.used + room + spare
        # Two threads may prepare the same phrase at once. They get equal results, so either may stay.
        _prepare(self._tensors, self.scoring, new, drafts, pool.arrays, start.copy())
        places[missing] = start[0] + np.searchsorted(new, nodes[missing])
        with self._lock:
            pool.index[new % len(pool.index)] = new.astype(np.int64) << 32 | start[0] + np.arange(len(new))
        return pool.arrays, places, start + room


def _plan(tensors: Tensors, scoring: Scoring, nodes: np.ndarray) -> tuple[np.ndarray, _Drafts]:
    """The phrases, options and steps that these nodes need at most; and scratch space for any group."""
    sizes = np.zeros(4, np.int64)
    _measure(tensors.table, scoring.table_limit, nodes, sizes)
    kept, kept_steps, most, longest = sizes
    lms, size = len(tensors.lms), GROUP_OPTIONS + most
    numbers = np.empty((3, size + LANES), np.int32)
    drafts = _Drafts(numbers[0], numbers[1], np.empty(size * (longest + 1) * lms, STEP), numbers[2])
    return np.array([len(nodes), kept, kept_steps * lms]), drafts


@inline
def weigh(weight: np.float32, value: float | np.float32) -> int:
    return int64(weight * np.float32(value))


@inline
def _rows(table: PhraseTable, node: int) -> range:
    """A word without options has one all the same: its COPY."""
    first, last = table.options[node], table.options[node + 1]
    return range(first, last) if first < last else range(COPY, COPY + 1)


@inline
def _length(table: PhraseTable, row: int) -> int:
    return 1 if row == COPY else table.targets.offsets[row + 1] - table.targets.offsets[row]


@inline
def _ahead(nodes: np.ndarray, index: int, turns: int) -> int:
    return nodes[min(index + turns, len(nodes) - 1)]


@inline
def _prefetch_options(table: PhraseTable, node: int) -> None:
    first, last = table.options[node], table.options[node + 1]
    for row in range(first, last, 2):
        prefetch(table.scores, row)
        prefetch(table.reordering, row)
    for word in range(table.targets.offsets[first], table.targets.offsets[last], 16):
        prefetch(table.targets.values, word)


@lean_kernel
def _measure(table: PhraseTable, limit: int, nodes: np.ndarray, sizes: np.ndarray) -> None:
    for index, node in enumerate(nodes):
        prefetch(table.options, _ahead(nodes, index, 16))
        prefetch(table.targets.offsets, table.options[_ahead(nodes, index, 8)])
        count, steps, longest = 0, 0, 0
        for row in _rows(table, node):
            count, steps, longest = (
                count + 1,
                steps + _length(table, row) + 1,
                max(longest, _length(table, row)),
            )
        sizes[0] += min(count, limit)
        sizes[1] += min(steps, limit * (longest + 1))
        sizes[2], sizes[3] = max(sizes[2], count), max(sizes[3], longest)


@inline
def _draft(tensors: Tensors, node: int, drafts: _Drafts, count: int) -> int:
    """Append the node's options, with the words of their steps. Returns the new count."""
    table = tensors.table
    for row in _rows(table, node):
        step, length = drafts.firsts[count], _length(table, row)
        for lm in range(len(tensors.lms)):
            drafts.steps[step]["state"] = ROOT
            for index in range(length):
                word = node if row == COPY else table.targets.values[table.targets.offsets[row] + index]
                drafts.steps[step + index]["word"] = tensors.lm_words[lm, word]
            step += length + 1
            drafts.steps[step - 1]["word"], drafts.steps[step - 1]["score"] = NO_WORD, 0
        count += 1
        drafts.firsts[count] = step
    return count


@inline
def _score_alone(
    lm: Automaton, weight: np.float32, steps: np.ndarray, active: np.ndarray, count: int
) -> None:
    """Fill in the steps from each active one on. All advance together, so that their cache misses overlap."""
    while count:
        left = 0
        for index in range(count):
            step = steps[active[index]]
            active[left] = active[index]
            left += step["word"] != NO_WORD
            prefetch(
                lm.buckets,
                home_bucket(int64(step["state"]) << 32 | step["word"], len(lm.buckets))
                * ((step["word"] != NO_WORD) & (step["state"] != ROOT)),
            )
        count = left
        for index in range(count):
            step = steps[active[index]]
            score, state = lm_step(lm, int64(step["state"]), int64(step["word"]))
            step["score"] = clamp(weigh(weight, score))
            active[index] += 1
            steps[active[index]]["state"] = state


@inline
def _estimate(table: PhraseTable, scoring: Scoring, row: int, steps: np.ndarray) -> int:
    total = scoring.phrase + scoring.word * _length(table, row)
    for index in range(len(steps)):
        total += steps[index]["score"]
    if row == COPY:
        return clamp(total + scoring.copy)
    for column in range(len(scoring.table)):
        total += weigh(scoring.table[column], table.scores[row, column])
    return clamp(total)


@inline
def _reordering(table: PhraseTable, scoring: Scoring, row: int, column: int) -> int:
    if row == COPY or not len(scoring.reordering):
        return 0
    return weigh(scoring.reordering[column], table.reordering[row, column])


@inline
def _within_limits(table: PhraseTable, scoring: Scoring, first_row: int, size: int, drafts: _Drafts) -> int:
    """List in `drafts.chosen` the best of a node's options from each table, and count them."""
    start = count = 0
    while start < size:
        end, limit = size, scoring.table_limit
        if len(table.origins) and first_row != COPY:
            origin = table.origins[first_row + start]
            limit = scoring.table_limits[origin]
            while table.origins[first_row + end - 1] != origin:
                end -= 1
        kept = best_of(drafts.estimates[start:], end - start, limit, drafts.chosen[count:])
        for rank in range(count, count + kept):
            drafts.chosen[rank] += start
        start, count = end, count + kept
    return count


@inline
def _keep(
    table: PhraseTable,
    scoring: Scoring,
    node: int,
    drafts: _Drafts,
    draft: int,
    pool: Options,
    used: np.ndarray,
) -> int:
    """Move the best of the node's drafts, from `draft` on, to the pool. Returns the draft after them."""
    rows = _rows(table, node)
    firsts = drafts.firsts[draft:]
    for index, row in enumerate(rows):
        drafts.estimates[index] = _estimate(
            table, scoring, row, drafts.steps[firsts[index] : firsts[index + 1]]
        )
    count = _within_limits(table, scoring, rows.start, len(rows), drafts)
    phrase, first, step = pool.phrases[used[0]], used[1], used[2]
    phrase["first"], phrase["count"], phrase["estimate"] = first, count, -LIMIT
    for rank in range(count):
        index, option = drafts.chosen[rank], pool.options[first + rank]
        row = rows.start + index
        option["row"], option["steps"], option["length"] = row, step, _length(table, row)
        for source in range(firsts[index], firsts[index + 1]):
            pool.steps[step] = drafts.steps[source]
            step += 1
        phrase["estimate"] = max(phrase["estimate"], drafts.estimates[index])
        for orientation in range(ORIENTATIONS):
            option["forward"][orientation] = _reordering(table, scoring, row, ORIENTATIONS + orientation)
            backward = _reordering(table, scoring, row, orientation)
            place = ORIENTATIONS * first + orientation * count + rank
            pool.regrets[place] = drafts.estimates[index] + backward
    for orientation in range(ORIENTATIONS):
        regrets = pool.regrets[ORIENTATIONS * first + orientation * count :]
        bound = regrets[0]
        for rank in range(count):
            bound = max(bound, regrets[rank])
        for rank in range(count):
            regrets[rank] = clamp(regrets[rank] - bound)
        phrase["bounds"][orientation] = bound
    used[0], used[1], used[2] = used[0] + 1, first + count, step
    return draft + len(rows)


@lean_kernel
def _prepare(
    tensors: Tensors, scoring: Scoring, nodes: np.ndarray, drafts: _Drafts, pool: Options, used: np.ndarray
) -> None:
    """Write the nodes' phrases, options and steps to the pool, from the three positions in `used` on."""
    start, count, drafts.firsts[0] = 0, 0, 0
    for end in range(1, len(nodes) + 1):
        _prefetch_options(tensors.table, _ahead(nodes, end, 3))
        count = _draft(tensors, nodes[end - 1], drafts, count)
        if count < GROUP_OPTIONS and end < len(nodes):
            continue
        for lm in range(len(tensors.lms)):
            for draft in range(count):
                first, last = drafts.firsts[draft], drafts.firsts[draft + 1]
                drafts.chosen[draft] = first + (last - first) // len(tensors.lms) * lm
            _score_alone(tensors.lms[lm], scoring.lms[lm], drafts.steps, drafts.chosen, count)
        draft = 0
        for node in nodes[start:end]:
            draft = _keep(tensors.table, scoring, node, drafts, draft, pool, used)
        start, count = end, 0
