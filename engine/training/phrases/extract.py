"""From an aligned corpus to a phrase table.

Two passes go through suffix arrays, a shard of phrases at a time: one over the target, for its marginals,
and one over the source, whose rows come out in the table's order. No pass holds more instances than those
of the shards in hand, and the table grows in place.
"""

from collections.abc import Callable
from typing import get_args

import numpy as np

from ...errors import InputError, check_choice
from ...formats.growing import GrowingArray, GrowingRagged
from ...formats.pharaoh import check_alignments
from ...model.phrases import PhraseTable
from ...model.phrases_build import MAX_PAIRS
from ...ragged import Ragged
from ...threads import ordered_map, thread_count
from ..corpus import Corpus
from .marginals import count_targets
from .options import Scorer
from .orientation import COLUMNS
from .scores import SCORES
from .sides import sides_of
from .smoothing import Method, estimate_smoothing
from .suffixes import shards_of, share_done, sort_suffixes
from .trie import build_trie

MAX_LENGTH = 64
_FIRST_PASS = 0.35
"""Its share of the work."""


def extract_phrases(
    corpus: Corpus,
    alignments: Ragged,
    *,
    max_length: int = 7,
    smoothing: Method = "kneser-ney",
    max_options: int | None = 50,
    max_singleton_length: int | None = None,
    reordering: bool = True,
    threads: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> PhraseTable:
    """The scored phrase pairs, over `corpus.words`. Pruning changes no score of the pairs that stay.

    Args:
        max_length: the most words on either side of a pair.
        smoothing: of the relative frequencies and the reordering scores; "none" gives Moses's.
        max_options: how many translations a source phrase keeps; None is all.
        max_singleton_length: a pair seen once is dropped if its source has more words; None keeps all.
        reordering: whether to add the msd-bidirectional-fe scores.
        threads: all cores by default. It does not change the result.
        progress: gets the share of the work that is done.
    """
    _check_settings(max_length, smoothing, max_options, max_singleton_length)
    check_alignments(alignments, corpus.source, corpus.target)
    threads, report = thread_count(threads), progress or (lambda share: None)
    source, target = sides_of(corpus, alignments)
    suffixes, target_suffixes = ordered_map(
        lambda side: sort_suffixes(side, max_length), (source, target), threads
    )
    marginals, totals = count_targets(
        source, target, target_suffixes, threads, lambda share: report(_FIRST_PASS * share)
    )
    if not totals.tally.any():
        raise InputError(
            f"the links allow no phrase pair of up to {max_length} words; "
            "check that the corpus and its alignments are not empty"
        )
    estimated = estimate_smoothing(smoothing, totals)
    scorer = Scorer(
        source, target, suffixes, marginals, estimated, max_options, max_singleton_length, reordering
    )
    del target, target_suffixes, marginals
    sizes, columns = _score_sources(
        scorer, threads, lambda share: report(1 - (1 - _FIRST_PASS) * (1 - share))
    )
    del scorer  # This makes room for the trie.
    longest = len(sizes)
    words, children, options = build_trie(source, suffixes, sizes, len(corpus.words))
    return PhraseTable(words, children, options, *columns, longest)


def _check_settings(max_length: int, smoothing: str, *limits: int | None) -> None:
    if not 1 <= max_length <= MAX_LENGTH:
        raise InputError(f"the longest phrase must have from 1 to {MAX_LENGTH} words, not {max_length}")
    check_choice("smoothing", smoothing, get_args(Method))
    if any(limit is not None and limit < 1 for limit in limits):
        raise InputError("max_options and max_singleton_length must be 1 or more, or None for no limit")


def _score_sources(
    scorer: Scorer, threads: int, progress: Callable[[float], None]
) -> tuple[list[np.ndarray], tuple[Ragged, np.ndarray, np.ndarray, Ragged]]:
    """The phrases' sizes for each length up to the longest that has options, and the table's columns."""
    sizes = [GrowingArray(np.int32, 2) for _ in range(scorer.suffixes.longest)]
    targets, alignments = GrowingRagged(np.int32), GrowingRagged(np.uint8, 2)
    scores, reordering = (
        GrowingArray(np.float32, SCORES),
        GrowingArray(np.float32, COLUMNS * scorer.reordering),
    )
    for options in ordered_map(scorer.options, shards_of(scorer.suffixes), threads):
        sizes[options.shard.length - 1].extend(options.sizes)
        targets.extend(options.targets)
        alignments.extend(options.alignments)
        scores.extend(options.scores)
        reordering.extend(options.reordering)
        if scores.rows > MAX_PAIRS:
            raise InputError(f"a phrase table may have up to {MAX_PAIRS:,} pairs; drop long singletons")
        progress(share_done(scorer.suffixes, options.shard))
    while len(sizes) > 1 and not sizes[-1].rows:
        sizes.pop()
    columns = targets.finish(), scores.finish(), reordering.finish(), alignments.finish()
    return [level.finish() for level in sizes], columns
