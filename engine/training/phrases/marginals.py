"""How often each phrase was extracted, and with how many partners."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...formats.growing import GrowingArray
from ...jit import kernel
from ...threads import ordered_map
from .instances import Instances, find_instances
from .pairs import Groups, group_instances
from .sides import Side
from .smoothing import TALLIED, TOTAL
from .suffixes import Shard, Suffixes, shards_of, share_done

_SEEN_ONCE = np.array([[1, 1, 0, 0]], np.int32)


class TargetMarginals(NamedTuple):
    """The counts of the target phrases.

    rows: int32 [positions, longest], the row of `counts` for the phrase of each length that starts there.
    counts: as from `count_phrases`. All phrases that were extracted once, the great majority, share row 0.
    """

    rows: np.ndarray
    counts: np.ndarray


def count_targets(
    source: Side, target: Side, suffixes: Suffixes, threads: int, progress: Callable[[float], None]
) -> tuple[TargetMarginals, np.ndarray]:
    """The marginals, and how many pairs have each count. The tally's last entry covers all higher ones."""
    rows = np.zeros((len(target.tokens), suffixes.longest), np.int32)
    counts, tally = GrowingArray(np.int32, _SEEN_ONCE.size), np.zeros(TALLIED + 1, np.int64)
    counts.extend(_SEEN_ONCE)
    work = partial(_count_shard, source, target, suffixes)
    for shard, starts, numbers, repeated, shard_tally in ordered_map(work, shards_of(suffixes), threads):
        rows[starts, shard.length - 1] = counts.rows + numbers
        counts.extend(repeated)
        tally += shard_tally
        progress(share_done(suffixes, shard))
    return TargetMarginals(rows, counts.finish()), tally


def _count_shard(
    source: Side, target: Side, suffixes: Suffixes, shard: Shard
) -> tuple[Shard, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For the phrases extracted more than once: their starts, the phrase at each, and their counts."""
    instances = find_instances(target, source, suffixes, shard)
    pairs = group_instances(target, source, instances, False)
    counts = count_phrases(instances, pairs)
    repeated = counts[:, TOTAL] > 1
    spans = instances.spans.compress(repeated[instances.spans["phrase"]])
    numbers = np.cumsum(repeated)[spans["phrase"]] - 1
    tally = np.bincount(np.minimum(pairs.counts, TALLIED), minlength=TALLIED + 1)
    return shard, spans["start"], numbers, counts.compress(repeated, axis=0), tally


@kernel
def count_phrases(instances: Instances, pairs: Groups) -> np.ndarray:
    """int32 [phrases, 4]: the total count, then how many partners were seen once, twice, and more often."""
    counts = np.zeros((len(instances.ranks), 4), np.int32)
    for pair in range(len(pairs.counts)):
        phrase = instances.spans[pairs.firsts[pair]].phrase
        counts[phrase, TOTAL] += pairs.counts[pair]
        counts[phrase, min(pairs.counts[pair], 3)] += 1
    return counts
