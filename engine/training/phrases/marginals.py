"""The first pass: the counts that no shard of source phrases can know by itself."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...formats.growing import GrowingArray
from ...jit import kernel
from ...threads import ordered_map
from .instances import Instances, find_instances
from .orientation import COLUMNS, count_orientations
from .pairs import Groups, group_pairs
from .sides import Side
from .smoothing import TALLIED, TOTAL, Totals
from .suffixes import Shard, Suffixes, shards_of, share_done

_SEEN_ONCE = np.array([[1, 1, 0, 0]], np.int32)


class TargetMarginals(NamedTuple):
    """The counts of the target phrases.

    rows: int32 [positions, longest], the row of `counts` for the phrase of each length that starts there.
    counts: as from `count_phrases`. All phrases that were extracted once, the great majority, share row 0.
    """

    rows: np.ndarray
    counts: np.ndarray


class _Repeated(NamedTuple):
    """A shard's phrases that were extracted more than once: their counts, and which is at each start."""

    counts: np.ndarray
    starts: np.ndarray
    numbers: np.ndarray


def count_targets(
    source: Side, target: Side, suffixes: Suffixes, threads: int, progress: Callable[[float], None]
) -> tuple[TargetMarginals, Totals]:
    rows = np.zeros((len(target.tokens), suffixes.longest), np.int32)
    counts = GrowingArray(np.int32, _SEEN_ONCE.size)
    counts.extend(_SEEN_ONCE)
    totals = Totals(np.zeros(TALLIED + 1, np.int64), np.zeros(COLUMNS, np.int64))
    work = partial(_count_shard, source, target, suffixes)
    for shard, repeated, part in ordered_map(work, shards_of(suffixes), threads):
        rows[repeated.starts, shard.length - 1] = counts.rows + repeated.numbers
        counts.extend(repeated.counts)
        totals = Totals(*map(np.add, totals, part))
        progress(share_done(suffixes, shard))
    return TargetMarginals(rows, counts.finish()), totals


def _count_shard(
    source: Side, target: Side, suffixes: Suffixes, shard: Shard
) -> tuple[Shard, _Repeated, Totals]:
    instances = find_instances(target, source, suffixes, shard)
    pairs = group_pairs(target, source, instances)
    totals = _totals(pairs, count_orientations(target, instances, pairs, False))
    return shard, _repeated(instances, count_phrases(instances, pairs)), totals


@kernel
def count_phrases(instances: Instances, pairs: Groups) -> np.ndarray:
    """int32 [phrases, 4]: the total count, then how many partners were seen once, twice, and more often."""
    counts = np.zeros((len(instances.ranks), 4), np.int32)
    for pair in range(len(pairs.counts)):
        phrase = instances.spans[pairs.firsts[pair]].phrase
        counts[phrase, TOTAL] += pairs.counts[pair]
        counts[phrase, min(pairs.counts[pair], 3)] += 1
    return counts


@kernel
def _repeated(instances: Instances, counts: np.ndarray) -> _Repeated:
    """This moves the repeated phrases to the front of `counts`."""
    starts, numbers = np.empty(len(instances.spans), np.int32), np.empty(len(instances.spans), np.int32)
    phrases, used, first = 0, 0, 0
    for phrase in range(len(counts)):
        total = counts[phrase, TOTAL]
        if total > 1:
            for column in range(counts.shape[1]):
                counts[phrases, column] = counts[phrase, column]
            for index in range(total):
                starts[used + index], numbers[used + index] = instances.spans[first + index].start, phrases
            phrases, used = phrases + 1, used + total
        first += total
    return _Repeated(counts[:phrases], starts[:used], numbers[:used])


@kernel
def _totals(pairs: Groups, orientations: np.ndarray) -> Totals:
    totals = Totals(np.zeros(TALLIED + 1, np.int64), np.zeros(COLUMNS, np.int64))
    for pair in range(len(pairs.counts)):
        totals.tally[min(pairs.counts[pair], TALLIED)] += 1
        for column in range(COLUMNS):
            totals.orientations[column] += orientations[pair, column]
    return totals
