"""From a shard of source phrases to its rows of the table."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...ragged import Ragged
from .instances import find_instances
from .marginals import TargetMarginals, count_phrases
from .orientation import count_orientations, reordering_scores
from .pairs import choose_examples, group_instances
from .scores import spell_targets, translation_scores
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
        pairs = group_instances(*sides, instances, False)
        examples = choose_examples(*sides, instances, pairs, group_instances(*sides, instances, True))
        counts = count_phrases(instances, pairs)
        scores = translation_scores(
            *sides, instances, pairs, examples, counts, self.marginals, self.smoothing
        )
        phrases = instances.spans["phrase"][pairs.firsts]
        kept = self._kept(shard.length, phrases, pairs.counts, scores)
        if self.reordering:
            orientations = count_orientations(self.target, instances, pairs)
            reordering = reordering_scores(orientations, instances, pairs, kept, self.smoothing)
        else:
            reordering = np.zeros((len(kept), 0), np.float32)
        sizes = np.stack([instances.ranks, np.bincount(phrases[kept], minlength=len(counts))], axis=1)
        return Options(
            shard,
            sizes.compress(sizes[:, 1], axis=0),
            *spell_targets(self.target, instances.spans.take(examples[kept, 1])),
            scores.take(kept, axis=0),
            reordering,
        )

    def _kept(self, length: int, phrases: np.ndarray, counts: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """The pairs that pruning leaves, ascending."""
        keep = counts > (self.max_singleton_length is not None and length > self.max_singleton_length)
        if self.max_options is not None:
            crowded = np.flatnonzero(keep & (np.bincount(phrases) > self.max_options)[phrases])
            owners = phrases[crowded]
            best_first = crowded[np.lexsort((-_merit(scores[crowded]), owners))]
            keep[best_first] = np.arange(len(owners)) - np.searchsorted(owners, owners) < self.max_options
        return np.flatnonzero(keep)


def _merit(scores: np.ndarray) -> np.ndarray:
    return scores.sum(axis=1)
