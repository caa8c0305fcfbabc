"""From a shard of source phrases to its rows of the table."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...jit import kernel
from ...ragged import Ragged
from .instances import find_instances
from .marginals import TargetMarginals, count_phrases
from .orientation import count_orientations, reordering_scores
from .pairs import choose_examples, group_pairs
from .scores import DIRECT_LEXICAL, INVERSE_LEXICAL, spell_targets, translation_scores
from .sides import Side
from .smoothing import Smoothing
from .suffixes import Shard, Suffixes


class Options(NamedTuple):
    """Adjacent rows of a PhraseTable. `sizes` is int32 [phrases, 2]: first rank, number of options."""

    shard: Shard
    sizes: np.ndarray
    targets: Ragged
    alignments: Ragged
    scores: np.ndarray
    reordering: np.ndarray


@dataclass(frozen=True)
class Scorer:
    """All that scoring a shard needs to know. Threads may share it."""

    source: Side
    target: Side
    suffixes: Suffixes
    marginals: TargetMarginals
    smoothing: Smoothing
    max_options: int | None
    max_singleton_length: int | None
    reordering: bool

    def options(self, shard: Shard) -> Options:
        sides = self.source, self.target
        instances = find_instances(*sides, self.suffixes, shard)
        pairs = group_pairs(*sides, instances)
        examples = choose_examples(*sides, instances, pairs)
        counts = count_phrases(instances, pairs)
        scores = translation_scores(
            *sides, instances, pairs, examples, counts, self.marginals, self.smoothing
        )
        phrases = instances.spans["phrase"][pairs.firsts]
        kept = self._kept(shard.length, phrases, pairs.counts, scores)
        if self.reordering:
            orientations = count_orientations(self.source, instances, pairs, True)
            reordering = reordering_scores(orientations.take(kept, axis=0), self.smoothing.prior)
        else:
            reordering = np.zeros((len(kept), 0), np.float32)
        return Options(
            shard,
            _sizes(instances.ranks, phrases[kept]),
            *spell_targets(self.target, instances.spans.take(examples[kept, 1])),
            scores.take(kept, axis=0),
            reordering,
        )

    def _kept(self, length: int, phrases: np.ndarray, counts: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """The pairs that pruning leaves, ascending. The cap goes by count, then by lexical weight."""
        keep = counts > (self.max_singleton_length is not None and length > self.max_singleton_length)
        if self.max_options is not None:
            crowded = np.flatnonzero(keep & (np.bincount(phrases) > self.max_options)[phrases])
            owners = phrases[crowded]
            lexical = scores[crowded, INVERSE_LEXICAL] + scores[crowded, DIRECT_LEXICAL]
            best_first = crowded[np.lexsort((-lexical, -counts[crowded], owners))]
            keep[best_first] = np.arange(len(owners)) - np.searchsorted(owners, owners) < self.max_options
        return np.flatnonzero(keep)


@kernel
def _sizes(ranks: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    sizes, count, previous = np.zeros((len(ranks), 2), np.int32), 0, -1
    for phrase in phrases:
        count, previous = count + (phrase != previous), phrase
        sizes[count - 1, 0] = ranks[phrase]
        sizes[count - 1, 1] += 1
    return sizes[:count]
